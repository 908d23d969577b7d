# Results over voxels, drawn as slices of their volume.

plot_slices <- function(data, space, entry, settings, alpha, slices) {
  plane <- slice_plane(voxel_places(data$site), space)
  data[c("across", "up", "depth")] <- as.data.frame(plane$positions)
  gains <- advantage(data$estimate, entry)
  data <- data[data$depth %in% chosen_slices(data$depth, gains, slices) & !is.na(gains), ]
  if (nrow(data) == 0) fail("argument", "These slices have no scores.")
  data$slice <- factor(round(data$depth, 2))
  levels(data$slice) <- paste(plane$axes[3], "=", levels(data$slice))
  reach <- max(abs(gains), na.rm = TRUE)
  colours <- grDevices::hcl.colors(11, "RdBu", rev = is_contrast(entry))
  new_plot(data, .data$across, .data$up) +
    tiles(ggplot2::aes(fill = .data$estimate), plane$sides) +
    outline(data[which(data$p_cluster < alpha), ], plane$sides, "grey55") +
    outline(data[which(data$p_adjusted < alpha), ], plane$sides, "black") +
    ggplot2::scale_fill_gradientn(
      name = wrap_text(entry$label, 16), colours = colours, limits = entry$chance + c(-reach, reach)
    ) +
    ggplot2::facet_grid(ggplot2::vars(.data$model), ggplot2::vars(.data$slice)) +
    ggplot2::coord_fixed() +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(x = paste(plane$axes[1], "(mm)"), y = paste(plane$axes[2], "(mm)")) +
    caption("Red: better than chance.", marks_caption(
      settings, alpha, "Outlines: voxels", "Grey and black outlines: clusters and voxels"
    )) +
    ggplot2::theme(
      panel.background = ggplot2::element_rect(fill = "grey85"),
      panel.grid.major = ggplot2::element_blank()
    )
}

# The voxels' `positions` across, up and through the slices, with the voxels' `sides` and the names
# of the nearest `axes` of space. Slices are axial, unless the voxels fill just one of another kind.
slice_plane <- function(places, space) {
  nearest <- apply(abs(space$affine[1:3, 1:3]), 2, which.max)
  is_flat <- apply(places, 2, function(along) all(along == along[1]))
  steps <- voxel_sides(space) * sign(space$affine[cbind(nearest, 1:3)])
  middle <- colMeans(places)
  positions <- t((t(places) - middle) * steps + apply_affine(space$affine, t(middle))[nearest])
  order <- order(is_flat, nearest)
  list(
    positions = positions[, order, drop = FALSE], sides = abs(steps[order]),
    axes = c("x", "y", "z")[nearest[order]]
  )
}

# The `depths` nearest to those `wanted`, or else five that are evenly spaced and include the peak.
chosen_slices <- function(depths, gains, wanted) {
  if (is.null(wanted)) {
    wanted <- stats::quantile(range(depths), 1:5 / 6)
    peak <- depths[which.max(gains)]
    wanted[which.min(abs(wanted - peak))] <- peak
  } else if (length(wanted) == 0 || !is.numeric(wanted) || !all(is.finite(wanted))) {
    refuse_argument(wanted, "positions in millimetres", "slices")
  }
  vapply(wanted, function(depth) depths[which.min(abs(depths - depth))], 1)
}

# The edges that only one of the voxels in `rows` has.
outline <- function(rows, sides, colour) {
  if (nrow(rows) == 0) {
    return(NULL)
  }
  towards <- data.frame(right = c(-1, 1, 0, 0), above = c(0, 0, -1, 1))
  edges <- merge(rows[c("model", "slice", "across", "up")], towards)
  half <- sides / 2
  edges$x <- edges$across + edges$right * half[1]
  edges$y <- edges$up + edges$above * half[2]
  # Two neighbours agree on the middle of their edge only once it is counted in half sides.
  steps <- function(at, step) round((at - at[1]) / step)
  keys <- paste(edges$model, edges$slice, steps(edges$x, half[1]), steps(edges$y, half[2]))
  ggplot2::geom_segment(
    ggplot2::aes(
      .data$x - .data$above * half[1], .data$y - .data$right * half[2],
      xend = .data$x + .data$above * half[1], yend = .data$y + .data$right * half[2]
    ),
    edges[!keys %in% keys[duplicated(keys)], ],
    colour = colour, linewidth = 0.4, lineend = "square"
  )
}
