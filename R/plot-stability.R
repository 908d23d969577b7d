#' Plots of a stability run
#'
#' For a result of [stability()], `plot()` shows each pair's standard deviation against its mean,
#' or the means [like any distances][plot.repcompare_result]. For a [stability_table()] it shows
#' how the median and the largest standard deviation fall with the number of stimuli, beside a
#' dashed line that falls as \eqn{1 / \sqrt{n}}{1 / sqrt(n)}.
#'
#' @inheritParams plot.repcompare_distances
#' @param x A result of [stability()] or [stability_table()].
#' @param type `"spread"` for standard deviations against means, `"means"` for a heat map, `"line"`
#'   or `"points"`. The default is `"spread"`, or `"line"` for matched or listed `pairs`.
#' @param size The subset size to draw. The default is all for `"spread"`, and else the largest.
#' @return A ggplot. For `"spread"` its `$data` has the columns of `x`, and for `"means"` those of a
#'   heat map. For a table it has the columns `size`, `metric`, `summary` (`"median"` or `"max"`)
#'   and `sd`.
#' @family plots
#' @examples
#' run <- stability(example_kernels()[2:8], sizes = c(10, 20, 40), repeats = 20, method = "exact")
#' plot(run)
#' plot(run, "tvd", type = "means")
#' plot(stability_table(run))
#' @export
plot.repcompare_stability <- function(x, metrics = NULL, type = NULL, size = NULL, best = FALSE,
                                      numbers = NULL, ...) {
  check_dots(...)
  if (!is.null(type)) check_choice(type, c("spread", "means", "heatmap", "line", "points"))
  has_cells <- check_flag(best) || isTRUE(numbers)
  if (!has_cells && (type %||% if (has_listed_pairs(x)) "line" else "spread") == "spread") {
    return(spread_plot(usable_rows(x), metrics, size))
  }
  plot_pairs(plotted_pairs(x, metrics, size), if (!identical(type, "means")) type else "heatmap",
    best = best, numbers = numbers
  )
}

spread_plot <- function(x, metrics, size) {
  if (!is.null(size)) x <- rows_at(x, size, "size")
  points <- rows_of_metrics(x, metrics)
  new_plot(points, .data$mean, .data$sd, colour = factor(.data$size), shape = factor(.data$size)) +
    pair_clouds(points, metric_label(levels(points$metric), x)) +
    scale_groups(factor(points$size), "Stimuli") +
    ggplot2::labs(x = "Mean", y = "Standard deviation") +
    stability_caption(x)
}

#' @rdname plot.repcompare_stability
#' @export
plot.repcompare_stability_table <- function(x, metrics = NULL, ...) {
  check_dots(...)
  x <- usable_rows(x)
  rows <- rows_of_metrics(x, metrics)
  points <- data.frame(
    size = rows$size, metric = rows$metric,
    summary = rep(in_given_order(c("median", "max")), each = nrow(rows)),
    sd = c(rows$median, rows$max)
  )
  shown <- points[which(points$sd > 0), ]
  if (nrow(shown) == 0) fail("undefined", "No standard deviation in {.arg x} is above zero.")
  trend <- length(unique(shown$size)) > 1
  law <- "The dashed line falls with the square root of the number of stimuli"

  new_plot(points, .data$size, .data$sd, colour = .data$metric, shape = .data$metric) +
    (if (trend) list(square_root_line(shown), ggplot2::labs(subtitle = law))) +
    joining_lines(data = shown) +
    estimate_points(data = shown) +
    facet_titled(points, "summary", c("Median over pairs", "Maximum over pairs")) +
    ggplot2::scale_x_log10("Number of stimuli", breaks = unique(points$size)) +
    ggplot2::scale_y_log10("Standard deviation") +
    scale_groups(points$metric, "Metric", metric_label(levels(points$metric), x)) +
    stability_caption(x)
}

# With the slope of 1 / sqrt(n), through the middle of each panel.
square_root_line <- function(points) {
  level <- stats::ave(log(points$sd * sqrt(points$size)), points$summary)
  guide <- data.frame(points[c("size", "summary")], sd = exp(level) / sqrt(points$size))
  dashed(ggplot2::geom_line, ggplot2::aes(.data$size, .data$sd), unique(guide), inherit.aes = FALSE)
}

stability_caption <- function(x) {
  if (is.null(attr(x, "settings"))) {
    return(caption(format_settings(x), table_advice(x)))
  }
  notes <- overlap_notes(x)
  caption(paste0(format_subsets(x), ", ", notes[1]), notes[-1], table_advice(x))
}
