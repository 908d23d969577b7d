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
  new_plot(points, .data$distance, .data$layer) +
    joining_lines(ggplot2::aes(group = .data$layer), colour = "grey70") +
    estimate_points(ggplot2::aes(colour = .data$runs, shape = .data$runs)) +
    ggplot2::scale_y_discrete(NULL, limits = rev) +
    scale_groups(points$runs) +
    ggplot2::expand_limits(x = 0) +
    facet_titled(points, "metric", metric_label(levels(points$metric), x), scales = "free") +
    ggplot2::labs(x = "Mean distance") +
    caption(
      if (!is.null(attr(x, "settings"))) format_settings(x), relabelling_note(x),
      if (!anyNA(x$layer)) "p allows for the number of layers.", attr(x, "notes")
    ) +
    ggplot2::theme(legend.position = "top")
}
