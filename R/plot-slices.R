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
  ggplot2::ggplot(data, ggplot2::aes(.data$across, .data$up)) +
    ggplot2::geom_tile(
      ggplot2::aes(fill = .data$estimate),
      width = plane$sides[1] * tile_overlap(), height = plane$sides[2] * tile_overlap()
    ) +
    outline(data[which(data$p_cluster < alpha), ], plane$sides, "grey55") +
    outline(data[which(data$p_adjusted < alpha), ], plane$sides, "black") +
    ggplot2::scale_fill_gradientn(
      name = wrap_text(entry$label, 16), colours = colours, limits = entry$chance + c(-reach, reach)
    ) +
    ggplot2::facet_grid(ggplot2::vars(.data$model), ggplot2::vars(.data$slice)) +
    ggplot2::coord_fixed() +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(
      x = paste(plane$axes[1], "(mm)"), y = paste(plane$axes[2], "(mm)"),
      caption = plot_caption("Red: better than chance.", marks_caption(
        settings, alpha, "Outlines: voxels", "Grey and black outlines: clusters and voxels"
      ))
    ) +
    theme_repcompare() +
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
  corners <- rbind(c(-1, -1, 1, -1), c(-1, 1, 1, 1), c(-1, -1, -1, 1), c(1, -1, 1, 1)) / 2
  edges <- rows[rep(seq_len(nrow(rows)), each = 4), c("model", "slice", "across", "up")]
  ends <- t(t(corners[rep(1:4, nrow(rows)), ]) * sides[1:2]) + as.matrix(edges[c(3, 4, 3, 4)])
  edges[c("across", "up", "across_end", "up_end")] <- as.data.frame(ends)
  steps <- round(t(t(ends) - ends[1, 1:2]) / down_columns(sides[c(1, 2, 1, 2)], nrow(ends)))
  keys <- do.call(paste, c(edges[1:2], asplit(steps, 2)))
  ggplot2::geom_segment(
    ggplot2::aes(xend = .data$across_end, yend = .data$up_end),
    edges[!keys %in% keys[duplicated(keys)], ],
    colour = colour, linewidth = 0.4, lineend = "square"
  )
}
