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

# A metric is either a function of a quantity from the core (see comparison.h), or plain R.
core_metric <- function(label, quantity, transform = identity, se = function(value, se) se,
                        upper = Inf) {
  predictive <- !endsWith(quantity, "_chord")
  list(
    label = label, upper = upper, predictive = predictive,
    quantity = quantity, transform = transform, se = se
  )
}

# `prepare` turns a kernel into whatever `compare` takes two of, or NULL if it is undefined.
plain_metric <- function(label, prepare, compare, upper) {
  list(label = label, upper = upper, predictive = FALSE, prepare = prepare, compare = compare)
}

metric_table <- function() {
  list(
    tvd = core_metric("Total variation distance", "tvd", upper = 1),
    jsd = core_metric("Jensen-Shannon distance", "divergence", root, root_se, upper = 1),
    js_divergence = core_metric("Jensen-Shannon divergence", "divergence", upper = 1),
    hellinger = core_metric("Hellinger distance", "bhattacharyya", hellinger, upper = 1),
    bhattacharyya = core_metric("Bhattacharyya distance", "bhattacharyya"),
    symmetric_kl = core_metric("Symmetric KL divergence", "symmetric_kl"),
    cka_distance = core_metric("1 - CKA", "kernel_chord", chord_to_distance, upper = 1),
    cka_angle = core_metric("CKA angle", "kernel_chord", chord_to_angle, upper = pi / 2),
    rsa_distance = core_metric("1 - RSA correlation", "centred_rdm_chord", chord_to_distance,
      upper = 2
    ),
    rsa_angle = core_metric("RSA angle", "rdm_chord", chord_to_angle, upper = pi / 2),
    rsa_spearman_distance = plain_metric("1 - RSA rank correlation", ranked_rdm, cosine_distance,
      upper = 2
    ),
    debiased_cka_distance = plain_metric("1 - debiased CKA", u_centred, cosine_distance, 2),
    procrustes_angle = plain_metric("Procrustes angle", unit_features, procrustes_angle, pi / 2),
    dcor_distance = plain_metric("1 - distance correlation", centred_distances, dcor_distance, 1)
  )
}

# The table's entries for the names a user gave.
find_metrics <- function(metrics, arg = rlang::caller_arg(metrics)) {
  table <- metric_table()
  table[check_metrics(metrics, names(table), arg)]
}

check_metrics <- function(metrics, known, arg) {
  force(arg)
  metrics <- as_text(metrics)
  if (!is.character(metrics) || length(metrics) == 0) {
    refuse_argument(metrics, "the names of metrics", arg)
  }
  for (metric in metrics) check_choice(metric, known, arg)
  unique(metrics)
}

metric_field <- function(entries, field) unlist(lapply(entries, `[[`, field))

upper_limit <- function(metrics) unname(metric_field(metric_table(), "upper")[metrics])

clip_to_range <- function(values, metrics) pmin(pmax(values, 0), upper_limit(metrics))

is_sampled <- function(entries, settings) {
  integral <- function(entry) any(entry$quantity == c("tvd", "divergence"))
  settings$method != "exact" & vapply(entries, integral, NA)
}

# The paper's sampler can give a negative divergence.
root <- function(divergence) sqrt(pmax(divergence, 0))

# The delta method, capped at sqrt(se) where the divergence cannot be told from zero.
root_se <- function(divergence, se) ifelse(se > 0, se / (2 * sqrt(pmax(divergence, se / 4))), se)

hellinger <- function(bhattacharyya) sqrt(-expm1(-bhattacharyya))

chord_to_distance <- function(chord) chord^2 / 2

chord_to_angle <- function(chord) 2 * asin(pmin(chord / 2, 1))

# Names that are not in the metric table stand for themselves.
metric_label <- function(metrics) {
  metrics <- as.character(metrics)
  labels <- unname(metric_field(metric_table(), "label")[metrics])
  ifelse(is.na(labels), metrics, labels)
}
