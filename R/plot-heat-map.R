# Tables of pairs as heat maps.

heat_map <- function(shown, best, numbers) {
  x <- shown$table
  cells <- heat_map_cells(shown)
  marks <- if (best) match_marks(cells, shown) else chance_marks(cells, shown)
  cells$match <- marks$match
  sides <- name_sides(x, levels(cells$from), levels(cells$to))
  panels <- grDevices::n2mfrow(nlevels(cells$metric))
  rows <- axis_layout(levels(cells$from), sides$from, panels[2])
  columns <- axis_layout(levels(cells$to), sides$to, panels[1])
  # How many cells the figure is wide or high.
  span <- max(nrow(columns) * panels[1], nrow(rows) * panels[2])
  colours <- heat_colours(cells, shown)

  new_plot(cells, columns$position[.data$to], -rows$position[.data$from]) +
    tiles(ggplot2::aes(fill = colours$shade)) +
    colours$scale +
    (if (numbers %||% (span <= 13)) cell_values(cells, colours$shade, shown, numbers, span)) +
    marks$layers +
    layer_axis(ggplot2::scale_x_continuous, sides$to$title, columns) +
    layer_axis(ggplot2::scale_y_continuous, sides$from$title, rows, direction = -1) +
    facet_panels(shown, colours$titles, ncol = panels[1]) +
    table_caption(x, marks$note) +
    theme_heat_map(span, is_square(x), turn = max(nchar(columns$label)) * span > 50)
}

heat_map_cells <- function(shown) {
  x <- shown$table
  cells <- pair_cells(x, shown$panel)
  names <- lapply(matrix_names(x, unique(cells$from), unique(cells$to)), grouped_by_network)
  cells$from <- factor(cells$from, names[[1]])
  cells$to <- factor(cells$to, names[[2]])
  cells$metric <- in_given_order(cells$metric)
  cells
}

# Each cell's `shade`, the `scale` that colours it, and the panels' `titles`.
heat_colours <- function(cells, shown) {
  value <- cells$estimate
  if (is_power(shown$table)) {
    return(c(power_colours(value, shown), list(titles = shown$titles)))
  }
  if (!is.null(shown$quantity)) {
    return(list(shade = value, scale = distance_fill(shown$quantity), titles = shown$titles))
  }
  largest <- vapply(split(value, cells$metric), largest_finite, 1)
  list(
    shade = value / ifelse(largest == 0, 1, abs(largest))[cells$metric],
    scale = distance_fill("Share of the largest"),
    titles = sprintf("%s\nlargest: %.3g", wrap_text(shown$titles, 20), largest)
  )
}

# The value furthest from zero.
largest_finite <- function(values) {
  values <- c(0, values[is.finite(values)])
  values[which.max(abs(values))]
}

# Where each name goes, with a gap between networks. A network with room for it gets a heading, and
# the layers of the others keep their full names. `side` is from name_sides().
axis_layout <- function(names, side, panels) {
  network <- in_given_order(network_of(names))
  layers <- tabulate(network)[network]
  letters_that_fit <- 60 / sqrt(panels) * layers / length(names)
  headed <- nlevels(network) > 1 & network != "" & layers > 1 &
    nchar(as.character(network)) <= letters_that_fit
  gap <- min(length(names) / 80, 0.5) * (nlevels(network) < length(names))
  data.frame(
    position = seq_along(names) + gap * (as.integer(network) - 1),
    label = shorten(ifelse(headed, layer_of(names), side$labels)),
    heading = ifelse(headed, as.character(network), NA)
  )
}

layer_axis <- function(scale, title, layout, direction = 1) {
  position <- direction * layout$position
  centres <- vapply(split(position, layout$heading), mean, 1)
  headings <- if (length(centres) > 0) {
    ggplot2::dup_axis(name = NULL, breaks = unname(centres), labels = names(centres))
  }
  guide <- ggplot2::guide_axis(check.overlap = TRUE)
  scale(
    title, breaks = position, labels = layout$label, expand = c(0, 0), guide = guide,
    sec.axis = headings %||% ggplot2::waiver()
  )
}

theme_heat_map <- function(span, square, turn) {
  size <- min(max(320 / span, 5), 9)
  heading <- min(size + 1.5, 9)
  ggplot2::theme(
    aspect.ratio = if (square) 1,
    panel.border = ggplot2::element_blank(),
    panel.grid.major = ggplot2::element_blank(),
    axis.ticks = ggplot2::element_blank(),
    axis.ticks.length = ggplot2::unit(1.5, "pt"),
    axis.text.x.bottom = ggplot2::element_text(
      size = size, angle = if (turn) 90, hjust = if (turn) 1, vjust = 0.5
    ),
    axis.text.y.left = ggplot2::element_text(size = size),
    axis.text.x.top = ggplot2::element_text(size = heading, colour = "black"),
    axis.text.y.right = ggplot2::element_text(
      size = heading, colour = "black", angle = -90, hjust = 0.5
    )
  )
}

# Dark cells get white figures.
cell_values <- function(cells, shade, shown, numbers, span) {
  kind <- shown$kind
  cells$label <- if (kind$value == "readouts") {
    trimws(format_count(cells$estimate))
  } else if (is.null(numbers) && is.null(shown$quantity)) {
    sprintf("%.2g", cells$estimate)
  } else {
    even_decimals(cells$estimate, cells$metric)
  }
  limits <- fill_limits(shade, from = if (kind$value == "accuracy") kind$self else 0)
  cells$ink <- ifelse(shade < limits[1] + 0.55 * diff(limits), "white", "black")
  ggplot2::geom_text(
    ggplot2::aes(label = .data$label, colour = I(.data$ink)), cells[!is.na(cells$estimate), ],
    size = min(2.8, 130 / span / max(nchar(cells$label), 4))
  )
}

# Enough decimals for two digits of each panel's largest value, or three from 1 up. Up to two more
# keep a quarter of the cells from reading as zero.
even_decimals <- function(values, panels) {
  decimals <- stats::ave(abs(values), panels, FUN = function(sizes) {
    sizes <- sizes[is.finite(sizes) & sizes > 0]
    places <- -floor(log10(stats::quantile(if (length(sizes) > 0) sizes else 1, c(1, 0.25))))
    least <- max(places[1] + if (places[1] > 0) 1 else 2, 0)
    min(max(least, places[2]), least + 2)
  })
  sprintf("%.*f", as.integer(decimals), values)
}
