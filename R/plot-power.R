# What the plots of readout_power() and readouts_needed() do in their own way.

power_curves <- function(shown) {
  x <- shown$table
  pair <- in_given_order(pair_key(x$from, x$to, ""))
  names <- pair_labels(x, x$from[!duplicated(pair)], x$to[!duplicated(pair)])
  points <- as.data.frame(x)
  points$pair <- factor(pair, labels = make.unique(names$labels))
  reached <- points[is.finite(points$readouts), ]
  # Beyond a dozen, colours could not be told apart.
  named <- nlevels(pair) <= 12
  look <- if (named) ggplot2::aes(colour = .data$pair, shape = .data$pair)

  ggplot2::ggplot(points, ggplot2::aes(.data$readouts, .data$accuracy)) +
    ggplot2::geom_line(
      ggplot2::aes(group = .data$pair, colour = if (named) .data$pair),
      reached[reached$pair %in% reached$pair[duplicated(reached$pair)], ],
      linewidth = 0.4, alpha = if (named) 1 else 0.3, na.rm = TRUE
    ) +
    pair_points(nrow(points), mapping = look, data = reached) +
    (if (named) series_scales(points$pair, names$title)) +
    value_axis("x", "readouts", "Independent readouts") +
    ggplot2::expand_limits(y = c(0.5, 1)) +
    ggplot2::labs(y = power_label("accuracy"), caption = table_caption(
      x, if (!named) paste("A line for each of", count_of(nlevels(pair), "pair")),
      if (nrow(reached) < nrow(points)) "Accuracies that no number of readouts reaches are left out"
    )) +
    theme_repcompare()
}

power_label <- function(value) {
  c(accuracy = "Accuracy of an ideal observer", readouts = "Readouts needed")[[value]]
}

power_titles <- function(values, along) {
  if (along == "readouts") vapply(values, count_of, "", "readout") else paste("Accuracy", values)
}

# Accuracy starts at chance, and counts span orders of magnitude.
power_colours <- function(values, shown) {
  if (shown$kind$value == "accuracy") {
    return(list(shade = values, scale = distance_fill(shown$quantity, from = 0.5)))
  }
  list(shade = log10(values), scale = distance_fill(
    shown$quantity,
    breaks = \(limits) log10(whole_log_breaks(10^limits)), labels = \(x) format_count(10^x)
  ))
}

whole_log_breaks <- function(limits) {
  breaks <- if (all(is.finite(limits))) grDevices::axisTicks(log10(limits) + c(-0.01, 0.01), TRUE)
  breaks[breaks == round(breaks)]
}
