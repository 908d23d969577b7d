#' Metrics against one another
#'
#' Plots each metric against a reference, with a point for each pair of representations, as in
#' Figure 4A of Schütt (2024). Points below the dashed line are pairs that the reference puts
#' further apart.
#'
#' Each panel gives Pearson's \eqn{r} over its \eqn{N} defined pairs, with the paper's standard
#' error \eqn{(1 - r^2) / \sqrt{N - 3}}{(1 - r^2) / sqrt(N - 3)}. That is a rough guide, because
#' pairs that share a representation are not independent.
#'
#' Bars are 95% Monte Carlo intervals, and are often smaller than the points. For the means of a
#' stability run they instead show the error from averaging a limited number of subsets. They are
#' too wide if the subsets came from fewer than ten splits of the pool.
#'
#' @inheritParams plot_map
#' @param metrics The metrics for the vertical axes. The default is all others in `x`.
#' @param reference The metric for the horizontal axis.
#' @return A ggplot. Its `$data` has a row for each pair and metric, with the columns `from`, `to`,
#'   `metric`, `estimate` and `se`, the standard error behind the bars; the reference's
#'   `reference_estimate` and `reference_se`; and the metric's `correlation` and `correlation_se`.
#' @family plots
#' @examples
#' agreement <- plot_metrics(compare_kernels(example_kernels()[2:12], method = "exact"))
#' agreement
#' unique(agreement$data[c("metric", "correlation", "correlation_se")])
#' @export
plot_metrics <- function(x, metrics = NULL, reference = "tvd", size = NULL, ...) {
  check_dots(...)
  x <- plotted_distances(x, size)
  x$se <- x[["se"]] %||% 0
  reference <- chosen_metric(x, reference, "reference")
  metrics <- setdiff(chosen_metrics(x, metrics), reference)
  if (length(metrics) == 0) {
    fail("argument", "There is no metric besides {.val {reference}} to plot against it.")
  }
  points <- do.call(rbind, lapply(metrics, against_reference, x, reference))
  points$metric <- in_given_order(points$metric)
  firsts <- points[!duplicated(points$metric), ]
  correlations <- format_correlation(firsts$correlation, firsts$correlation_se)
  titles <- paste0(metric_label(metrics, x), "\n", correlations)
  bars <- any(c(points$se, points$reference_se) > 0, na.rm = TRUE)
  is_run <- inherits(x, "repcompare_stability")
  intervals <- if (is_run) "intervals for the means over subsets" else "Monte Carlo intervals"

  new_plot(points, .data$reference_estimate, .data$estimate) +
    dashed(ggplot2::geom_abline) +
    (if (bars) error_crosses(points)) +
    pair_clouds(points, titles, "free_y", colour = estimate_colour) +
    ggplot2::labs(x = metric_label(reference, x), y = "Dissimilarity") +
    table_caption(x, if (bars) paste("Bars are 95%", intervals))
}

against_reference <- function(metric, x, reference) {
  # Only to refuse a pair with two values.
  lapply(c(metric, reference), as.matrix, x = x)
  own <- as.list(x[x$metric == metric, ])[c("from", "to", "metric", "estimate", "se")]
  partner <- rows_of_cells(replace(own, "metric", reference), x)
  data.frame(
    own, reference_estimate = x$estimate[partner], reference_se = x$se[partner],
    correlation_with_se(own$estimate, x$estimate[partner])
  )
}

correlation_with_se <- function(x, y) {
  defined <- is.finite(x + y)
  pairs <- sum(defined)
  varies <- function(values) length(unique(values[defined])) > 1
  r <- if (varies(x) && varies(y)) stats::cor(x[defined], y[defined]) else NA_real_
  list(correlation = r, correlation_se = if (pairs > 3) (1 - r^2) / sqrt(pairs - 3) else NA_real_)
}

# To the second digit of the standard error.
format_correlation <- function(r, se) {
  decimals <- as.integer(ifelse(is.na(se), 3, pmin(1 - floor(log10(se)), 6)))
  error <- ifelse(is.na(se), "", sprintf(" \u00b1 %.*f", decimals, se))
  ifelse(is.na(r), "r is undefined", sprintf("r = %.*f%s", decimals, r, error))
}

error_crosses <- function(points) {
  reach <- stats::qnorm(c(0.025, 0.975))
  across <- points$reference_estimate + outer(points$reference_se, reach)
  up <- points$estimate + outer(points$se, reach)
  bars <- function(...) interval_bars(ggplot2::aes(...), colour = "grey35", linewidth = 0.25)
  list(bars(xmin = across[, 1], xmax = across[, 2]), bars(ymin = up[, 1], ymax = up[, 2]))
}
