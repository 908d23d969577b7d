#' The variance of the Monte Carlo estimates
#'
#' Plots the variance of a single draw against the exact distance, with a point for each pair of
#' kernels, as in Figure 5 of Schütt (2024). It shows the paper's sampler (`method = "paper"`)
#' beside the default one (`method = "monte_carlo"`). An estimate from \eqn{N} draws has this
#' variance divided by \eqn{N}.
#'
#' A draw of the paper's sampler is one from each of the two distributions. For `"jsd"` the variance
#' is that of the divergence \eqn{J} divided by \eqn{4J}. Metrics that are never sampled have none.
#'
#' @inheritParams compare_kernels
#' @param metrics Names from [metrics]. The default is the three that can be sampled.
#' @param draws The number of draws from which each variance is estimated.
#' @return A ggplot. Its `$data` has a row for each pair, metric and sampler, with the columns
#'   `from`, `to`, `metric`, `method`, `distance` and `variance`.
#' @family plots
#' @examples
#' variances <- plot_variance(example_kernels()[2:10], draws = 2000)
#' variances
#' aggregate(variance ~ metric + method, variances$data, max)
#' @export
plot_variance <- function(kernels, against = NULL, metrics = c("tvd", "js_divergence", "jsd"),
                          noise = noise_weight, draws = 10000, center = NULL, readouts = 1,
                          threads = NULL, pairs = "all", ...) {
  check_dots(...)
  settings <- comparison_settings(noise, "monte_carlo", draws, center, readouts, threads)
  comparison <- prepare_comparison(kernels, against, find_metrics(metrics), settings, pairs)
  points <- draw_variances(comparison)
  made <- format_settings(new_result(points, NULL, describe_comparison(comparison)))

  new_plot(points, .data$distance, .data$variance, colour = .data$method, shape = .data$method) +
    pair_clouds(points, metric_field(comparison$entries, "label")) +
    scale_groups(points$method, "Sampler", c("The paper's", "Midpoint (default)")) +
    ggplot2::labs(x = "Exact value", y = "Variance of one draw") +
    caption(made) +
    ggplot2::theme(legend.position = "bottom")
}

draw_variances <- function(comparison) {
  by_method <- \(method) lapply(evaluate(with_settings(comparison, method = method)), by_pair)
  columns <- pair_columns(comparison$pairs, names(comparison$entries))
  distance <- by_method("exact")$estimate
  warn_undefined(columns, is.na(distance))
  points <- do.call(rbind, lapply(c("paper", "monte_carlo"), function(method) {
    variance <- by_method(method)$se^2 * comparison$settings$draws
    data.frame(columns, method = method, distance = distance, variance = variance)
  }))
  points[c("metric", "method")] <- lapply(points[c("metric", "method")], in_given_order)
  points
}
