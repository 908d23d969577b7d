#' Tables of pairs
#'
#' [compare_kernels()], [compare_features()], [tvd()], [jsd()], [jackknife()], [stability()],
#' [permutation_baseline()] and [readout_power()] return data frames with rows for pairs of
#' representations. All inherit from the class `repcompare_result`, which gives them these methods
#' and [plot()][plot.repcompare_result].
#'
#' @section Settings:
#' A table keeps its class and `attr(x, "settings")` when you take rows from it, edit it, or
#' [rbind()] tables that were made alike. `rbind()` gives a plain data frame if their settings
#' differ, or if they hold different metrics of one name. Rows that arrive in another way, as by
#' `dplyr::bind_rows()`, cannot be checked, so the table then states no settings.
#'
#' Version 2.0 defined the [alignment()] in another way. Tables saved by that version say so when
#' printed or plotted. Where one is bound with a newer table, its rows become
#' `"alignment_distance_2.0"`.
#'
#' @section What the errors mean:
#' | Column | In | How much the value would change with |
#' | --- | --- | --- |
#' | `se` | [compare_kernels()], [compare_features()], [tvd()], [jsd()] | another seed |
#' | `se` | [permutation_baseline()], [readout_power()], [distance_gradient()] | another seed |
#' | `se` | [rank_models()] | other subjects, other stimuli or both, as `over` says |
#' | `se` | [fit_readout()] | other stimuli, and other subjects if there are several |
#' | `stimulus_se` | [jackknife()], [jackknife_difference()] | as many other stimuli |
#' | `subject_se` | [compare_group()], [test_sites()] | as many other subjects |
#' | `ceiling_se` | [compare_group()] | as many other subjects |
#' | `behind_se` | [compare_evidence()] | as many other subjects |
#' | `sd` | [stability()] | another `size` stimuli |
#' | `chance_sd` | [permutation_baseline()] | another shuffle of the stimuli |
#'
#' In a table of pairs, `se` and the intervals that `confint()` makes of it are thus Monte Carlo
#' error alone. It is 0 where nothing was sampled, and is usually far smaller than `stimulus_se`.
#'
#' @param x,m,object A table of pairs.
#' @param metric The metric to take. The default is the table's first.
#' @param column The column to take, such as `"p_value"`. The default is the distance, the mean of a
#'   stability run, the accuracy reached or the readouts needed.
#' @param at For a table with several subset sizes, numbers of readouts or accuracies asked for, the
#'   one to take. The default is the largest.
#' @param parm The metrics to give intervals for. The default is all.
#' @param level The intervals' confidence level.
#' @param n The number of rows to print.
#' @param digits The number of significant digits to print.
#' @param diag,upper See [stats::as.dist()].
#' @param ... Must be empty, except in `print()`, which ignores it.
#' @return `as.matrix()` gives a symmetric matrix, or `kernels` by `against` if that was given, with
#'   `NA` for pairs that are not in the table. The symmetric one's diagonal is not computed, and has
#'   a distance of 0. `as.dist()` gives the default matrix as a `dist`. `confint()` gives the table
#'   with the columns `lower` and `upper` in place of `se`.
#' @examples
#' distances <- compare_kernels(example_kernels()[2:6], metrics = c("tvd", "cka_angle"))
#' as.matrix(distances, "cka_angle")
#' as.matrix(distances, "tvd", column = "se")
#' hclust(as.dist(distances))
#' confint(distances[distances$from == "resnet18/conv1", ], "tvd")
#' @name distances
NULL

new_distances <- function(comparison, values, size = comparison$size) {
  columns <- pair_columns(comparison$pairs, names(comparison$entries))
  columns[c("estimate", "se")] <- lapply(values[c("estimate", "se")], by_pair)
  warn_undefined(columns, is.na(columns$estimate))
  if (comparison$settings$method == "paper") warn_paper_sampler(columns, comparison$settings$draws)
  new_result(columns, "repcompare_distances", describe_comparison(comparison, size))
}

# Near 1 the paper's estimate rests on the few draws that land in the overlap. Near 0 its
# divergence drowns in its own error, and may be negative.
warn_paper_sampler <- function(columns, draws) {
  sampled <- is_sampled(built_in_metrics(), list(method = "paper"))[columns$metric]
  near_one <- sampled & (1 - columns$estimate) * draws < 20
  least_z <- c(jsd = 6, js_divergence = 3)[columns$metric]
  near_zero <- !is.na(least_z) & columns$estimate < least_z * columns$se
  unreliable <- sum(near_one | near_zero, na.rm = TRUE)
  if (unreliable > 0) {
    caution("sampler", c(
      "{unreliable} estimate{?s} {?is/are} too near 0 or 1 for the standard errors of the paper's
       sampler to be trusted.",
      i = "Use {.code method = \"monte_carlo\"} or {.code method = \"exact\"}."
    ))
  }
}

#' @rdname distances
#' @importFrom stats confint
#' @export
confint.repcompare_distances <- function(object, parm, level = 0.95, ...) {
  check_dots(...)
  check_probability(level)
  object <- interval_rows(object, if (!missing(parm)) parm)
  margin <- stats::qnorm((1 + level) / 2) * object$se
  limits <- clip_to_range(object$estimate + outer(margin, c(-1, 1)), object$metric, object)
  columns <- c(
    as.list(object)[c("from", "to", "metric", "estimate")],
    list(lower = limits[, 1], upper = limits[, 2])
  )
  new_result(columns, "repcompare_intervals", c(provenance(object), level = level))
}

# The table holds its intervals already.
#' @export
confint.repcompare_jackknife <- function(object, parm, level = known_settings(object)$level, ...) {
  check_dots(...)
  if (check_probability(level) != known_settings(object)$level) {
    fail("argument", "For other intervals, run the jackknife with {.code level = {level}}.")
  }
  interval_rows(object, if (!missing(parm)) parm)
}

interval_rows <- function(x, parm) {
  x <- plain_rows(x)
  x[x$metric %in% chosen_metrics(x, parm, "parm"), ]
}

# Any table with one distance for each pair and metric, or a data frame with its columns, as from a
# text file or a merge.
distance_rows <- function(x) {
  columns <- c("from", "to", "metric", "estimate")
  if (is_plain_table(x) && all(columns %in% names(x))) {
    kept <- as.list(x)[intersect(c(columns, "se"), names(x))]
    x <- new_result(kept, "repcompare_distances", list(metrics = current_definitions))
  }
  if (!all(columns %in% attr(x, "columns"))) check_result(x, character(), "compare_kernels()")
  x <- usable_rows(x)
  x[c("from", "to")] <- lapply(x[c("from", "to")], label_text)
  x
}
