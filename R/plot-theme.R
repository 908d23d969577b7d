# What all plots share: their look, their colours and their panels.

theme_repcompare <- function() {
  ggplot2::theme_bw(base_size = 10) +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      panel.grid.major = ggplot2::element_line(colour = "grey93", linewidth = 0.3),
      panel.border = ggplot2::element_rect(colour = "grey60", fill = NA),
      axis.ticks = ggplot2::element_line(colour = "grey60", linewidth = 0.3),
      strip.background = ggplot2::element_blank(),
      strip.placement = "outside",
      legend.title = ggplot2::element_text(margin = ggplot2::margin(b = 7, r = 7)),
      plot.caption = ggplot2::element_text(colour = "grey35", hjust = 0),
      plot.caption.position = "plot"
    )
}

# Okabe and Ito's colours without their faint yellow, or viridis where those are too few.
group_palette <- function(n) {
  okabe_ito <- unname(grDevices::palette.colors(8, "Okabe-Ito"))[c(6, 7, 4, 8, 2, 3, 1)]
  if (n <= length(okabe_ito)) okabe_ito[seq_len(n)] else grDevices::hcl.colors(n + 1)[seq_len(n)]
}

# Colours for the levels of the factor `groups`. `...` goes to the scale.
scale_groups <- function(groups, ...) {
  colours <- group_palette(nlevels(groups))
  ggplot2::scale_colour_manual(values = colours, limits = levels(groups), ...)
}

# Shapes repeat what colours say, for print in grey and for many groups.
scale_group_shapes <- function(groups, ...) {
  shapes <- rep_len(c(16, 17, 15, 18, 1, 2, 0, 5, 6, 4, 3, 8), nlevels(groups))
  ggplot2::scale_shape_manual(values = shapes, limits = levels(groups), ...)
}

# One panel for each level of the column `metric`. `...` goes to facet_wrap().
facet_metrics <- function(metrics, titles = metric_label(metrics), ...) {
  labeller <- ggplot2::as_labeller(stats::setNames(titles, metrics))
  ggplot2::facet_wrap(ggplot2::vars(.data$metric), labeller = labeller, ...)
}

# Colour for distances. `...` goes to the scale.
distance_fill <- function(title, from = 0, ...) {
  limits <- function(found) fill_limits(found, from)
  ggplot2::scale_fill_viridis_c(
    name = wrap_text(title, 16), limits = limits, na.value = "grey80", ...
  )
}

fill_limits <- function(values, from) range(from, values[is.finite(values)])

wrap_text <- function(text, width) {
  vapply(strwrap(text, width, simplify = FALSE), paste, "", collapse = "\n")
}

# Each text in `...` starts a line. The lines fit a figure four and a half inches wide.
plot_caption <- function(...) {
  if (length(c(...)) > 0) paste(wrap_text(c(...), 80), collapse = "\n")
}

# Points that get smaller and fainter as a panel fills with `count` of them.
pair_points <- function(count, ...) {
  crowded <- count > 50
  ggplot2::geom_point(
    size = if (crowded) 0.9 else 1.8, alpha = if (crowded) 0.5 else 0.9, na.rm = TRUE, ...
  )
}

# A legend stays readable however faint its points are.
solid_legend <- function() {
  ggplot2::guides(colour = ggplot2::guide_legend(override.aes = list(size = 2, alpha = 1)))
}

# Tiles that only touch can both miss the pixel between them, which leaves a white line.
tile_overlap <- function() 1.01
