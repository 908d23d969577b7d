#' Uncertainty from the choice of stimuli
#'
#' Another sample of stimuli would give other distances. From a single sample, `jackknife()`
#' estimates by how much, for any metric. `jackknife_difference()` does the same for the difference
#' between two distances on the same stimuli, which answers "is A closer to B than to C?". Two
#' distances tend to rise and fall together, so their difference can be clear where their own
#' intervals overlap.
#'
#' None of this is Monte Carlo error: distances are always computed exactly here.
#'
#' A clear difference in TVD or JSD may come from the means or spectra alone, and would then be just
#' as clear for shuffled stimuli. To ask which representation has the more similar structure, use
#' `metrics = "alignment_distance"`, and to test models against a group of subjects,
#' [rank_models()].
#'
#' @section What the interval covers:
#' Distances depend on the number of stimuli. The interval is for the mean distance over samples of
#' the *same size* from the population that your stimuli were drawn from at random. The estimate is
#' therefore the plain distance, without the jackknife's usual correction for bias.
#' `vignette("experiments")` gives the coverage on real networks.
#'
#' @section Method:
#' Each stimulus is left out in turn, with `noise` evaluated at the number that remain, and the
#' standard error comes from the spread of these distances about their own mean.
#'
#' Intervals use Student's t, with Satterthwaite's degrees of freedom: fewer when a few stimuli
#' account for most of the spread. Those of single distances are formed on a logit scale, so they
#' lean away from the ends of the metric's range. They are too narrow if your sample misses rare
#' stimuli with a large effect, and are not meant for testing whether a distance is zero.
#'
#' The cost is one comparison per stimulus, or one per group. For many hundreds of stimuli, random
#' groups such as `groups = sample(rep_len(1:50, n))` estimate the same standard error sooner and
#' less precisely.
#'
#' @inheritParams compare_kernels
#' @param first,second The two distances, each given by the names or positions of two of `kernels`.
#' @param level The intervals' confidence level.
#' @param groups Optionally, a label for each stimulus, in their order or [named by them][matching].
#'   Stimuli with the same label are left out together. Use it where they were sampled together,
#'   like several views of one object.
#' @return A data frame with a row for each pair and metric, and these columns:
#' * `from`, `to` and `metric`; for a difference, `first`, `second` and `metric`.
#' * `estimate`: the distance on all stimuli, or the first distance minus the second.
#' * `stimulus_se`: its standard error over samples of stimuli.
#' * `lower`, `upper`: the confidence interval over samples of stimuli.
#'
#' The last three are `NA` if leaving out some stimulus makes the metric undefined.
#' @seealso [stability()], which draws smaller samples from a large pool.
#' @examples
#' layers <- c("resnet18/layer2.0", "resnet18/layer3.0", "vit_b_16/block3")
#' kernels <- lapply(example_kernels()[layers], function(kernel) kernel[1:50, 1:50])
#' names(kernels) <- c("A", "B", "C")
#' jackknife(kernels, metrics = c("tvd", "cka_distance"))
#'
#' # Is A closer to B than to C? Yes, where the whole interval is below zero.
#' jackknife_difference(kernels, c("A", "B"), c("A", "C"))
#' @export
jackknife <- function(kernels, against = NULL,
                      metrics = c(
                        "tvd", "jsd", "cka_distance", "cka_angle", "rsa_distance", "rsa_angle"
                      ),
                      noise = noise_weight, center = NULL, readouts = 1, threads = NULL,
                      level = 0.95, groups = NULL, pairs = "all", ...) {
  check_dots(...)
  settings <- jackknife_settings(noise, center, readouts, threads, level)
  comparison <- prepare_comparison(kernels, against, find_metrics(metrics), settings, pairs)
  values <- leave_out_in_turn(comparison, groups)
  spread <- jackknife_spread(values, level)
  columns <- pair_columns(comparison$pairs, names(comparison$entries))
  limits <- leaning_limits(values[, 1], spread, entries_with_ranges(comparison)[columns$metric])
  replicates <- values[, -1, drop = FALSE]
  rownames(replicates) <- do.call(paste, c(columns, sep = "\r"))
  structure(new_jackknife(columns, values, spread, limits, comparison), replicates = replicates)
}

