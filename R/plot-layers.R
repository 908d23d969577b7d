# The marks that plots share, so that each looks the same wherever it means the same. `...` goes to
# the geom.

# For what values are read against, such as chance, zero or the diagonal.
dashed <- function(geom, ..., colour = chance_colour) {
  geom(..., colour = colour, linetype = "dashed", linewidth = 0.4)
}

# Points on bars. The limits are mapped to `ymin` and `ymax`, or to `xmin` and `xmax`.
estimate_layers <- function(...) list(interval_bars(...), estimate_points(...))

estimate_points <- function(...) ggplot2::geom_point(..., size = 1.8, na.rm = TRUE)

interval_bars <- function(..., linewidth = 0.4) {
  ggplot2::geom_linerange(..., linewidth = linewidth, na.rm = TRUE, show.legend = FALSE)
}

# A line through each group that has two points or more. ggplot2 would complain of the others.
joining_lines <- function(...) {
  without_lone_points <- function(data, params, layout) {
    is_drawn <- is.finite(data$x) & is.finite(data$y)
    data[stats::ave(is_drawn, data$PANEL, data$group, FUN = sum) > 1, ]
  }
  stat <- ggplot2::ggproto(NULL, ggplot2::StatIdentity, compute_layer = without_lone_points)
  ggplot2::geom_line(..., stat = stat, linewidth = 0.4, na.rm = TRUE)
}

subject_points <- function(...) {
  ggplot2::geom_point(..., colour = "grey25", size = 0.7, alpha = 0.6, na.rm = TRUE)
}

# Across the panel, between the columns `lower` and `upper` of `limits`.
ceiling_band <- function(limits) {
  ggplot2::geom_rect(
    ggplot2::aes(xmin = -Inf, xmax = Inf, ymin = .data$lower, ymax = .data$upper), limits,
    fill = ceiling_colour, alpha = 0.15, inherit.aes = FALSE, na.rm = TRUE
  )
}

# Points that get smaller and fainter as a panel fills with `count` of them.
pair_points <- function(count, ...) {
  crowded <- count > 50
  ggplot2::geom_point(
    size = if (crowded) 0.9 else 1.8, alpha = if (crowded) 0.5 else 0.9, na.rm = TRUE, ...
  )
}

# The `points` of pairs in a panel for each metric, with axes from zero and a solid legend.
pair_clouds <- function(points, titles, scales = "free", ...) {
  solid <- ggplot2::guide_legend(override.aes = list(size = 2, alpha = 1))
  list(
    pair_points(max(tabulate(points$metric)), ...), ggplot2::expand_limits(x = 0, y = 0),
    facet_titled(points, "metric", titles, scales = scales), ggplot2::guides(colour = solid)
  )
}
