#' The gradient of a distance
#'
#' Differentiates the total variation or Jensen-Shannon distance with respect to both kernels, or
#' both feature matrices, so that a representation can be fitted or trained to resemble another.
#'
#' `method = "exact"` differentiates the integrals. The two samplers differentiate their estimate
#' with the draws held fixed, which for `"paper"` is the reparameterised gradient of Schütt (2024).
#' An optimiser with a line search, such as [optim()], needs `"exact"`.
#'
#' Like an absolute value, TVD and JSD have a kink at zero. The gradient is given as zero there, and
#' `"js_divergence"`, which has no kink, is the easiest to minimise. Near 1 all three flatten out;
#' more `noise` restores the slope.
#'
#' Where stimuli outnumber the features of both inputs together, `input = "features"` forms no
#' kernel of all stimuli, so their number is not limited.
#'
#' @param x,y Two kernels, or with `input = "features"` two matrices or arrays with stimuli along
#'   their first dimension.
#' @param metric `"tvd"`, `"jsd"` or `"js_divergence"`.
#' @param input What `x` and `y` are: `"kernels"` or `"features"`.
#' @inheritParams compare_kernels
#' @return A list:
#' * `estimate`, `se`: the distance and its Monte Carlo standard error, as [compare_kernels()] gives
#'   them for the same seed.
#' * `x`, `y`: the gradients, each with the shape and the order of stimuli of its input. If `g` is
#'   the result, `sum(g$x * change)` is the derivative along a `change` of `x`, which for a kernel
#'   must be symmetric.
#' @inherit metrics references
#' @examples
#' target <- matrix(rnorm(40), 20)
#' start <- matrix(rnorm(40), 20)
#' to_target <- function(values) {
#'   distance_gradient(matrix(values, 20), target, "js_divergence",
#'     method = "exact", input = "features"
#'   )
#' }
#' fit <- optim(start, \(x) to_target(x)$estimate, \(x) to_target(x)$x, method = "L-BFGS-B")
#' c(before = to_target(start)$estimate, after = fit$value)
#' @export
distance_gradient <- function(x, y, metric = "tvd", noise = noise_weight, method = "monte_carlo",
                              draws = 10000, center = NULL, readouts = 1, threads = NULL,
                              input = "kernels", ...) {
  check_dots(...)
  metric <- check_choice(as_text(metric), c("tvd", "jsd", "js_divergence"), "metric")
  check_choice(input, c("kernels", "features"))
  settings <- comparison_settings(noise, method, draws, center, readouts, threads)
  if (input == "kernels") Map(refuse_features, list(x, y), c("x", "y"))
  differentiate <- if (input == "kernels") kernel_gradients else feature_gradients
  differentiate(list(x = x, y = y), metric, settings)
}

refuse_features <- function(value, arg) {
  if (is.array(value) && !identical(dim(value), rep(nrow(value), 2))) {
    fail("shape", c(
      "{.arg {arg}} is {format_shape(value)}, not stimuli x stimuli.",
      i = "For features, set {.code input = \"features\"}, or use {.fn linear_kernel} first."
    ))
  }
}

kernel_gradients <- function(inputs, metric, settings) {
  kernels <- as_kernel_list(inputs)
  comparison <- prepare_comparison(kernels, NULL, find_metrics(metric), settings)
  settings <- comparison$settings
  samples <- make_samples(comparison)
  distance <- new_distances(comparison, evaluate(comparison, samples))

  noise <- samples[[1]]$noise
  covariances <- lapply(comparison$kernels, predictive_covariance, noise, settings$center)
  slopes <- function(contrasts) contrast_slopes(contrasts, metric, settings, samples[[1]]$seed)
  gradients <- covariance_gradients(covariances[[1]], covariances[[2]], slopes, settings$threads)
  gradients <- Map(through_covariance, gradients, comparison$kernels, noise, settings$center)

  orders <- match_stimuli(lapply(kernels, kernel_labels), vapply(kernels, nrow, 1))$orders
  gradients <- Map(lay_out_like_kernel, gradients, orders, kernels, lapply(inputs, colnames))
  c(as.list(distance)[c("estimate", "se")], gradients)
}

# `slopes` takes the pair's contrasts and gives the distance's derivatives with respect to them.
covariance_gradients <- function(first, second, slopes, threads) {
  if (max(abs(second - first)) <= entry_rounding(first)) {
    return(list(x = 0 * first, y = 0 * first))
  }
  parts <- contrast_directions(first, second, threads)
  contrasts <- parts$contrasts
  directions <- parts$directions
  rates <- slopes(contrasts)
  list(
    x = weighted_outer_sum(directions, -rates * (1 + contrasts), threads),
    y = weighted_outer_sum(directions, rates * (1 - contrasts), threads)
  )
}

contrast_slopes <- function(contrasts, metric, settings, seed) {
  entry <- find_metrics(metric)[[1]]
  slopes <- spectrum_slopes(contrasts, entry$quantity, settings, seed) *
    entry$slope(spectrum_distance(contrasts, entry$quantity, settings, seed)$estimate)
  average_over_ties(slopes, contrasts)
}

# Equal contrasts have arbitrary directions. Their true slopes are equal, so sampled ones must be
# made so, or the gradient would depend on that choice.
average_over_ties <- function(slopes, contrasts) {
  sorting <- order(contrasts)
  tie <- cumsum(c(TRUE, diff(contrasts[sorting]) > 1e-10 * max(abs(contrasts))))
  replace(slopes, sorting, (rowsum(slopes[sorting], tie) / tabulate(tie))[tie])
}

# Undoes the matching of stimuli between kernels, and of columns to rows within one.
lay_out_like_kernel <- function(gradient, order, kernel, columns) {
  if (!is.null(order)) gradient[order, order] <- gradient
  dimnames(gradient) <- dimnames(kernel)
  if (identical(columns, colnames(kernel))) gradient else gradient[, columns, drop = FALSE]
}
