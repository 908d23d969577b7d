# What the plots of readout_power() and readouts_needed() do in their own way.

power_curves <- function(shown) {
  x <- shown$table
  names <- pair_labels(x)
  points <- as.data.frame(x)
  points$pair <- factor(pair_of(x), labels = make.unique(names$labels))
  reached <- points[is.finite(points$readouts), ]
  # Beyond a dozen, colours could not be told apart.
  named <- nlevels(points$pair) <= 12

  new_plot(points, .data$readouts, .data$accuracy, group = .data$pair) +
    (if (named) ggplot2::aes(colour = .data$pair, shape = .data$pair)) +
    joining_lines(data = reached, alpha = if (named) 1 else 0.3) +
    pair_points(nrow(points), data = reached) +
    scale_groups(points$pair, names$title, identity, legend = named) +
    value_axis("x", "readouts", "Independent readouts") +
    ggplot2::expand_limits(y = c(0.5, 1)) +
    ggplot2::labs(y = power_labels[["accuracy"]]) +
    table_caption(
      x, if (!named) paste("A line for each of", count_of(nlevels(points$pair), "pair")),
      if (nrow(reached) < nrow(points)) "Accuracies that no number of readouts reaches are left out"
    )
}

power_labels <- c(accuracy = "Accuracy of an ideal observer", readouts = "Readouts needed")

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
