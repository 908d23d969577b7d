# Labels beside points. They are placed when the plot is drawn, because only then is its size known.

# Each row of `points` has a `label`, and the earlier rows get the better places.
# `paths` has the segments `x`, `y`, `xend` and `yend` that labels should keep clear of.
point_labels <- function(points, paths) {
  draw <- function(data, panel_params, coord) {
    along <- seq(0, 1, length.out = 25)
    on_paths <- data.frame(
      x = c(paths$x + outer(paths$xend - paths$x, along)),
      y = c(paths$y + outer(paths$yend - paths$y, along))
    )
    grid::gTree(
      label = data$label, points = coord$transform(data, panel_params),
      on_paths = coord$transform(on_paths, panel_params), name = "labels",
      gp = grid::gpar(fontsize = label_size, lineheight = 0.9), cl = "repcompare_labels"
    )
  }
  ggplot2::layer(
    ggplot2::ggproto(NULL, ggplot2::GeomText, draw_panel = draw), "identity", points,
    ggplot2::aes(label = .data$label), "identity",
    show.legend = FALSE
  )
}

# All sizes here are in points.
label_size <- 7

#' @rawNamespace S3method(grid::makeContent, repcompare_labels, draw_labels)
draw_labels <- function(x) {
  width <- function(unit) grid::convertWidth(unit, "pt", valueOnly = TRUE)
  panel <- c(width(grid::unit(1, "npc")), grid::convertHeight(grid::unit(1, "npc"), "pt", TRUE))
  in_points <- function(at) complex(real = at$x * panel[1], imaginary = at$y * panel[2])
  points <- in_points(x$points)
  sizes <- width(grid::stringWidth(x$label)) + 1i * label_size * count_lines(x$label)
  centres <- place_labels(points, sizes, panel, in_points(x$on_paths))
  kept <- which(!is.na(centres))
  if (length(kept) == 0) {
    return(x)
  }
  ends <- nearest_in_box(points, centres, sizes)[kept]
  colours <- grid::gpar(col = x$points$colour[kept], lwd = 0.4)
  grid::setChildren(x, grid::gList(
    grid::segmentsGrob(Re(points[kept]), Im(points[kept]), Re(ends), Im(ends), "pt", gp = colours),
    grid::textGrob(x$label[kept], Re(centres[kept]), Im(centres[kept]),
      default.units = "pt", gp = colours
    )
  ))
}

# Places are complex numbers. Each label takes the best free place around its point, and is NA if
# there is none. It covers no point, no other label and no line that leads to one.
place_labels <- function(points, sizes, panel, on_paths) {
  ways <- expand.grid(turn = exp(2i * pi * 0:15 / 16), gap = c(4, 9, 15, 22, 30, 40))
  centres <- rep(NA_complex_, length(points))
  on_leaders <- complex()
  for (k in seq_along(points)) {
    size <- sizes[k]
    outwards <- complex(
      real = Re(size) * sign(zapsmall(Re(ways$turn))), imaginary = Im(size) * Im(ways$turn)
    )
    places <- points[k] + ways$gap * ways$turn + outwards / 2
    leaders <- points[k] + outer(nearest_in_box(points[k], places, size) - points[k], 1:8 / 8)
    placed <- which(!is.na(centres))
    crosses <- count_overlaps(c(leaders), 0, centres[placed], sizes[placed])
    is_free <- count_overlaps(places, size, points, 6 + 6i) == 0 &
      count_overlaps(places, size, centres[placed], sizes[placed] + 3 + 1i) == 0 &
      count_overlaps(places, size, on_leaders, 0) == 0 & rowSums(matrix(crosses, nrow(ways))) == 0 &
      abs(2 * Re(places) - panel[1]) < panel[1] - Re(size) &
      abs(2 * Im(places) - panel[2]) < panel[2] - Im(size)
    free <- which(is_free)
    if (length(free) > 0) {
      is_struck <- count_overlaps(places[free], size, on_paths, 2 + 2i) > 0
      best <- free[which.min(ways$gap[free] + 20 * is_struck)]
      centres[k] <- places[best]
      on_leaders <- c(on_leaders, leaders[best, ])
    }
  }
  centres
}

# For a box of `size` at each of `centres`, how many of the boxes at `others` it overlaps.
count_overlaps <- function(centres, size, others, other_sizes) {
  apart <- outer(others, centres, "-")
  reach <- (size + other_sizes) / 2
  colSums(abs(Re(apart)) < Re(reach) & abs(Im(apart)) < Im(reach))
}

nearest_in_box <- function(points, centres, sizes) {
  clamp <- function(part) pmin(pmax(part(points - centres), -part(sizes) / 2), part(sizes) / 2)
  centres + complex(real = clamp(Re), imaginary = clamp(Im))
}
