# Tables of pairs as points, alone or joined by lines, with their intervals and chance levels.

profile_plot <- function(shown, joined) {
  x <- shown$table
  layout <- if (joined && !has_listed_pairs(x)) row_profiles(shown) else pair_sequence(shown)
  points <- as.data.frame(layout$points)
  points[names(layout$places)] <- layout$places
  points$estimate <- points[[shown$kind$value]]
  points[c("lower", "upper")] <- bar_limits(layout$points)
  # Lines run across, and a list of points runs down so that its names can be read.
  across <- ggplot2::aes(.data$position, .data$estimate, ymin = .data$lower, ymax = .data$upper)
  down <- ggplot2::aes(.data$estimate, .data$position, xmin = .data$lower, xmax = .data$upper)
  scales <- if (!is.null(shown$quantity)) "fixed" else if (joined) "free_y" else "free_x"
  has_legend <- !identical(levels(points$series), "")

  new_plot(points, colour = .data$series, shape = .data$series, group = .data$line) +
    (if (joined) across else down) +
    (if (inherits(x, "repcompare_baseline")) chance_layers(points)) +
    (if (joined) joining_lines()) +
    estimate_layers() +
    scale_groups(points$series, layout$legend, identity, has_legend) +
    pair_axis(layout, joined, nlevels(shown$panel), has_legend) +
    value_axis(if (joined) "y" else "x", shown$kind$value, shown$quantity %||% "Distance") +
    facet_panels(shown, wrap_text(shown$titles, 20), scales = scales) +
    table_caption(x, bars_note(x))
}

# Each pair has its own place, in the table's order. A line breaks where the networks change, unless
# that would leave a point alone.
pair_sequence <- function(shown) {
  x <- shown$table
  pair <- pair_of(x)
  networks <- pair_of(lapply(x[c("from", "to")], network_of))
  line <- if (all(tabulate(networks[!duplicated(pair)]) > 1)) as.integer(networks) else 1
  places <- data.frame(metric = shown$panel, position = as.integer(pair), line, series = factor(""))
  c(list(points = x, places = places), pair_labels(x))
}

# A line for each row of the heat map, or for its only column.
row_profiles <- function(shown) {
  x <- shown$table
  rows <- seq_len(nrow(x))
  ends <- list(from = x$from, to = x$to)
  if (is_square(x)) {
    rows <- c(rows, rows)
    ends <- list(from = c(x$from, x$to), to = c(x$to, x$from))
  }
  names <- lapply(matrix_names(x, ends$from, ends$to), grouped_by_network)
  sides <- name_sides(x, names[[1]], names[[2]])
  across <- if (length(names[[2]]) == 1) 1 else 2
  other <- 3 - across
  series <- factor(ends[[other]], names[[other]], shorten(sides[[other]]$labels))
  places <- data.frame(
    metric = shown$panel[rows], position = match(ends[[across]], names[[across]]), series,
    line = paste(as.integer(series), network_of(ends[[across]]))
  )
  # Across the series, so that their bars do not hide one another.
  places$position <- places$position + 0.4 * ((as.integer(series) - 0.5) / nlevels(series) - 0.5)
  list(
    points = x[rows, ], places = places, legend = sides[[other]]$title,
    labels = shorten(sides[[across]]$labels), title = sides[[across]]$title
  )
}

bar_limits <- function(x) {
  if (inherits(x, "repcompare_stability")) {
    return(list(x$mean - x$sd, x$mean + x$sd))
  }
  if ("lower" %in% attr(x, "columns")) list(x$lower, x$upper) else NA_real_
}

bars_note <- function(x) {
  switch(result_class(x),
    stability = "Bars: one standard deviation between subsets",
    jackknife = paste("Bars:", jackknife_intervals(x)),
    intervals = paste("Bars:", sampling_intervals(x)),
    baseline = paste("Grey: chance, with two standard deviations, over", format_shuffles(x))
  )
}

chance_layers <- function(points) {
  points$estimate <- points$chance
  points[c("lower", "upper")] <- points$chance + outer(points$chance_sd, c(-2, 2))
  list(
    interval_bars(data = points, colour = chance_colour),
    estimate_points(data = points, colour = chance_colour, shape = 1)
  )
}

pair_axis <- function(layout, joined, panels, has_legend) {
  labels <- layout$labels
  columns <- ggplot2::wrap_dims(panels)[2]
  is_crowded <- joined && max(nchar(labels)) * length(labels) * columns > 60
  breaks <- seq(1, length(labels), if (is_crowded) label_step(labels, columns, has_legend) else 1)
  guide <- ggplot2::guide_axis(check.overlap = TRUE, angle = if (is_crowded) 90)
  scale <- if (joined) ggplot2::scale_x_continuous else ggplot2::scale_y_reverse
  scale(layout$title, breaks = breaks, labels = labels[breaks], expand = c(0, 0.5), guide = guide)
}

# Every so many of the upright `labels` fit under each panel of a figure six inches wide.
label_step <- function(labels, columns, has_legend) {
  panel_points <- (6 * 72 - 100 * has_legend) / columns - 35
  ceiling(length(labels) / max(panel_points %/% (8 * max(count_lines(labels))), 2))
}

value_axis <- function(axis, value, title) {
  guide <- ggplot2::guide_axis(check.overlap = TRUE)
  if (value == "readouts") {
    scale <- if (axis == "x") ggplot2::scale_x_log10 else ggplot2::scale_y_log10
    return(scale(title, breaks = whole_log_breaks, labels = format_count, guide = guide))
  }
  scale <- if (axis == "x") ggplot2::scale_x_continuous else ggplot2::scale_y_continuous
  scale(title, guide = guide)
}

difference_plot <- function(shown) {
  points <- as.data.frame(shown$table)
  points$metric <- shown$panel
  points$difference <- in_given_order(paste0(
    wrap_text(points$first, 60), "\nminus ", wrap_text(points$second, 54)
  ))
  new_plot(points, .data$estimate, .data$metric, xmin = .data$lower, xmax = .data$upper) +
    dashed(ggplot2::geom_vline, xintercept = 0) +
    estimate_layers(colour = estimate_colour) +
    ggplot2::scale_y_discrete(NULL, limits = rev(levels(shown$panel)), labels = rev(shown$titles)) +
    ggplot2::facet_wrap("difference", ncol = 1) +
    ggplot2::labs(x = "Difference (below zero, the first pair is nearer)") +
    table_caption(shown$table, bars_note(shown$table))
}