#' @rdname jackknife
#' @export
jackknife_difference <- function(kernels, first, second,
                                 metrics = c(
                                   "tvd", "jsd", "cka_distance", "cka_angle", "rsa_distance",
                                   "rsa_angle"
                                 ),
                                 noise = noise_weight, center = NULL, readouts = 1,
                                 threads = NULL, level = 0.95, groups = NULL, ...) {
  check_dots(...)
  settings <- jackknife_settings(noise, center, readouts, threads, level)
  kernels <- named_members(kernels, "kernels")
  ends <- rbind(find_pair(first, kernels, "first"), find_pair(second, kernels, "second"))
  used <- kernels[names(kernels) %in% ends]
  comparison <- prepare_comparison(used, NULL, find_metrics(metrics), settings, ends)
  both <- leave_out_in_turn(comparison, groups)
  metrics <- names(comparison$entries)
  own <- seq_along(metrics)
  values <- both[own, , drop = FALSE] - both[nrow(both) - length(own) + own, , drop = FALSE]
  spread <- jackknife_spread(values, level)
  limits <- values[, 1] + outer(spread$se * spread$quantile, c(-1, 1))
  labels <- stats::setNames(paste(ends[, 1], "vs", ends[, 2]), c("first", "second"))
  columns <- c(lapply(labels, rep, length(metrics)), list(metric = metrics))
  structure(new_jackknife(columns, values, spread, limits, comparison), difference = labels)
}

jackknife_settings <- function(noise, center, readouts, threads, level) {
  shared <- comparison_settings(noise, "exact",
    center = center, readouts = readouts, threads = threads
  )
  c(shared, list(level = check_probability(level)))
}

# The names of two different kernels.
find_pair <- function(pair, kernels, arg) {
  if (missing(pair)) fail("argument", "{.arg {arg}} must name two of {.arg kernels}.")
  if (length(pair) != 2 || anyNA(pair) || anyDuplicated(pair) ||
    !(is.character(as_text(pair)) || are_counts(pair, 1, length(kernels)))) {
    refuse_argument(pair, "the names or positions of two different kernels", arg)
  }
  if (!is.numeric(pair)) pair <- find_names(pair, names(kernels), arg, "kernels", "kernels")
  names(kernels)[pair]
}

# Some metrics have a wider range for indefinite kernels.
entries_with_ranges <- function(comparison) {
  entries <- comparison$entries
  wider <- names(metric_field(entries, "indefinite_upper"))
  if (length(wider) > 0 && any_indefinite(comparison, comparison$settings$threads)) {
    entries[wider] <- lapply(entries[wider], \(one) replace(one, "upper", one$indefinite_upper))
  }
  entries
}

# A row for each of pair_columns(). The first column has all stimuli, and each other lacks a group.
leave_out_in_turn <- function(comparison, groups) {
  samples <- leave_out_samples(comparison, stimulus_groups(groups, comparison))
  by_pair_and_sample(evaluate(comparison, samples)$estimate)
}

# Each stimulus's group, numbered from 1.
stimulus_groups <- function(groups, set) {
  groups <- if (is.null(groups)) seq_len(set$size) else number_labels(groups, set, "groups")
  if (max(groups) < 3) {
    fail("stimuli", "The jackknife needs at least 3 stimuli or {.arg groups}, not {max(groups)}.")
  }
  groups
}

# Each row's standard error, and the `quantile` of Student's t that goes with it. Heavy tails make
# a variance less certain than normal ones would, which Satterthwaite's rule allows for.
jackknife_spread <- function(values, level) {
  replicates <- values[, -1, drop = FALSE]
  count <- ncol(replicates)
  squares <- (replicates - rowMeans(replicates))^2
  variance <- rowMeans(squares)
  relative_variance <- ifelse(variance > 0, rowMeans((squares / variance - 1)^2), 0)
  freedom <- pmin(count - 1, 2 * count / relative_variance)
  quantile <- stats::qt((1 + level) / 2, freedom)
  list(se = sqrt((count - 1) * variance), freedom = freedom, quantile = quantile)
}

# Limits that are symmetric in the logit of the estimate's place in its range, or in its logarithm
# if the range has no end. One standard error is added to each end, which keeps the limits near an
# estimate that lies on one. `entries` has the metric of each estimate.
leaning_limits <- function(estimate, spread, entries) {
  lower <- unname(metric_field(entries, "lower"))
  upper <- unname(metric_field(entries, "upper"))
  pull_up <- 1 / (estimate - lower + spread$se)
  pull_down <- 1 / (upper - estimate + spread$se)
  shift <- outer(spread$quantile * spread$se, c(-1, 1))
  odds <- exp(shift * (pull_up + pull_down))
  leans <- which(spread$se > 0 & pull_up + pull_down > 0)
  shift[leans, ] <- ((odds - 1) / (pull_up + odds * pull_down))[leans, ]
  pmin(pmax(estimate + shift, lower), upper)
}

new_jackknife <- function(columns, values, spread, limits, comparison) {
  named <- stats::setNames(columns, c("from", "to", "metric"))
  warn_undefined(named, is.na(spread$se))
  columns <- c(columns, list(
    estimate = values[, 1], stimulus_se = spread$se, lower = limits[, 1], upper = limits[, 2]
  ))
  about <- describe_comparison(comparison)
  about$settings <- c(about$settings, comparison$settings["level"], groups = ncol(values) - 1)
  new_result(columns, "repcompare_jackknife", about)
}
