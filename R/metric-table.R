#' The metrics
#'
#' Every name below can be given as a `metrics` or `metric` argument. All are dissimilarities: zero
#' for equivalent representations and larger for more different ones. "True metric" says whether
#' the triangle inequality holds, counting equivalent representations as one.
#'
#' @section Between predictions:
#' A linear readout with Gaussian weights and noise predicts the distribution
#' \eqn{P = N(0, \Sigma)} for \eqn{n} stimuli with kernel \eqn{K}, where
#' \deqn{\Sigma = (1 - a)\, n K / \mathrm{tr}\,K + a I}{Sigma = (1 - a) n K / tr(K) + a I}
#' and \eqn{a} is the share of noise (Schütt, 2024). Rotating or rescaling the features changes
#' nothing; shifting them does, unless `center = TRUE`. Below, \eqn{M = (P_1 + P_2)/2} and
#' \eqn{B = \int \sqrt{p_1 p_2}}{B = integral of sqrt(p1 p2)}.
#'
#' | Name | Formula | Range | True metric | Source |
#' | --- | --- | --- | --- | --- |
#' | `"tvd"` | \eqn{\sup_A (P_1(A) - P_2(A))}{sup (P1(A) - P2(A))} | 0 to 1 | yes | Schütt (2024) |
#' | `"js_divergence"` | \eqn{(KL(P_1, M) + KL(P_2, M))/2}, in bits | 0 to 1 | no | Lin (1991) |
#' | `"jsd"` | its square root | 0 to 1 | yes | Endres and Schindelin (2003) |
#' | `"hellinger"` | \eqn{\sqrt{1 - B}}{sqrt(1 - B)} | 0 to 1 | yes | Hellinger (1909) |
#' | `"bhattacharyya"` | \eqn{-\log B}{-log B} | from 0 | no | Bhattacharyya (1943) |
#' | `"symmetric_kl"` | \eqn{KL(P_1, P_2) + KL(P_2, P_1)}, in nats | from 0 | no | Jeffreys (1946) |
#'
#' The last three have closed forms and are never sampled.
#'
#' @section Between kernels:
#' These ignore `noise`, `center`, `readouts` and `method`, and shifts of the features as well as
#' rotations and scale. Angles are in radians. \eqn{C} is the kernel with its row and column means
#' removed, the RDM lists the *squared* Euclidean distances between all pairs of stimuli, and
#' \eqn{\cos}{cos} is the cosine between two matrices or lists taken as vectors.
#'
#' | Name | Formula | True metric | Source |
#' | --- | --- | --- | --- |
#' | `"cka_distance"` | \eqn{1 - \cos(C_1, C_2)} | no | Kornblith et al. (2019) |
#' | `"cka_angle"` | the angle between \eqn{C_1} and \eqn{C_2} | yes | Williams et al. (2021) |
#' | `"rsa_distance"` | 1 - Pearson's correlation of the RDMs | no | Kriegeskorte et al. (2008) |
#' | `"rsa_angle"` | the angle between the RDMs | yes | Schütt (2024) |
#' | `"rsa_spearman_distance"` | 1 - Spearman's correlation of the RDMs | no | Nili et al. (2014) |
#' | `"debiased_cka_distance"` | \eqn{1 - \cos(U_1, U_2)} | no | Song et al. (2012) |
#' | `"procrustes_angle"` | \eqn{\arccos F}{arccos F} | yes | Williams et al. (2021) |
#' | `"dcor_distance"` | \eqn{1 - \sqrt{\cos(E_1, E_2)}} | no | Székely et al. (2007) |
#'
#' * \eqn{U} is the kernel without its diagonal, less the row and column effects that fit the
#'   remaining entries best. This gives the unbiased estimate of HSIC, and needs four stimuli.
#' * \eqn{F} is the sum of the singular values of \eqn{X_1^T X_2}{X1'X2} for centred features of
#'   unit norm. The angle equals the Bures angle between the centred kernels.
#' * \eqn{E} is the matrix of Euclidean distances with its row and column means removed.
#' * Distances that differ only by the rounding of double precision share their mean rank.
#'
#' A metric that is undefined for a pair, such as a correlation with a constant RDM, is `NA`.
#'
#' @references Schütt, H. H. (2024). Bayesian comparisons between representations.
#'   \doi{10.48550/arXiv.2411.08739}
#' @examples
#' kernels <- example_kernels()[c("resnet18/layer1.0", "resnet18/layer2.0")]
#' compare_kernels(kernels, metrics = c("tvd", "hellinger", "procrustes_angle"))
#' @name metrics
NULL

