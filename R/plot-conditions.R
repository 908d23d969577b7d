# The mean distances within and between conditions, layer by layer.

#' @export
plot.repcompare_conditions <- function(x, ...) {
  check_dots(...)
  x <- usable_rows(x)
  layers <- sprintf("%s\np = %.2g", ifelse(is.na(x$layer), "", shorten(x$layer)), x$p_adjusted)
  points <- data.frame(
    layer = in_given_order(layers), metric = in_given_order(x$metric),
    runs = rep(in_given_order(c("Between conditions", "Within conditions")), each = nrow(x)),
    distance = c(x$between, x$within)
  )
  notes <- c(
    relabelling_note(x), if (!anyNA(x$layer)) "p allows for the number of layers.", attr(x, "notes")
  )
  ggplot2::ggplot(points, ggplot2::aes(.data$distance, .data$layer)) +
    ggplot2::geom_line(ggplot2::aes(group = .data$layer), colour = "grey70", orientation = "y") +
    ggplot2::geom_point(ggplot2::aes(colour = .data$runs, shape = .data$runs), size = 2) +
    ggplot2::scale_y_discrete(NULL, limits = rev) +
    series_scales(points$runs, NULL) +
    ggplot2::expand_limits(x = 0) +
    facet_metrics(levels(points$metric), metric_label(levels(points$metric), x), scales = "free") +
    ggplot2::labs(x = "Mean distance", caption = plot_caption(
      if (!is.null(attr(x, "settings"))) format_settings(x), notes
    )) +
    theme_repcompare() +
    ggplot2::theme(legend.position = "top")
}
