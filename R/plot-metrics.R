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
  bars_note <- if (inherits(x, "repcompare_stability")) {
    "Bars are 95% intervals for the means over subsets"
  } else {
    "Bars are 95% Monte Carlo intervals"
  }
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

  ggplot2::ggplot(points, ggplot2::aes(.data$reference_estimate, .data$estimate)) +
    ggplot2::geom_abline(colour = "grey55", linetype = "dashed", linewidth = 0.3) +
    (if (bars) error_bars()) +
    pair_points(nrow(points) / length(metrics), colour = group_palette(1)) +
    ggplot2::expand_limits(x = 0, y = 0) +
    facet_metrics(metrics, titles, scales = "free_y") +
    ggplot2::labs(
      x = metric_label(reference, x), y = "Dissimilarity",
      caption = table_caption(x, if (bars) bars_note, settings = attr(x, "caption"))
    ) +
    theme_repcompare()
}

against_reference <- function(metric, x, reference) {
  # Only to refuse a pair with two values.
  lapply(c(metric, reference), as.matrix, x = x)
  pair <- paste(match(x$from, x$from), match(x$to, x$to))
  own <- x$metric == metric
  partner <- which(x$metric == reference)[match(pair[own], pair[x$metric == reference])]
  data.frame(
    as.list(x[own, ])[c("from", "to", "metric", "estimate", "se")],
    reference_estimate = x$estimate[partner], reference_se = x$se[partner],
    correlation_with_se(x$estimate[own], x$estimate[partner])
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

error_bars <- function() {
  z <- stats::qnorm(0.975)
  bar <- function(mapping) {
    ggplot2::geom_segment(mapping, colour = "grey35", linewidth = 0.25, na.rm = TRUE)
  }
  list(
    bar(ggplot2::aes(
      x = .data$reference_estimate - z * .data$reference_se,
      xend = .data$reference_estimate + z * .data$reference_se, yend = .data$estimate
    )),
    bar(ggplot2::aes(
      y = .data$estimate - z * .data$se,
      yend = .data$estimate + z * .data$se, xend = .data$reference_estimate
    ))
  )
}