# What an entry declares, beside its `label` and its range from `lower` to `upper`:
# * needs: the pair's "spectrum", a "valid_kernel" or any symmetric "kernel".
# * predictive: whether it depends on `noise`.
# * mean: whether the features' mean is "ignored", "kept" or left to `center`.
# * chance: its value for unrelated representations, where that is built in.
# * quantity (of the spectrum) or measure (of two kernels): what the core computes for it.
# * transform: from that to the metric. `se` carries a standard error along, and `slope`, which only
#   metrics with a gradient have, is the derivative.
# * parameters: the default of its one parameter, if any, in a named list.
# * from_moments: the measure of two reduced representations (see metric-moments.R), if it can do
#   without kernels.

spectrum_metric <- function(label, quantity, se = function(value, se) se, slope = function(value) 1,
                            ...) {
  metric_entry(label,
    needs = "spectrum", predictive = TRUE, mean = "center", quantity = quantity, se = se,
    slope = slope, ...
  )
}

kernel_metric <- function(label, measure, ...) metric_entry(label, measure = measure, ...)

metric_table <- function() {
  list(
    tvd = spectrum_metric("Total variation distance", "tvd", upper = 1),
    jsd = spectrum_metric("Jensen-Shannon distance", "divergence",
      upper = 1, transform = root, se = root_se, slope = root_slope
    ),
    js_divergence = spectrum_metric("Jensen-Shannon divergence", "divergence", upper = 1),
    hellinger = spectrum_metric("Hellinger distance", "bhattacharyya",
      upper = 1, transform = hellinger, slope = hellinger_slope
    ),
    bhattacharyya = spectrum_metric("Bhattacharyya distance", "bhattacharyya"),
    symmetric_kl = spectrum_metric("Symmetric KL divergence", "symmetric_kl"),
    cka_distance = kernel_metric("1 - CKA", "kernel_chord",
      upper = 1, needs = "kernel", transform = chord_to_distance, slope = identity,
      from_moments = moments_chord("kernel_chord")
    ),
    cka_angle = kernel_metric("CKA angle", "kernel_chord",
      upper = pi / 2, needs = "kernel", transform = chord_to_angle, slope = angle_slope,
      from_moments = moments_chord("kernel_chord")
    ),
    rsa_distance = kernel_metric("1 - RSA correlation", "centred_rdm_chord",
      upper = 2, needs = "kernel", chance = 1, transform = chord_to_distance,
      from_moments = moments_chord("centred_rdm_chord")
    ),
    rsa_angle = kernel_metric("RSA angle", "rdm_chord",
      upper = pi / 2, needs = "kernel", transform = chord_to_angle,
      from_moments = moments_chord("rdm_chord")
    ),
    rsa_spearman_distance = kernel_metric("1 - RSA rank correlation", "ranked_rdm_chord",
      upper = 2, needs = "kernel", chance = 1, transform = chord_to_distance
    ),
    debiased_cka_distance = kernel_metric("1 - debiased CKA", "u_centred_chord",
      upper = 2, needs = "kernel", chance = 1, transform = chord_to_distance
    ),
    procrustes_angle = kernel_metric("Procrustes angle", "procrustes_chord",
      upper = pi / 2, transform = chord_to_angle
    ),
    dcor_distance = kernel_metric("1 - distance correlation", "distance_chord",
      upper = 1, transform = chord_to_dcor
    ),
    alignment_distance = kernel_metric("Alignment distance", "alignment",
      needs = "kernel", chance = 1
    ),
    rsa_tau_a_distance = kernel_metric("1 - RSA tau-a", "tau_a",
      upper = 2, needs = "kernel", chance = 1
    ),
    rsa_rho_a_distance = kernel_metric("1 - RSA rho-a", "rho_a",
      upper = 2, needs = "kernel", chance = 1
    )
  )
}

# The paper's sampler can give a negative divergence.
root <- function(divergence) sqrt(pmax(divergence, 0))

# The delta method, capped at sqrt(se) where the divergence cannot be told from zero.
root_se <- function(divergence, se) ifelse(se > 0, se / (2 * sqrt(pmax(divergence, se / 4))), se)

# A root has a kink at zero, where the slope is given as zero.
root_slope <- function(value) if (value > 0) 0.5 / sqrt(value) else 0

hellinger <- function(bhattacharyya) sqrt(-expm1(-bhattacharyya))

hellinger_slope <- function(bhattacharyya) exp(-bhattacharyya) * root_slope(-expm1(-bhattacharyya))

chord_to_distance <- function(chord) chord^2 / 2

chord_to_angle <- function(chord) 2 * asin(pmin(chord / 2, 1))

chord_to_dcor <- function(chord) 1 - root(1 - chord^2 / 2)

angle_slope <- function(chord) 2 * root_slope(1 - chord^2 / 4)
