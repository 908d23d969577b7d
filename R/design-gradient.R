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
#'   them for the same seed. The two differ for thousands of stimuli and features, where that
#'   function uses random vectors and this one still samples.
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
  served <- names(which(metric_field(built_in_metrics(), "differentiable")))
  check_choice(names(entries), served, "metric")
  check_choice(input, c("kernels", "features"))
  settings <- comparison_settings(noise, method, draws, center, readouts, threads)
  inputs <- list(x = x, y = y)
  members <- Map(gradient_member, inputs, names(inputs), input)
  comparison <- prepare_comparison(members, NULL, entries, settings)
  sample <- make_samples(comparison)[[1]]
  found <- in_core("Differentiating", settings$threads, core_gradient, comparison, sample)
  new_distances(comparison, lapply(found[1:2], array, c(1, 1, 1))) # For its warnings.
  replace(found, 3:4, Map(lay_out_like, found[3:4], comparison$orders, members, inputs))
}

# Undoes the matching of stimuli between the inputs, and of columns to rows within a kernel.
lay_out_like <- function(gradient, order, member, input) {
  if (is_representation(member)) {
    if (!is.null(order)) gradient[order, ] <- gradient
    return(array(gradient, dim(member$features), dimnames(member$features)))
  }
  if (!is.null(order)) gradient[order, order] <- gradient
  dimnames(gradient) <- dimnames(member)
  columns <- colnames(input)
  if (identical(columns, colnames(member))) gradient else gradient[, columns, drop = FALSE]
}

gradient_member <- function(value, arg, input) {
  if (input == "kernels" && is.array(value) && !identical(dim(value), rep(nrow(value), 2))) {
    fail("shape", c(
      "{.arg {arg}} is {format_shape(value)}, not stimuli x stimuli.",
      i = "For features, set {.code input = \"features\"}, or use {.fn linear_kernel} first."
    ))
  }
  member <- if (input == "kernels") as_member(value, arg) else wrap_features(value, arg)
  if (is_representation(member) && !is.null(member$steps)) {
    fail("argument", "Gradients do not pass through {.arg normalize} or {.arg standardize}: apply
                      them to {.arg {arg}} yourself.")
  }
  member
}
