#' The gradient of a distance
#'
#' Differentiates a distance with respect to both kernels, or both feature matrices, so that a
#' representation can be fitted or trained to resemble another. `vignette("language")` shows the
#' same distances as a loss for PyTorch.
#'
#' `method = "exact"` differentiates the integrals. The two samplers differentiate their estimate
#' with the draws held fixed, which for `"paper"` is the reparameterised gradient of Schütt (2024).
#' An optimiser with a line search, such as [optim()], needs `"exact"`.
#'
#' Like an absolute value, TVD, JSD, the Hellinger and Wasserstein distances and the CKA angle have
#' a kink at zero. The gradient is given as zero there, and the other metrics, which have no kink,
#' are easier to minimise. Near 1 the bounded distances between predictions flatten out; more
#' `noise` restores the slope.
#'
#' Where stimuli outnumber the features of both inputs together, `input = "features"` forms no
#' kernel of all stimuli, so their number is not limited.
#'
#' @param x,y Two kernels, or with `input = "features"` two matrices or arrays with stimuli along
#'   their first dimension. An [as_representation()] is always taken as features.
#' @param metric `"tvd"`, `"jsd"`, `"js_divergence"`, `"hellinger"`, `"bhattacharyya"`,
#'   `"symmetric_kl"`, `"wasserstein"`, `"cka_distance"` or `"cka_angle"`.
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
  entries <- find_metric(metric)
  if (is.null(entries[[1]]$slope)) {
    served <- names(Filter(function(entry) !is.null(entry$slope), built_in_metrics()))
    check_choice(names(entries), served, "metric")
  }
  check_choice(input, c("kernels", "features"))
  settings <- comparison_settings(noise, method, draws, center, readouts, threads)
  inputs <- list(x = x, y = y)
  input_gradients(inputs, Map(gradient_member, inputs, names(inputs), input), entries, settings)
}

# The kernels are smaller than the number of `stimuli` where they are of coordinates in a span.
kernel_gradients <- function(kernels, entries, settings, stimuli) {
  settings$noise <- noise_share(settings$noise, stimuli)
  comparison <- prepare_comparison(kernels, NULL, entries, settings)
  comparison$size <- stimuli
  entry <- entries[[1]]
  found <- if (entry$needs == "spectrum") {
    quantity_gradients(comparison, entry$quantity)
  } else if (entry$measure == "wasserstein") {
    wasserstein_gradients(comparison)
  } else {
    chord_gradients(comparison$kernels)
  }
  values <- list(estimate = entry$transform(found$estimate))
  if (!is.null(found$se)) values$se <- entry$se(found$estimate, found$se)
  values <- as_values(stats::setNames(list(values), names(entries)), 1, 1)
  distance <- new_distances(comparison, values)
  slope <- if (is.na(found$estimate)) NA else entry$slope(found$estimate)
  c(as.list(distance)[c("estimate", "se")], lapply(found[c("x", "y")], `*`, slope))
}

# A quantity of the spectrum, its standard error and its gradients, from one decomposition.
quantity_gradients <- function(comparison, quantity) {
  settings <- comparison$settings
  seed <- sample_seeds(comparison, 1)
  readout <- list(settings$noise, settings$center, comparison$size)
  covariances <- Map(predictive_covariance, comparison$kernels, MoreArgs = readout)
  parts <- contrast_directions(covariances$x, covariances$y, settings$threads)
  contrasts <- parts$contrasts
  slopes <- average_over_ties(spectrum_slopes(contrasts, quantity, settings, seed), contrasts)
  weights <- list(x = -slopes * (1 + contrasts), y = slopes * (1 - contrasts))
  gradients <- lapply(weights, \(one) weighted_outer_sum(parts$directions, one, settings$threads))
  c(
    spectrum_distance(contrasts, quantity, settings, seed),
    Map(through_covariance, gradients, comparison$kernels, MoreArgs = readout)
  )
}

# The square has the gradient I - T in the first covariance, where T carries its distribution to the
# second's at least cost, and T's inverse takes that place in the second.
wasserstein_gradients <- function(comparison) {
  settings <- comparison$settings
  threads <- settings$threads
  readout <- list(settings$noise, settings$center, comparison$size)
  covariances <- Map(predictive_covariance, comparison$kernels, MoreArgs = readout)
  inverse <- inverse_cholesky(covariances$x, threads)
  root <- t(matrix_product(inverse, covariances$x, threads))
  between <- cross_product(root, matrix_product(covariances$y, root, threads), threads)
  axes <- symmetric_eigen(between, threads)
  distance <- c(evaluate(comparison)$estimate)
  pull <- if (distance > 1e-7) settings$readouts / (2 * distance) else 0
  gradient <- function(basis, power, kernel) {
    vectors <- matrix_product(basis, axes$vectors, threads)
    transport <- weighted_outer_sum(vectors, axes$values^power, threads)
    do.call(through_covariance, c(list(pull * (diag(nrow(kernel)) - transport), kernel), readout))
  }
  bases <- list(x = t(inverse), y = root)
  c(list(estimate = distance), Map(gradient, bases, c(0.5, -0.5), comparison$kernels))
}

# The chord between the centred kernels at unit length, on which CKA rests, and its gradients.
chord_gradients <- function(kernels) {
  scales <- lapply(kernels, function(kernel) max(abs(kernel)))
  centred <- lapply(Map(`/`, kernels, scales), double_centre)
  norms <- lapply(centred, function(kernel) sqrt(sum(kernel^2)))
  norms[unlist(norms) <= 64 * .Machine$double.eps * nrow(kernels$x)] <- NA
  units <- Map(`/`, centred, norms)
  length <- chord(units$x, units$y)
  pull <- if (isTRUE(length > 64 * .Machine$double.eps)) 1 / length else 0
  gradient <- function(own, other, norm, scale) {
    (own - other - own * length^2 / 2) * pull / norm / scale
  }
  c(list(estimate = length), Map(gradient, units, rev(units), norms, scales))
}

# Equal contrasts have arbitrary directions. Their true slopes are equal, so sampled ones must be
# made so, or the gradient would depend on that choice.
average_over_ties <- function(slopes, contrasts) {
  sorting <- order(contrasts)
  tie <- cumsum(c(TRUE, diff(contrasts[sorting]) > 1e-10 * max(abs(contrasts))))
  replace(slopes, sorting, (rowsum(slopes[sorting], tie) / tabulate(tie))[tie])
}
