#' A map of representations
#'
#' Places representations in a plane so that their separations match their distances as closely as
#' they can, as in Figure 3B of Schütt (2024). Arrows lead through the layers or checkpoints of each
#' network, in your order. The network is the part of a name before its first `/`. Other names stand
#' alone.
#'
#' The map is a metric multidimensional scaling. It minimises the stress
#' \eqn{\sqrt{\sum (e - d)^2 / \sum d^2}}{sqrt(sum((e - d)^2) / sum(d^2))} between distances \eqn{d}
#' and separations \eqn{e}, from up to 200 starts and without random numbers. A stress of 0 is a
#' faithful map, and one above 0.2 is a rough sketch. Undefined and missing pairs do not count.
#' Each name takes a free place near its point. Names that find no room are left out, and each
#' network's first and last layers get room first. A larger figure shows more.
#'
#' @param x A table of [distances], or a result of [stability()], whose means are drawn.
#'   A plain data frame with the columns of a table of distances serves too.
#' @param metric The metric to draw. The default is the first in `x`.
#' @param size For a result of [stability()], the subset size to draw. The default is the largest.
#' @param conditions A label for each run, as in [compare_conditions()]. Colour then shows the
#'   conditions, and a path leads through each run.
#' @param ... Must be empty.
#' @return A ggplot. Its `$data` has a row for each representation, with the columns `name`,
#'   `network`, `layer`, `x`, `y` and any `condition`, and the attribute `stress`.
#' @family plots
#' @examples
#' map <- plot_map(compare_kernels(example_kernels()[1:15], metrics = "jsd", method = "exact"))
#' map
#' attr(map$data, "stress")
#' @export
plot_map <- function(x, metric = NULL, size = NULL, conditions = NULL, ...) {
  check_dots(...)
  x <- plotted_distances(x, size)
  check_all_pairs(x, "A map")
  metric <- chosen_metric(x, metric)
  distances <- as.matrix(x, metric)
  runs <- if (!is.null(conditions)) find_runs(rownames(distances), conditions)
  points <- map_points(mappable_distances(distances, metric), runs)
  on_path <- points$network != "" & points$network %in% points$network[duplicated(points$network)]
  groups <- points$condition %||% network_group(points$name)
  title <- if (is.null(runs)) "Network" else "Condition"
  fit <- sprintf("%s, stress %.3f", metric_label(metric, x), attr(points, "stress"))

  new_plot(points, .data$x, .data$y, colour = groups) +
    path_layers(data.frame(points, groups)[on_path, ]) +
    estimate_points(ggplot2::aes(shape = groups)) +
    map_labels(data.frame(points, groups), on_path) +
    scale_groups(groups, title, legend = any(on_path) || !is.null(runs)) +
    map_frame(points) +
    ggplot2::labs(x = "Dimension 1", y = "Dimension 2", subtitle = fit) +
    table_caption(x[x$metric == metric, ])
}

path_steps <- function(points) {
  starts <- which(duplicated(points$network, fromLast = TRUE))
  data.frame(points[starts, ], xend = points$x[starts + 1], yend = points$y[starts + 1])
}

# An arrowhead halfway along each step shows its direction, unless the step is too short for one.
path_layers <- function(points) {
  steps <- path_steps(points)
  steps$dx <- steps$xend - steps$x
  steps$dy <- steps$yend - steps$y
  lengths <- sqrt(steps$dx^2 + steps$dy^2)
  steps <- steps[lengths > max(0, lengths) / 5, ]
  list(
    ggplot2::geom_path(ggplot2::aes(group = .data$network), points, linewidth = 0.4, alpha = 0.7),
    ggplot2::geom_segment(
      ggplot2::aes(
        .data$x + 0.5 * .data$dx, .data$y + 0.5 * .data$dy,
        xend = .data$x + 0.55 * .data$dx, yend = .data$y + 0.55 * .data$dy
      ), steps,
      arrow = ggplot2::arrow(22, ggplot2::unit(4.5, "pt")), linewidth = 0.4, show.legend = FALSE
    )
  )
}

map_labels <- function(points, on_path) {
  points$label <- shorten(ifelse(on_path, points$layer, points$name))
  inner <- on_path & duplicated(points$network) & duplicated(points$network, fromLast = TRUE)
  point_labels(points[order(inner), ], path_steps(points[on_path, ]))
}

mappable_distances <- function(distances, metric) {
  if (any(is_own(stored_metrics(NULL, metric))) && any(distances < 0, na.rm = TRUE)) {
    fail("range", "A map needs distances, but {.val {metric}} has values below zero.")
  }
  distances <- pmax(distances + t(distances), 0) / 2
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

# `runs` is from find_runs(), or NULL. With it, a path leads through each run.
map_points <- function(distances, runs) {
  map <- scale_to_plane(distances)
  names <- rownames(distances)
  points <- data.frame(
    name = names, network = in_given_order(network_of(names)), layer = layer_of(names),
    x = map$points[, 1], y = map$points[, 2]
  )
  if (!is.null(runs)) {
    runs <- runs[match(names, runs$name), ]
    points[c("network", "layer")] <- list(in_given_order(runs$run), runs$layer)
    points$condition <- runs$condition
    points <- points[order(points$network), ]
  }
  structure(points, stress = map$stress)
}

# Equal scales, with room for the labels even where all points lie on a line.
map_frame <- function(points) {
  margin <- c(-0.1, 0.1) * diff(range(points$x))
  ggplot2::coord_fixed(
    xlim = range(points$x) + margin, ylim = range(points$y, 3 * margin) + margin / 3
  )
}
