# What an entry declares, beside its `label` and its range from `lower` to `upper`:
# * needs: the pair's "spectrum", a "valid_kernel" or any symmetric "kernel".
# * predictive: whether it depends on `noise`.
# * mean: whether the features' mean is "ignored", "kept" or left to `center`.
# * chance: its value for unrelated representations, where that is built in.
# * quantity (of the spectrum) or measure (of two kernels): what the core computes for it.
# * transform: from that to the metric. `se` carries a standard error along, and `slope`, which only
#   metrics with a gradient have, is the derivative.
# * parameters: the default of its one parameter, if any, in a named list.
# * least_stimuli: a function of that parameter, if fewer stimuli are an error.
# * from_moments: TRUE or a function (see metric-moments.R), if it can do without kernels.
# * indefinite_upper: the end of its range for indefinite kernels, if that is further out.

spectrum_metric <- function(label, quantity, se = function(value, se) se, slope = function(value) 1,
                            ...) {
  metric_entry(label,
    needs = "spectrum", predictive = TRUE, mean = "center", quantity = quantity, se = se,
    slope = slope, ...
  )
}

kernel_metric <- function(label, measure, ...) metric_entry(label, measure = measure, ...)

correlation_metric <- function(label, measure, ...) {
  kernel_metric(label, measure, upper = 2, needs = "kernel", chance = 1, ...)
}

neighbour_metric <- function(label, measure) {
  kernel_metric(label, measure,
    upper = 1, mean = "center", parameters = list(k = 10), least_stimuli = function(k) k + 1
  )
}

metric_table <- function() {
  c(prediction_metrics(), centred_metrics(), rdm_metrics(), pattern_metrics())
}

prediction_metrics <- function() {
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
    wasserstein = kernel_metric("Wasserstein distance", "wasserstein",
      predictive = TRUE, mean = "center", slope = function(value) 1, from_moments = TRUE
    )
  )
}

centred_metrics <- function() {
  list(
    alignment_distance = kernel_metric("Alignment distance", "alignment",
      needs = "kernel", chance = 1, from_moments = TRUE
    ),
    cka_distance = kernel_metric("1 - CKA", "kernel_chord",
      upper = 1, indefinite_upper = 2, needs = "kernel", transform = chord_to_distance,
      slope = identity, from_moments = TRUE
    ),
    cka_angle = kernel_metric("CKA angle", "kernel_chord",
      upper = pi / 2, indefinite_upper = pi, needs = "kernel", transform = chord_to_angle,
      slope = angle_slope, from_moments = TRUE
    ),
    debiased_cka_distance = correlation_metric("1 - debiased CKA", "u_centred_chord",
      transform = chord_to_distance, from_moments = moments_chord(fitted_margins)
    ),
    rbf_cka_distance = kernel_metric("1 - RBF CKA", "rbf_chord",
      upper = 1, transform = chord_to_distance, parameters = list(width = 1)
    ),
    dcor_distance = kernel_metric("1 - distance correlation", "distance_chord",
      upper = 1, transform = chord_to_dcor
    ),
    procrustes_angle = kernel_metric("Procrustes angle", "procrustes_chord",
      upper = pi / 2, transform = chord_to_angle, from_moments = TRUE
    ),
    gulp = kernel_metric("GULP", "gulp", parameters = list(lambda = 0.01), from_moments = TRUE)
  )
}

rdm_metrics <- function() {
  list(
    rsa_angle = kernel_metric("RSA angle", "rdm_chord",
      upper = pi / 2, indefinite_upper = pi, needs = "kernel", transform = chord_to_angle,
      from_moments = moments_chord(no_margins)
    ),
    rsa_distance = correlation_metric("1 - RSA correlation", "centred_rdm_chord",
      transform = chord_to_distance, from_moments = moments_chord(mean_margins)
    ),
    rsa_spearman_distance = correlation_metric("1 - RSA rank correlation", "ranked_rdm_chord",
      transform = chord_to_distance
    ),
    rsa_rho_a_distance = correlation_metric("1 - RSA rho-a", "rho_a"),
    rsa_tau_a_distance = correlation_metric("1 - RSA tau-a", "tau_a")
  )
}

pattern_metrics <- function() {
  list(
    mutual_knn_distance = neighbour_metric("1 - mutual neighbours", "mutual_knn"),
    jaccard_distance = neighbour_metric("Jaccard distance", "jaccard"),
    second_order_cosine_distance = neighbour_metric(
      "1 - second-order cosine", "second_order_cosine"
    ),
    aligned_cosine_distance = kernel_metric("1 - aligned cosine", "aligned_cosine",
      upper = 2, mean = "kept"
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
