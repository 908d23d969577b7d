# What every kind of evidence needs of each kernel. The predictive covariance has the same axes at
# every share of noise, so one decomposition serves them all.

# The axes' `vectors`, and the variance `values` that a readout without noise has along each.
principal_axes <- function(kernel, center, threads) {
  symmetric_eigen(predictive_covariance(kernel, 0, center), threads)
}

squares_along <- function(vectors, responses, threads) cross_product(vectors, responses, threads)^2

# Axes x shares: each axis's variance moves from its `signal` to 1 as noise takes over.
variances_along <- function(signal, noise) signal + outer(1 - signal, noise)

map_kernels <- function(kernels, weigh) {
  lapply(cli::cli_progress_along(kernels, "Weighing evidence"), function(k) weigh(kernels[[k]])) |>
    stats::setNames(names(kernels))
}
