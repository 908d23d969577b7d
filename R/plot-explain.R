#' Plots of what a distance is made of
#'
#' For [describe_kernels()], `plot()` draws each kernel's spectrum on logarithmic axes, beside its
#' mean. For [explain_distance()] it draws the share of the leading directions, and the stimuli at
#' both ends of the first.
#'
#' @param x A result of [describe_kernels()] or [explain_distance()].
#' @param direction The direction whose stimuli to show.
#' @param ends The number of stimuli to show at each end.
#' @param ... Must be empty.
#' @return A ggplot. The `$data` of a description's has the columns `kernel`, `component` and
#'   `share`. That of an explanation's has a row for each bar: its `panel`, `label` and `value`.
#' @family plots
#' @examples
#' kernels <- example_kernels()
#' plot(describe_kernels(kernels[2:15]))
#' plot(explain_distance(kernels[["resnet18/avgpool"]], kernels[["resnet18/fc"]], center = TRUE))
#' @export
plot.repcompare_description <- function(x, ...) {
  check_dots(...)
  points <- spectrum_points(x)
  kernels <- in_given_order(as.character(x$kernel))
  # On the same scale as the components, the mean can exceed all of them together.
  means <- data.frame(kernel = kernels, component = 0.4, share = x$mean_share / (1 - x$mean_share))
  means <- means[which(means$share > 1e-4 & means$kernel %in% points$kernel), ]
  breaks <- 10^(0:log10(max(points$component)))
  few <- nlevels(kernels) <= 7

  new_plot(points, .data$component, .data$share, group = .data$kernel) +
    ggplot2::aes(colour = if (few) .data$kernel else depth(.data$kernel)) +
    joining_lines() +
    estimate_points(data = rbind(means, points[points$component == 1, ])) +
    (if (few) scale_groups(kernels) else by_depth(kernels)) +
    ggplot2::scale_x_log10("Component", c(0.4, breaks), labels = c("mean", format_count(breaks))) +
    ggplot2::scale_y_log10("Share of the variance about the mean", labels = \(y) sprintf("%g", y)) +
    caption(description_notes(x))
}

spectrum_points <- function(x) {
  spectra <- attr(x, "spectra")[unique(as.character(x$kernel))]
  spectra <- lapply(spectra, function(shares) shares[which(shares > 1e-7)])
  if (length(lost_columns(x)) > 0 || sum(lengths(spectra)) == 0) {
    fail("argument", "{.arg x} has no spectra to draw.")
  }
  data.frame(
    kernel = factor(rep(names(spectra), lengths(spectra)), unique(as.character(x$kernel))),
    component = sequence(lengths(spectra)), share = unlist(spectra, use.names = FALSE)
  )
}

# Each kernel's place among those of its network, from 0 to 1.
depth <- function(kernels) {
  place <- function(layers) (seq_along(layers) - 1) / max(length(layers) - 1, 1)
  stats::ave(seq_len(nlevels(kernels)), network_of(levels(kernels)), FUN = place)[kernels]
}

by_depth <- function(kernels) {
  list(
    ggplot2::scale_colour_viridis_c("Layer", end = 0.9, breaks = 0:1, labels = c("first", "last")),
    if (nlevels(network_group(kernels)) > 1) {
      ggplot2::facet_wrap(ggplot2::vars(network_group(levels(kernels))[.data$kernel]))
    }
  )
}

#' @rdname plot.repcompare_description
#' @export
plot.repcompare_explanation <- function(x, direction = 1, ends = 5, ...) {
  check_dots(...)
  if (!differs(x)) fail("undefined", "The predictions are the same, so there is nothing to draw.")
  check_count(direction, max = nrow(x$directions))
  check_count(ends)
  bars <- explanation_bars(x, direction, ends)
  ladder <- paste("TVD", toString(sprintf("%s %.3f", x$parts$part, x$parts$tvd)))

  new_plot(bars, .data$value, .data$row, fill = .data$wider) +
    ggplot2::geom_col(orientation = "y", width = 0.75) +
    ggplot2::facet_wrap("panel", ncol = 1, scales = "free") +
    ggplot2::scale_y_discrete(NULL, labels = function(rows) bars$label[match(rows, bars$row)]) +
    scale_groups(factor(c("x", "y")), "Varies more in") +
    ggplot2::labs(x = NULL) +
    caption(format_settings(x, "tvd"), ladder) +
    ggplot2::theme(legend.position = "bottom", panel.grid.major.y = ggplot2::element_blank())
}

explanation_bars <- function(x, direction, ends) {
  leading <- leading_directions(x, 8)
  stimuli <- c(end_positions(x, direction, ends), rev(end_positions(x, direction, -ends)))
  ratios <- x$directions$variance_ratio
  titles <- c(
    "Share of the Bhattacharyya distance",
    paste0("Pattern of direction ", direction, mean_note(x, direction))
  )
  bars <- data.frame(
    panel = rep(in_given_order(titles), c(length(leading), length(stimuli))),
    label = c(
      sprintf("Direction %d (%.3g times the variance)", leading, pmax(ratios, 1 / ratios)[leading]),
      short_labels(x$stimuli$stimulus[stimuli], 60)
    ),
    value = unname(c(x$directions$share[leading], x$patterns[stimuli, direction])),
    wider = ifelse(ratios[c(leading, rep(direction, length(stimuli)))] > 1, "y", "x")
  )
  bars$row <- factor(rev(seq_len(nrow(bars))))
  bars
}
