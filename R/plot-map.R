#' A map of representations
#'
#' Places representations in a plane so that their separations match their distances as closely as
#' they can, as in Figure 3B of Schütt (2024). A path leads through the layers of each network, in
#' your order. The network is the part of a name before its first `/`. Other names stand alone.
#'
#' The map is a metric multidimensional scaling. It minimises the stress
#' \eqn{\sqrt{\sum (e - d)^2 / \sum d^2}}{sqrt(sum((e - d)^2) / sum(d^2))} between distances \eqn{d}
#' and separations \eqn{e}, from up to 200 starts and without random numbers. A stress of 0 is a
#' faithful map, and one above 0.2 is a rough sketch. Undefined and missing pairs do not count.
#' Names that would overlap are left out, those of a network's first and last layers last of all.
#'
#' @param x A table of [distances], or a result of [stability()], whose means are drawn.
#'   A plain data frame with the columns of a table of distances serves too.
#' @param metric The metric to draw. The default is the first in `x`.
#' @param size For a result of [stability()], the subset size to draw. The default is the largest.
#' @param ... Must be empty.
#' @return A ggplot. Its `$data` has a row for each representation, with the columns `name`,
#'   `network`, `layer`, `x` and `y`, and the attribute `stress`.
#' @family plots
#' @examples
#' map <- plot_map(compare_kernels(example_kernels()[1:15], metrics = "jsd", method = "exact"))
#' map
#' attr(map$data, "stress")
#' @export
plot_map <- function(x, metric = NULL, size = NULL, ...) {
  check_dots(...)
  x <- plotted_distances(x, size)
  metric <- metric %||% x$metric[1]
  points <- map_points(mappable_distances(x, metric))
  on_path <- points$network != "" & points$network %in% points$network[duplicated(points$network)]
  groups <- network_group(points$name)
  legend <- if (any(on_path)) "legend" else "none"
  labels <- data.frame(points, label = ifelse(on_path, points$layer, points$name))
  inner <- on_path & duplicated(points$network) & duplicated(points$network, fromLast = TRUE)

  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$y, colour = network_group(.data$name))) +
    ggplot2::geom_path(data = points[on_path, ], linewidth = 0.4, alpha = 0.7) +
    ggplot2::geom_point(ggplot2::aes(shape = network_group(.data$name)), size = 2) +
    # Of overlapping labels, the earlier one is drawn.
    ggplot2::geom_text(
      ggplot2::aes(label = .data$label), labels[order(inner), ],
      colour = "grey15", size = 2.6, vjust = -0.9, check_overlap = TRUE
    ) +
    scale_groups(groups, name = "Network", guide = legend) +
    scale_group_shapes(groups, name = "Network", guide = legend) +
    map_frame(points) +
    ggplot2::labs(
      x = "Dimension 1", y = "Dimension 2", caption = attr(x, "caption"),
      subtitle = sprintf("%s, stress %.3f", metric_label(metric), attr(points, "stress"))
    ) +
    theme_repcompare()
}

mappable_distances <- function(x, metric) {
  if (has_against(x)) {
    fail("argument", "A map needs the distances between all pairs: leave out {.arg against}.")
  }
  distances <- pmax(as.matrix(x, metric), 0)
  distances[!is.finite(distances)] <- NA
  placed <- rowSums(!is.na(distances)) > 1
  if (!any(placed) || !all(linked_to_first(!is.na(distances[placed, placed])))) {
    fail("undefined", "Too many values of {.val {metric}} are missing to draw a single map.")
  }
  if (!all(placed)) {
    caution("undefined", "The map leaves out {.val {names(which(!placed))}}, for which
                          {.val {metric}} is undefined.")
  }
  names <- grouped_by_network(names(which(placed)))
  distances[names, names]
}

map_points <- function(distances) {
  map <- scale_to_plane(distances)
  names <- rownames(distances)
  points <- data.frame(
    name = names, network = in_given_order(network_of(names)), layer = layer_of(names),
    x = map$points[, 1], y = map$points[, 2]
  )
  structure(points, stress = map$stress)
}

# Equal scales, with room for the labels even where all points lie on a line.
map_frame <- function(points) {
  margin <- c(-0.1, 0.1) * diff(range(points$x))
  ggplot2::coord_fixed(
    xlim = range(points$x) + margin, ylim = range(points$y, 3 * margin) + margin / 3
  )
}
