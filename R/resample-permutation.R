#' Distances expected by chance
#'
#' Shuffles the stimuli of one kernel of each pair, to find the distance between representations
#' that have the same spectra but nothing else in common. Noisy measurements have flat spectra, and
#' lie near any kernel with a flat spectrum: read their distances against this baseline.
#'
#' The p-value is the share of orders, the observed one included, whose distance is no larger than
#' the observed one. It assumes that the stimuli are exchangeable. Noise that the stimuli of one run
#' share, for instance, breaks that if the other kernel groups them in the same way. There is no
#' correction for the number of rows; see [p.adjust()].
#'
#' All pairs and metrics share their permutations, which follow [set.seed()]. A sampling `method`
#' uses the same draws for the observed and for every shuffled order, so the test stays valid
#' however few the draws. `method = "exact"` is the fastest.
#'
#' @inheritParams compare_kernels
#' @param permutations The number of shuffles. The smallest p-value is `1 / (permutations + 1)`.
#' @return A data frame with one row per pair and metric. Beside the columns of [compare_kernels()]
#'   it has the mean `chance` and the standard deviation `chance_sd` of the shuffled distances, and
#'   the `p_value`.
#' @seealso [compare_group()] for several subjects; `vignette("brains")`
#' @examples
#' layers <- example_kernels()[c("resnet18/conv1", "resnet18/fc", "vit_b_16/block12")]
#' layers <- lapply(layers, function(kernel) kernel[1:30, 1:30])
#' permutation_baseline(layers, metrics = c("tvd", "cka_distance"), method = "exact")
#' @export
permutation_baseline <- function(kernels, against = NULL,
                                 metrics = c(
                                   "tvd", "jsd", "cka_distance", "cka_angle", "rsa_distance",
                                   "rsa_angle"
                                 ),
                                 permutations = 999, noise = noise_weight, method = "monte_carlo",
                                 draws = 10000, center = NULL, readouts = 1, threads = NULL, ...) {
  check_dots(...)
  check_count(permutations, max = 1e7)
  settings <- comparison_settings(noise, method, draws, center, readouts, threads)
  comparison <- prepare_comparison(kernels, against, find_metrics(metrics), settings)
  values <- evaluate(with_two_sides(comparison), shuffled_samples(comparison, permutations))
  observed <- new_distances(comparison, lapply(values, function(x) x[, 1, , drop = FALSE]))
  warn_saturated(observed)
  new_result(
    c(observed, summarise_shuffles(values$estimate)), "repcompare_baseline",
    c(describe_comparison(comparison), permutations = permutations)
  )
}

# Only kernels in `against` are shuffled, so all pairs of one set need a copy of it there.
with_two_sides <- function(comparison) {
  if (is.null(comparison$pairs$against)) {
    comparison$pairs$to <- comparison$pairs$to + length(comparison$kernels)
    comparison$kernels <- rep(comparison$kernels, 2)
  }
  comparison
}

# The observed order comes first. With one seed for all, each order is judged by the same function.
shuffled_samples <- function(comparison, permutations) {
  seed <- make_samples(comparison)[[1]]$seed
  observed <- list(seq_len(comparison$size))
  shuffled <- replicate(permutations, sample.int(comparison$size), simplify = FALSE)
  make_samples(comparison, rep(observed, permutations + 1), c(observed, shuffled), seed)
}

# Orders that a kernel cannot tell apart give distances that differ by rounding alone.
tie_tolerance <- 1e-10

# `distances` is pairs x orders x metrics. The columns returned are in the order of pair_columns().
summarise_shuffles <- function(distances) {
  over_orders <- function(summary) by_pair(apply(distances, c(1, 3), summary))
  list(
    chance = over_orders(function(x) mean(x[-1])),
    chance_sd = over_orders(function(x) stats::sd(x[-1])),
    p_value = over_orders(function(x) mean(x <= x[1] + tie_tolerance * max(x[1], 1)))
  )
}

warn_saturated <- function(distances) {
  predictive <- metric_field(metric_table(), "predictive")[distances$metric]
  bounded <- predictive & upper_limit(distances$metric) == 1
  saturated <- sum(bounded & distances$estimate > 1 - 100 * tie_tolerance, na.rm = TRUE)
  if (saturated > 0) {
    caution("saturated", c(
      "{saturated} distance{?s} {?is/are} too near 1 to be told from chance.",
      i = "Raise {.arg noise}, lower {.arg readouts} or use the metric {.val bhattacharyya}."
    ))
  }
}
