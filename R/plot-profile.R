# Tables of pairs as points, alone or joined by lines, with their intervals and chance levels.

profile_plot <- function(shown, joined) {
  x <- shown$table
  layout <- if (joined && !has_listed_pairs(x)) row_profiles(shown) else pair_sequence(shown)
  bars <- profile_bars(layout$points)
  points <- as.data.frame(layout$points)
  points[names(layout$places)] <- layout$places
  points$estimate <- points[[shown$kind$value]]
  points[names(bars$limits)] <- bars$limits
  # Lines run across, and a list of points runs down so that its names can be read.
  along <- function(...) turned_aes(!joined, ...)

  ggplot2::ggplot(points) +
    along(x = .data$position, y = .data$estimate, colour = .data$series, group = .data$line) +
    chance_layers(x, along) +
    (if (!is.null(bars)) interval_bars(along(ymin = .data$lower, ymax = .data$upper))) +
    (if (joined) profile_lines(points)) +
    ggplot2::geom_point(ggplot2::aes(shape = .data$series), size = 1.5, na.rm = TRUE) +
    series_scales(points$series, layout$legend) +
    profile_axes(layout, shown, joined) +
    facet_panels(shown, wrap_text(shown$titles, 20), scales = profile_scales(shown, joined)) +
    ggplot2::labs(caption = table_caption(x, bars$note, chance_note(x))) +
    theme_repcompare() +
    ggplot2::theme(panel.spacing.x = ggplot2::unit(12, "pt"))
}

# Each pair has its own place, in the table's order. A line breaks where the networks change, unless
# that would leave a point alone.
pair_sequence <- function(shown) {
  x <- shown$table
  pair <- in_given_order(pair_key(x$from, x$to, ""))
  networks <- in_given_order(pair_key(network_of(x$from), network_of(x$to), ""))
  first <- !duplicated(pair)
  line <- if (all(tabulate(networks[first]) > 1)) as.integer(networks) else 1
  places <- data.frame(metric = shown$panel, position = as.integer(pair), line, series = factor(""))
  c(list(points = x, places = places), pair_labels(x, x$from[first], x$to[first]))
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
  series <- factor(ends[[3 - across]], names[[3 - across]], shorten(sides[[3 - across]]$labels))
  places <- data.frame(
    metric = shown$panel[rows], position = match(ends[[across]], names[[across]]), series,
    line = paste(as.integer(series), network_of(ends[[across]]))
  )
  # Across the series, so that their bars do not hide one another.
  places$position <- places$position + 0.4 * ((as.integer(series) - 0.5) / nlevels(series) - 0.5)
  list(
    points = x[rows, ], places = places, legend = sides[[3 - across]]$title,
    labels = shorten(sides[[across]]$labels), title = sides[[across]]$title
  )
}

# The `limits` of each row's bar and a `note` on them, or NULL.
profile_bars <- function(x) {
  if (inherits(x, "repcompare_stability")) {
    limits <- list(lower = x$mean - x$sd, upper = x$mean + x$sd)
    list(limits = limits, note = "Bars: one standard deviation between subsets")
  } else if (inherits(x, "repcompare_jackknife")) {
    list(note = paste("Bars:", jackknife_intervals(x)))
  } else if (inherits(x, "repcompare_intervals")) {
    list(note = paste("Bars:", pair_kind(x)$title(x)))
  }
}

interval_bars <- function(mapping) {
  ggplot2::geom_linerange(mapping, linewidth = 0.4, na.rm = TRUE, show.legend = FALSE)
}

chance_layers <- function(x, along) {
  if (inherits(x, "repcompare_baseline")) {
    chance <- along(
      y = .data$chance,
      ymin = .data$chance - 2 * .data$chance_sd, ymax = .data$chance + 2 * .data$chance_sd
    )
    list(
      ggplot2::geom_linerange(chance, colour = "grey55", linewidth = 0.4, na.rm = TRUE),
      ggplot2::geom_point(along(y = .data$chance), colour = "grey45", shape = 1, na.rm = TRUE)
    )
  }
}

chance_note <- function(x) {
  if (inherits(x, "repcompare_baseline")) {
    paste("Grey: chance, with two standard deviations, over", format_shuffles(x))
  }
}

# ggplot2 complains of a panel in which no line has two points.
profile_lines <- function(points) {
  defined <- stats::ave(points$estimate, points$metric, points$line, FUN = \(y) sum(is.finite(y)))
  ggplot2::geom_line(data = points[defined > 1, ], linewidth = 0.4, na.rm = TRUE)
}

series_scales <- function(series, title) {
  is_silent <- identical(levels(series), "")
  guide <- if (is_silent) "none" else ggplot2::guide_legend(keyheight = 0.8)
  list(
    scale_groups(series, name = title, guide = guide),
    scale_group_shapes(series, name = title, guide = guide)
  )
}

profile_axes <- function(layout, shown, joined) {
  count <- length(layout$labels)
  labels <- layout$labels
  columns <- ggplot2::wrap_dims(nlevels(shown$panel))[2]
  is_crowded <- joined && max(nchar(labels)) * count * columns > 60
  has_legend <- !identical(levels(layout$places$series), "")
  breaks <- seq(1, count, if (is_crowded) label_step(labels, columns, has_legend) else 1)
  guide <- ggplot2::guide_axis(check.overlap = TRUE, angle = if (is_crowded) 90)
  pairs <- if (joined) ggplot2::scale_x_continuous else ggplot2::scale_y_reverse
  list(
    pairs(
      layout$title,
      breaks = breaks, labels = labels[breaks], expand = c(0, 0.5), guide = guide
    ),
    value_axis(if (joined) "y" else "x", shown$kind$value, shown$quantity %||% "Distance")
  )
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

profile_scales <- function(shown, joined) {
  if (!is.null(shown$quantity)) "fixed" else if (joined) "free_y" else "free_x"
}

# aes(), with the two axes swapped if `turn`.
turned_aes <- function(turn, ...) {
  mapping <- rlang::enquos(...)
  on_axis <- turn & grepl("^[xy]", names(mapping))
  substr(names(mapping)[on_axis], 1, 1) <- chartr("xy", "yx", names(mapping)[on_axis])
  ggplot2::aes(!!!mapping)
}

difference_plot <- function(shown) {
  points <- as.data.frame(shown$table)
  points$metric <- shown$panel
  points$difference <- in_given_order(paste0(
    wrap_text(points$first, 60), "\nminus ", wrap_text(points$second, 54)
  ))
  ggplot2::ggplot(points, ggplot2::aes(.data$estimate, .data$metric)) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey55", linetype = "dashed", linewidth = 0.3) +
    interval_bars(ggplot2::aes(xmin = .data$lower, xmax = .data$upper)) +
    ggplot2::geom_point(colour = group_palette(1), size = 1.8, na.rm = TRUE) +
    ggplot2::scale_y_discrete(NULL, limits = rev(levels(shown$panel)), labels = rev(shown$titles)) +
    ggplot2::facet_wrap(ggplot2::vars(.data$difference), ncol = 1) +
    ggplot2::labs(
      x = "Difference (below zero, the first pair is nearer)",
      caption = table_caption(shown$table, profile_bars(shown$table)$note)
    ) +
    theme_repcompare()
}
