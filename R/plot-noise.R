#' How a distance depends on stimuli and noise
#'
#' Computes a distance over a grid of numbers of stimuli and levels of noise, with a panel for each
#' of up to 16 pairs, as in Figure 2 of Schütt (2024). The line follows the rule in `noise`. A good
#' rule runs along a band of even colour, where distances depend little on the number of stimuli.
#'
#' A size of `n` takes the first `n` stimuli, so shuffle yours if they are sorted. The left axis is
#' the variance of the noise for a signal of variance 1, and the right axis is the noise's share.
#'
#' @inheritParams compare_kernels
#' @param sizes The numbers of stimuli. The default is up to 12 steps from 2 to all, or to 1,000.
#' @param shares The noise's shares of the variance, above 0 and below 1. The default is 13 steps
#'   from about 0.01 to 0.99.
#' @param metric One of the [metrics].
#' @param noise The rule to draw: a function of the number of stimuli, or a constant share.
#' @return A ggplot. Its `$data` has a row for each pair and cell, with the columns `from`, `to`,
#'   `size`, `noise` (the share), `estimate` and its Monte Carlo standard error `se`.
#' @family plots
#' @examples
#' layers <- example_kernels()[c("resnet18/layer1.0", "resnet18/layer2.0")]
#' plot_noise(layers, method = "exact")
#' @export
plot_noise <- function(kernels, against = NULL, sizes = NULL, shares = NULL, metric = "tvd",
                       noise = noise_weight, method = "monte_carlo", draws = 10000, center = NULL,
                       readouts = 1, threads = NULL, pairs = "all", ...) {
  check_dots(...)
  settings <- comparison_settings(noise, method, draws, readouts, threads, center = center)
  shares <- grid_shares(shares)
  # The kernels must stand the grid's least noise; the rule is only drawn.
  settings$noise <- shares[1]
  largest <- if (is.null(sizes)) 1000 else max(check_counts(sizes, min = 2))
  comparison <- prepare_comparison(kernels, against, find_metric(metric), settings, pairs, largest)
  check_panel_count(length(comparison$pairs$from))
  sizes <- grid_sizes(sizes, comparison$size)
  across <- cell_edges(sizes)
  up <- cell_edges(noise_variance(shares))
  rule <- noise_rule(noise, sizes)
  cells <- noise_grid(comparison, sizes, shares)

  new_plot(cells) +
    ggplot2::geom_rect(ggplot2::aes(
      xmin = across$low[match(.data$size, sizes)], xmax = across$high[match(.data$size, sizes)],
      ymin = up$low[match(.data$noise, shares)], ymax = up$high[match(.data$noise, shares)],
      fill = .data$estimate
    )) +
    rule_line(rule) +
    ggplot2::facet_wrap(ggplot2::vars(in_given_order(paste0(.data$from, " and\n", .data$to)))) +
    distance_fill(comparison$entries[[1]]$label) +
    noise_axes() +
    ggplot2::coord_cartesian(xlim = range(across), ylim = range(up), expand = FALSE) +
    caption("The line is the noise rule")
}

noise_variance <- function(share) share / (1 - share)

grid_shares <- function(shares) {
  shares <- shares %||% stats::plogis(log(10) * seq(-2, 2, length.out = 13))
  if (!is.numeric(shares) || length(shares) == 0 || !isTRUE(all(shares > 0 & shares < 1))) {
    refuse_argument(shares, "numbers above 0 and below 1", "shares")
  }
  sort(unique(shares))
}

grid_sizes <- function(sizes, stimuli) {
  if (stimuli < 2) fail("shape", "The kernels have one stimulus, and this plot needs two or more.")
  sizes <- sizes %||% round(exp(seq(log(2), log(min(stimuli, 1000)), length.out = 12)))
  check_counts(sizes, min = 2, max = stimuli)
  sort(unique(as.integer(sizes)))
}

check_panel_count <- function(pairs) {
  if (pairs > 16) {
    fail("argument", c(
      "The kernels make {pairs} pairs, and there is room for 16 panels.",
      i = "Choose a few {.arg kernels}, and perhaps one to set them {.arg against}."
    ))
  }
}

noise_grid <- function(comparison, sizes, shares) {
  samples <- lapply(shares, function(share) {
    make_samples(with_settings(comparison, noise = share), lapply(sizes, seq_len))
  })
  values <- evaluate(comparison, unlist(samples, recursive = FALSE))
  pairs <- pair_columns(comparison$pairs, names(comparison$entries))
  grid <- expand.grid(pair = seq_along(pairs$from), size = sizes, noise = shares)
  columns <- lapply(pairs, `[`, grid$pair)
  warn_undefined(columns, is.na(values$estimate))
  data.frame(columns[c("from", "to")], grid[c("size", "noise")], lapply(values, as.vector))
}

# Cells reach just past halfway between neighbouring values on a logarithmic axis.
cell_edges <- function(values) {
  logs <- log(values)
  steps <- if (length(logs) > 1) diff(logs) else 1
  reach <- tile_overlap * c(steps[1], steps, steps[length(steps)]) / 2
  cells <- seq_along(logs)
  list(low = exp(logs - reach[cells]), high = exp(logs + reach[cells + 1]))
}

# Shares of 0 and 1 have no place on a logarithmic axis.
noise_rule <- function(noise, sizes) {
  shares <- vapply(sizes, noise_share, 1, noise = noise)
  data.frame(size = sizes, variance = noise_variance(shares))[shares > 0 & shares < 1, ]
}

# A white edge keeps the line visible on every colour.
rule_line <- function(rule) {
  mapping <- ggplot2::aes(.data$size, .data$variance)
  if (nrow(rule) == 1) {
    return(ggplot2::geom_point(mapping, rule, shape = 21, colour = "white", fill = "#D55E00"))
  }
  list(
    ggplot2::geom_line(mapping, rule, colour = "white", linewidth = 1.3),
    ggplot2::geom_line(mapping, rule, colour = "#D55E00", linewidth = 0.7)
  )
}

noise_axes <- function() {
  plain <- function(values) sprintf("%g", values)
  share <- ggplot2::dup_axis(
    name = "Noise share a", labels = function(variance) plain(signif(variance / (1 + variance), 3))
  )
  list(
    ggplot2::scale_x_log10("Number of stimuli", labels = plain),
    ggplot2::scale_y_log10("Noise variance", labels = plain, sec.axis = share)
  )
}
