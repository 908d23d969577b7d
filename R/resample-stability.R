#' How much distances vary between samples of stimuli
#'
#' Repeats a comparison on random subsets of the stimuli. Within a repeat, every pair and metric
#' sees the same subset, and `noise` is evaluated at the subset's size. [stability_table()]
#' summarises the result as in Table 1 of Schütt (2024).
#'
#' Subsets of `n` from a pool of `N` stimuli overlap, so they vary less than fresh samples would.
#' The correction divides the standard deviation by `sqrt(1 - n / N)`. It is good to 10% for subsets
#' of up to a fifth of the pool, and tends to overshoot for larger ones. With a sampling `method`
#' the standard deviation includes Monte Carlo error.
#'
#' A subset of a centred kernel is not centred itself. `center = TRUE` centres each subset, as an
#' experiment with only those stimuli would; use it for kernels made from RDMs.
#'
#' @inheritParams compare_kernels
#' @param sizes The numbers of stimuli in a subset, each smaller than the pool. Default sizes that
#'   are too large are dropped with a message.
#' @param repeats The number of subsets of each size.
#' @param correct Whether to correct the standard deviations for the overlap between subsets.
#' @return A data frame of class `repcompare_stability` with the columns `size`, `from`, `to`,
#'   `metric`, `mean` and `sd`. A metric that is undefined in any repeat is `NA`.
#' @seealso [jackknife()] for the uncertainty of a distance from all of your stimuli.
#' @examples
#' kernels <- example_kernels()[c("resnet18/layer1.0", "resnet18/layer3.0", "resnet18/fc")]
#' stability(kernels, sizes = c(20, 40), repeats = 30, metrics = "tvd", method = "exact")
#' @export
stability <- function(kernels, against = NULL, sizes = c(25, 50, 100), repeats = 100,
                      metrics = c(
                        "tvd", "jsd", "cka_distance", "cka_angle", "rsa_distance", "rsa_angle"
                      ),
                      noise = noise_weight, method = "monte_carlo", draws = 10000, center = NULL,
                      readouts = 1, threads = NULL, correct = TRUE, pairs = "all", ...) {
  check_dots(...)
  default_sizes <- missing(sizes)
  sizes <- unique(check_counts(sizes, min = 2))
  check_count(repeats, min = 2, max = 1e7)
  check_flag(correct)
  settings <- comparison_settings(noise, method, draws, center, readouts, threads)
  comparison <- prepare_comparison(kernels, against, find_metrics(metrics), settings, pairs, sizes)
  pool <- comparison$size
  sizes <- as.integer(servable_sizes(sizes, pool, default_sizes))

  check_job_size(length(comparison$pairs$from), repeats * length(sizes), length(comparison$entries))
  values <- evaluate(comparison, subset_samples(comparison, rep(sizes, each = repeats)))$estimate
  parts <- Map(function(size, before) {
    estimates <- values[, before + seq_len(repeats), , drop = FALSE]
    shrinkage <- if (correct) sqrt(1 - size / pool) else 1
    moments <- moments_over_samples(estimates)
    c(
      list(size = rep(size, length(moments$mean))),
      pair_columns(comparison$pairs, names(comparison$entries)),
      list(mean = moments$mean, sd = moments$sd / shrinkage)
    )
  }, sizes, (seq_along(sizes) - 1) * repeats)
  columns <- do.call(Map, c(list(c), parts))
  warn_undefined(columns, is.na(columns$mean))

  about <- describe_comparison(comparison, sizes)
  about$settings <- c(about$settings, list(pool = pool, repeats = repeats, correct = correct))
  new_result(columns, "repcompare_stability", about)
}

servable_sizes <- function(sizes, pool, default_sizes) {
  too_large <- as.character(sizes[sizes >= pool])
  if (length(too_large) == 0) {
    return(sizes)
  }
  if (!default_sizes || length(too_large) == length(sizes)) {
    fail("argument", "{.arg sizes} must be below the pool's {count_stimuli(pool)},
                      not {too_large}.")
  }
  notify("sizes", "Dropped the {.arg sizes} {too_large}: the pool has only {count_stimuli(pool)}.")
  sizes[sizes < pool]
}

# The mean and standard deviation of a pairs x samples x metrics array, in pair_columns() order.
moments_over_samples <- function(values) {
  by_sample <- by_pair_and_sample(values)
  means <- rowMeans(by_sample)
  list(mean = means, sd = sqrt(rowSums((by_sample - means)^2) / (ncol(values) - 1)))
}
