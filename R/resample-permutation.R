#' Distances expected by chance
#'
#' Shuffles the stimuli of one kernel of each pair, to find the distance between representations
#' that have the same spectra but nothing else in common. Noisy measurements have flat spectra, and
#' lie near any kernel with a flat spectrum: read their distances against this baseline.
#'
#' The p-value is the share of orders, the observed one included, whose distance is no larger than
#' the observed one. A small one says that the two kernels share structure, but not where that came
#' from. Stimuli that were measured together, in a block or in a fixed order, share their noise, and
#' one kernel cannot show how much of its structure is of that kind. Give such stimuli the same
#' label in `blocks`, or test over subjects with [rank_models()]. `vignette("experiments")` gives
#' the rates of false findings.
#'
#' The best of many pairs may beat chance by luck alone. `p_adjusted` allows for having picked it:
#' it is the share of orders in which *any* pair lies as many standard deviations below its own
#' chance level (Westfall and Young's maximum statistic). It covers the pairs of one metric, not the
#' choice of metric.
#'
#' All pairs and metrics share their permutations, which follow [set.seed()]. A sampling `method`
#' uses the same draws for the observed and for every shuffled order, so the test stays valid
#' however few the draws. `method = "exact"` is the fastest.
#'
#' @inheritParams compare_kernels
#' @param permutations The number of shuffles. The smallest p-value is `1 / (permutations + 1)`.
#' @param keep_null Whether to return the shuffled distances too.
#' @param blocks Optionally, a label for each stimulus, in their order or [named by them][matching].
#'   Only stimuli with the same label change places, so differences between blocks do not count as a
#'   finding.
#' @return A data frame with one row per pair and metric. Beside the columns of
#'   [compare_kernels()], whose `se` is the Monte Carlo error of the observed distance, it has the
#'   mean `chance` and the standard deviation `chance_sd` of the shuffled distances, the `p_value`
#'   and `p_adjusted`. With `keep_null`, the list column `null` has each row's shuffled distances,
#'   in the same order of shuffles for all rows.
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
                                 draws = 10000, center = NULL, readouts = 1, threads = NULL,
                                 pairs = "all", keep_null = FALSE, blocks = NULL, ...) {
  check_dots(...)
  check_count(permutations, max = 1e7)
  check_flag(keep_null)
  settings <- comparison_settings(noise, method, draws, center, readouts, threads)
  comparison <- prepare_comparison(kernels, against, find_metrics(metrics), settings, pairs)
  blocks <- if (is.null(blocks)) rep(1L, comparison$size) else stimulus_blocks(blocks, comparison)
  shuffle <- function() shuffle_within(blocks)
  values <- evaluate(comparison, shuffled_samples(comparison, permutations, shuffle = shuffle))
  observed <- new_distances(comparison, lapply(values, function(x) x[, 1, , drop = FALSE]))
  warn_saturated(observed)
  columns <- c(observed, summarise_shuffles(values$estimate))
  columns$p_adjusted <- pmax(best_pair_p_values(values$estimate), columns$p_value)
  if (keep_null) columns$null <- I(null_distances(values$estimate))
  about <- c(describe_comparison(comparison), permutations = permutations)
  if (max(blocks) > 1) about$blocks <- max(blocks)
  new_result(columns, "repcompare_baseline", about)
}

stimulus_blocks <- function(blocks, comparison) {
  blocks <- number_labels(blocks, comparison, "blocks")
  if (!anyDuplicated(blocks)) fail("argument", "None of {.arg blocks} has two stimuli to swap.")
  blocks
}

shuffle_within <- function(blocks) {
  drawn <- sample.int(length(blocks))
  replace(drawn, order(blocks), drawn[order(blocks[drawn])])
}

null_distances <- function(distances) {
  by_row <- by_pair_and_sample(distances)
  lapply(seq_len(nrow(by_row)), function(row) by_row[row, -1])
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

# Holds each pair against the best pair of every order, by metric. Pairs differ in their chance
# level and spread, so they compete in standard deviations from their own mean.
best_pair_p_values <- function(distances) {
  by_pair(matrix(nrow = nrow(distances), apply(distances, 3, function(values) {
    deviations <- values - rowMeans(values)
    spread <- sqrt(rowMeans(deviations^2))
    scores <- deviations / ifelse(spread > tie_tolerance, spread, Inf)
    best <- apply(replace(scores, is.na(scores), Inf), 2, min)
    findInterval(scores[, 1] + sqrt(tie_tolerance), sort(best)) / length(best)
  })))
}

warn_saturated <- function(distances) {
  predictive <- stored_field(distances$metric, "predictive", distances)
  bounded <- predictive & upper_limit(distances$metric, distances) == 1
  saturated <- sum(bounded & distances$estimate > 1 - 100 * tie_tolerance, na.rm = TRUE)
  if (saturated > 0) {
    caution("saturated", c(
      "{saturated} distance{?s} {?is/are} too near 1 to be told from chance.",
      i = "Raise {.arg noise}, lower {.arg readouts} or use the metric {.val bhattacharyya}."
    ))
  }
}
