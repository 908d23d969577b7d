# What all plots share: their look, their colours and their panels.

# Every plot starts here. `...` goes to aes().
new_plot <- function(data, ...) {
  ggplot2::ggplot(data, ggplot2::aes(...)) +
    ggplot2::theme_bw(base_size = 10) +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      panel.grid.major = ggplot2::element_line(colour = "grey93", linewidth = 0.3),
      panel.border = ggplot2::element_rect(colour = "grey60", fill = NA),
      panel.spacing.x = ggplot2::unit(12, "pt"),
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

estimate_colour <- group_palette(1)
ceiling_colour <- group_palette(3)[3]
chance_colour <- "grey45"

# Colours and shapes for the levels of the factor `groups`. Shapes repeat what colours say, for
# print in grey and for many groups.
scale_groups <- function(groups, title = NULL, labels = shorten, legend = TRUE) {
  scale <- function(aesthetics, values) {
    ggplot2::scale_discrete_manual(aesthetics,
      values = rep_len(values, nlevels(groups)), name = title, limits = levels(groups),
      labels = labels, guide = if (legend) ggplot2::guide_legend(keyheight = 0.8) else "none"
    )
  }
  list(
    scale(c("colour", "fill"), group_palette(nlevels(groups))),
    scale("shape", c(16, 17, 15, 18, 1, 2, 0, 5, 6, 4, 3, 8))
  )
}

# `...` goes to guide_axis().
model_axis <- function(models, labels = models, title = NULL, ...) {
  guide <- ggplot2::guide_axis(angle = 45, ...)
  ggplot2::scale_x_discrete(title, limits = models, labels = shorten(labels), guide = guide)
}

# A panel for each level of a factor in `data`, under its `titles`. `...` goes to facet_wrap().
facet_titled <- function(data, column, titles, ...) {
  names(titles) <- levels(data[[column]])
  ggplot2::facet_wrap(column, labeller = ggplot2::as_labeller(titles), ...)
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
caption <- function(...) {
  ggplot2::labs(caption = if (length(c(...)) > 0) paste(wrap_text(c(...), 80), collapse = "\n"))
}

# Tiles that only touch can both miss the pixel between them, which leaves a white line.
tile_overlap <- 1.01

tiles <- function(mapping, sides = c(1, 1)) {
  ggplot2::geom_tile(mapping, width = sides[1] * tile_overlap, height = sides[2] * tile_overlap)
}
