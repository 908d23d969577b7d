#' Tables of distances
#'
#' [compare_kernels()], [compare_features()], [tvd()] and [jsd()] return a data frame of class
#' `repcompare_distances`. It keeps its class and `attr(x, "settings")` when you take rows from it,
#' or [rbind()] tables with the same settings, and [plot()][plot.repcompare_distances] draws it.
#'
#' The column `se` and the intervals of `confint()` describe Monte Carlo error alone: how much the
#' estimate would change with another seed. They say nothing of how it would change with other
#' stimuli, which is usually far more; for that see [jackknife()] and [stability()].
#'
#' @param x,m,object A table of distances.
#' @param metric The metric to take. The default is the table's first.
#' @param parm The metrics to give intervals for. The default is all.
#' @param level The intervals' confidence level.
#' @param n The number of rows to print.
#' @param digits The number of significant digits to print.
#' @param diag,upper See [stats::as.dist()].
#' @param ... Must be empty, except in `print()`, which ignores it.
#' @return `as.matrix()` gives a symmetric matrix, or `kernels` by `against` if that was given, with
#'   `NA` for pairs that are not in the table. `as.dist()` gives the first metric as a `dist`.
#'   `confint()` gives the table with the columns `lower` and `upper` in place of `se`.
#' @examples
#' distances <- compare_kernels(example_kernels()[2:6], metrics = c("tvd", "cka_angle"))
#' as.matrix(distances, "cka_angle")
#' hclust(as.dist(distances))
#' confint(distances[distances$from == "resnet18/conv1", ], "tvd")
#' @name distances
NULL

new_distances <- function(comparison, values) {
  columns <- pair_columns(comparison$pairs, names(comparison$entries))
  columns[c("estimate", "se")] <- lapply(values[c("estimate", "se")], by_pair)
  warn_undefined(columns, is.na(columns$estimate))
  if (comparison$settings$method == "paper") warn_paper_sampler(columns, comparison$settings$draws)
  new_result(columns, "repcompare_distances", describe_comparison(comparison))
}

# Near 1 the paper's estimate rests on the few draws that land in the overlap. Near 0 its
# divergence drowns in its own error, and may be negative.
warn_paper_sampler <- function(columns, draws) {
  sampled <- is_sampled(metric_table(), list(method = "paper"))[columns$metric]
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
#' @export
print.repcompare_distances <- function(x, n = 20, digits = 4, ...) {
  print_result(x, paste("Distances:", format_settings(x)), monte_carlo_note(x), n, digits)
}

#' @rdname distances
#' @export
confint.repcompare_distances <- function(object, parm, level = 0.95, ...) {
  check_dots(...)
  check_probability(level)
  object <- interval_rows(object, if (!missing(parm)) parm)
  margin <- stats::qnorm((1 + level) / 2) * object$se
  limits <- clip_to_range(object$estimate + outer(margin, c(-1, 1)), object$metric)
  columns <- c(
    as.list(object)[c("from", "to", "metric", "estimate")],
    list(lower = limits[, 1], upper = limits[, 2])
  )
  about <- list(settings = attr(object, "settings"), level = level)
  new_result(columns, "repcompare_intervals", about)
}

interval_rows <- function(x, parm) {
  x <- plain_rows(x)
  x[x$metric %in% chosen_metrics(x, parm, "parm"), ]
}

#' @export
print.repcompare_intervals <- function(x, n = 20, digits = 4, ...) {
  header <- paste0(100 * attr(x, "level"), "% Monte Carlo intervals: ", format_settings(x))
  footer <- "They leave out the uncertainty from the choice of stimuli: see jackknife()."
  print_result(x, header, footer, n, digits)
}

#' @rdname distances
#' @export
as.matrix.repcompare_distances <- function(x, metric = NULL, ...) {
  check_dots(...)
  x <- usable_rows(x)
  metric <- check_choice(as_text(metric) %||% x$metric[1], unique(x$metric), "metric")
  rows <- check_one_value(x[x$metric %in% metric, ])
  # The remembered order, followed by any names that the user has put in since.
  in_order <- function(known, present) union(intersect(known, present), present)
  square <- !has_against(x)
  from <- in_order(attr(x, "kernels"), c(rows$from, if (square) rows$to))
  to <- if (square) from else in_order(attr(x, "against"), rows$to)
  values <- matrix(NA_real_, length(from), length(to), dimnames = list(from, to))
  cells <- cbind(match(rows$from, from), match(rows$to, to))
  if (square) {
    diag(values) <- 0
    values[cells[, 2:1, drop = FALSE]] <- rows$estimate
  }
  values[cells] <- rows$estimate
  values
}

#' @rdname distances
#' @importFrom stats as.dist confint
#' @export
as.dist.repcompare_distances <- function(m, diag = FALSE, upper = FALSE) {
  if (has_against(m)) {
    fail("argument", "This needs the distances between all pairs: leave out {.arg against}.")
  }
  if (is.character(diag)) {
    fail("argument", "To choose the metric, use {.code as.dist(as.matrix(m, metric))}.")
  }
  m <- usable_rows(m)
  result <- stats::as.dist(as.matrix(m), diag, upper)
  attr(result, "method") <- m$metric[1]
  result
}
