central_difference <- function(f, at, change, step = 1e-5) {
  (f(at + step * change) - f(at - step * change)) / (2 * step)
}

# Both kernels' derivatives along a random change, against differences of compare_kernels().
expect_kernel_derivatives <- function(kernels, metric, ...) {
  set.seed(7)
  gradient <- distance_gradient(kernels$x, kernels$y, metric, ...)
  change <- matrix(rnorm(length(kernels$x)), nrow(kernels$x))
  change <- change + t(change)
  for (side in c("x", "y")) {
    distance <- function(kernel) {
      set.seed(7)
      compare_kernels(replace(kernels, side, list(kernel)), metrics = metric, ...)$estimate
    }
    expected <- central_difference(distance, kernels[[side]], change, 1e-6)
    testthat::expect_equal(sum(gradient[[side]] * change), expected, tolerance = 1e-5)
  }
}

least_distance <- function(kernels, stimuli, metric = "tvd", ...) {
  min(compare_kernels(kernels_on(kernels, stimuli), NULL, metric, method = "exact", ...)$estimate)
}

# The distances without each group in turn, and their jackknife standard errors.
plain_replicates <- function(kernels, groups, ...) {
  without <- function(group) {
    compare_kernels(kernels_on(kernels, groups != group), method = "exact", ...)$estimate
  }
  do.call(cbind, lapply(unique(groups), without))
}

plain_se <- function(replicates) {
  apply(replicates, 1, sd) * (ncol(replicates) - 1) / sqrt(ncol(replicates))
}
