#' How much distances vary between samples of stimuli
#'
#' Repeats a comparison on random subsets of the stimuli. Within a repeat, every pair and metric
#' sees the same subset, and `noise` is evaluated at the subset's size. [stability_table()]
#' summarises the result as in Table 1 of Schütt (2024).
#'
#' Random subsets of one pool overlap, so they vary less than fresh samples would. The pool is
#' therefore split repeatedly into subsets that share no stimulus, and `sd` is the spread within
#' each split. Subsets of more than half the pool must overlap: they are drawn in pairs that overlap
#' as little as possible, and `sd` is then an upper estimate. With a sampling `method`, `sd`
#' includes Monte Carlo error.
#'
#' @inheritParams compare_kernels
#' @param sizes The numbers of stimuli in a subset, each smaller than the pool. Default sizes above
#'   half the pool are dropped with a message. If that leaves none, the size is half the pool. With
#'   `correct = FALSE`, only those that the pool cannot supply are dropped.
#' @param repeats The number of subsets of each size.
#' @param correct `FALSE` draws each subset on its own and ignores their overlap, as the paper does.
#' @return A data frame of class `repcompare_stability` with the columns `size`, `from`, `to`,
#'   `metric`, `mean` and `sd`: the standard deviation of the distance between samples of `size`
#'   stimuli, not the error of `mean`. A metric that is undefined in any repeat is `NA`.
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
  settings <- comparison_settings(noise, method, draws, readouts, threads, center = center)
  comparison <- prepare_comparison(kernels, against, find_metrics(metrics), settings, pairs, sizes)
  pool <- comparison$size
  if (default_sizes) sizes <- servable_sizes(sizes, if (correct) pool %/% 2 else pool - 1, pool)
  if (any(sizes >= pool)) {
    fail("argument", "{.arg sizes} must be below the pool's {count_stimuli(pool)},
                      not {as.character(sizes[sizes >= pool])}.")
  }
  sizes <- as.integer(sizes)

  check_job_size(length(comparison$pairs$from), repeats * length(sizes), length(comparison$entries))
  per_deal <- if (correct) pmin(pmax(pool %/% sizes, 2), repeats) else rep(1, length(sizes))
  values <- evaluate(comparison, dealt_samples(comparison, sizes, repeats, per_deal))$estimate
  parts <- Map(function(size, per_deal, before) {
    estimates <- by_pair_and_sample(values[, before + seq_len(repeats), , drop = FALSE])
    variance <- if (correct) {
      variance_within(estimates, per_deal) / min(pool / size - 1, 1)
    } else {
      variance_within(estimates, repeats)
    }
    c(
      list(size = rep(size, nrow(estimates))),
      pair_columns(comparison$pairs, names(comparison$entries)),
      list(mean = rowMeans(estimates), sd = sqrt(variance), se = error_of_mean(estimates, per_deal))
    )
  }, sizes, per_deal, (seq_along(sizes) - 1) * repeats)
  columns <- do.call(Map, c(list(c), parts))
  warn_undefined(columns, is.na(columns$mean))

  about <- describe_comparison(comparison, sizes)
  about$settings <- c(about$settings, list(pool = pool, repeats = repeats, correct = correct))
  about$mean_errors <- stats::setNames(columns$se, stability_keys(columns))
  new_result(columns[names(columns) != "se"], "repcompare_stability", about)
}

# The default `sizes` that are at most `largest`, or else that size alone.
servable_sizes <- function(sizes, largest, pool) {
  too_large <- as.character(sizes[sizes > largest])
  if (length(too_large) > 0) {
    notify("sizes", "Dropped the {.arg sizes} {too_large}: too large for a pool of
                     {count_stimuli(pool)}.")
  }
  if (any(sizes <= largest)) sizes[sizes <= largest] else max(largest, 2)
}

# `repeats` subsets of each of `sizes`. Each run of `per_deal` of them overlaps as little as it can.
dealt_samples <- function(comparison, sizes, repeats, per_deal) {
  pool <- comparison$size
  # The seeds take nothing from the subsets' stream, so that all methods get the same subsets.
  seeds <- keeping_random_state(draw_seeds(repeats * length(sizes)))
  deck <- NULL
  deal <- function(sample) {
    k <- (sample - 1) %/% repeats + 1
    hand <- (sample - 1) %% repeats %% per_deal[k]
    if (hand == 0) deck <<- sample.int(pool, min(per_deal[k] * sizes[k], pool))
    sort.int(deck[(hand * sizes[k] + seq_len(sizes[k]) - 1) %% pool + 1], method = "quick")
  }
  samples_on_demand(length(seeds), max(sizes), function(chosen) {
    make_samples(comparison, lapply(chosen, deal), seeds = seeds[chosen])
  })
}

# Each row's variance within runs of `count` columns.
variance_within <- function(values, count) {
  run <- (seq_len(ncol(values)) - 1) %/% count + 1
  means <- rowsum(t(values), run) / tabulate(run)
  colSums((t(values) - means[run, , drop = FALSE])^2) / (ncol(values) - max(run))
}

# The standard error of each row's mean. Subsets of one deal balance one another, so only whole
# deals are independent. NA where those are too few to show their spread.
error_of_mean <- function(values, per_deal) {
  sums <- rowsum(t(values - rowMeans(values)), (seq_len(ncol(values)) - 1) %/% per_deal)
  deals <- nrow(sums)
  if (deals < 10) rep(NA, nrow(values)) else sqrt(colSums(sums^2) / (1 - 1 / deals)) / ncol(values)
}

stability_keys <- function(x) paste(pair_key(x$from, x$to, x$metric), x$size)
