#' Heat maps of distances
#'
#' Draws a table of distances as in Figures 3A and 4B of Schütt (2024), with one panel per metric.
#'
#' Kernels keep your order, grouped by the network named before the first `/` of their names.
#' Undefined and missing pairs are grey. Metrics have different ranges, so where there are several,
#' colour shows each value as a share of the largest in its panel. Names that would overlap are left
#' out; a larger figure shows more of them.
#'
#' @param x A table of [distances].
#' @param metrics The metrics to draw. The default is all in `x`.
#' @param ... Must be empty.
#' @return A ggplot. Its `$data` has a row for each cell, with the columns `from` (the cell's row),
#'   `to` (its column), `metric` and `estimate`.
#' @family plots
#' @examples
#' distances <- compare_kernels(example_kernels()[2:15], method = "exact")
#' plot(distances, "tvd")
#' plot(distances, c("tvd", "cka_distance"))
#' @export
plot.repcompare_distances <- function(x, metrics = NULL, ...) {
  check_dots(...)
  heat_map(plotted_distances(x), metrics)
}

heat_map <- function(x, metrics) {
  metrics <- chosen_metrics(x, metrics)
  cells <- heat_map_cells(x, metrics)
  rows <- axis_layout(levels(cells$from))
  columns <- axis_layout(levels(cells$to))
  panels <- grDevices::n2mfrow(length(metrics))
  # How many cells the figure is wide or high.
  span <- max(nrow(columns) * panels[1], nrow(rows) * panels[2])
  largest <- vapply(split(cells$estimate, cells$metric), max, 1, 0, na.rm = TRUE)
  several <- length(metrics) > 1
  unit <- if (several) ifelse(largest > 0, largest, 1) else 1
  shade <- ggplot2::aes(fill = .data$estimate / unit[.data$metric])

  plot <- ggplot2::ggplot(cells) +
    ggplot2::aes(columns$position[.data$to], -rows$position[.data$from]) +
    ggplot2::geom_tile(mapping = shade, width = tile_overlap(), height = tile_overlap()) +
    distance_fill(if (several) "Share of the largest" else metric_label(metrics)) +
    layer_axis(ggplot2::scale_x_continuous, columns) +
    layer_axis(ggplot2::scale_y_continuous, rows, direction = -1) +
    ggplot2::labs(caption = attr(x, "caption")) +
    theme_heat_map(span, square = !has_against(x))
  if (several) {
    titles <- sprintf("%s\nlargest: %.3g", metric_label(metrics), largest)
    plot <- plot + facet_metrics(metrics, titles, ncol = panels[1])
  }
  if (span <= 12) plot <- plot + cell_values(largest)
  plot
}

heat_map_cells <- function(x, metrics) {
  cells <- do.call(rbind, lapply(metrics, function(metric) {
    values <- as.matrix(x, metric)
    data.frame(
      from = rownames(values)[row(values)], to = colnames(values)[col(values)],
      metric = metric, estimate = as.vector(values)
    )
  }))
  in_order <- function(names, known) {
    factor(names, grouped_by_network(c(intersect(known, names), names)))
  }
  cells$from <- in_order(cells$from, attr(x, "kernels"))
  cells$to <- in_order(cells$to, attr(x, "against") %||% levels(cells$from))
  cells$metric <- in_given_order(cells$metric)
  cells
}

# Where each name goes, with a gap between networks. A network with room for it gets a heading, and
# the layers of the others keep their full names.
axis_layout <- function(names) {
  network <- in_given_order(network_of(names))
  layers <- tabulate(network)[network]
  headed <- network != "" & layers > 1 & layers >= length(names) / 8
  gap <- min(length(names) / 80, 0.5) * (nlevels(network) < length(names))
  data.frame(
    position = seq_along(names) + gap * (as.integer(network) - 1),
    label = ifelse(headed, layer_of(names), names),
    heading = ifelse(headed, as.character(network), NA)
  )
}

layer_axis <- function(scale, layout, direction = 1) {
  position <- direction * layout$position
  centres <- vapply(split(position, layout$heading), mean, 1)
  headings <- if (length(centres) > 0) {
    ggplot2::dup_axis(breaks = unname(centres), labels = names(centres))
  }
  guide <- ggplot2::guide_axis(check.overlap = TRUE)
  scale(
    NULL, breaks = position, labels = layout$label, expand = c(0, 0), guide = guide,
    sec.axis = headings %||% ggplot2::waiver()
  )
}

theme_heat_map <- function(span, square) {
  size <- min(max(320 / span, 5), 9)
  heading <- min(size + 1.5, 9)
  theme_repcompare() + ggplot2::theme(
    aspect.ratio = if (square) 1,
    panel.border = ggplot2::element_blank(),
    panel.grid.major = ggplot2::element_blank(),
    axis.ticks = ggplot2::element_blank(),
    axis.ticks.length = ggplot2::unit(1.5, "pt"),
    axis.text.x.bottom = ggplot2::element_text(size = size, angle = 90, hjust = 1, vjust = 0.5),
    axis.text.y.left = ggplot2::element_text(size = size),
    axis.text.x.top = ggplot2::element_text(size = heading, colour = "black"),
    axis.text.y.right = ggplot2::element_text(
      size = heading, colour = "black", angle = -90, hjust = 0.5
    )
  )
}

# Dark cells get white figures.
cell_values <- function(largest) {
  ggplot2::geom_text(
    ggplot2::aes(
      label = sprintf("%.2g", .data$estimate),
      colour = I(ifelse(.data$estimate < 0.55 * largest[.data$metric], "white", "black"))
    ),
    data = function(cells) cells[!is.na(cells$estimate), ], size = 2.8
  )
}
