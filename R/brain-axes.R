# What every kind of evidence needs of each kernel.

# Each of the kernel's axes has its share of the trace, and a row of the responses' squares along
# it. That is all the evidence depends on, whatever the noise.
principal_axes <- function(kernel, responses, threads) {
  parts <- symmetric_eigen(kernel / sum(diag(kernel)), threads)
  list(
    shares = parts$values,
    squares = cross_product(parts$vectors, responses, threads)^2
  )
}

map_kernels <- function(kernels, weigh) {
  lapply(cli::cli_progress_along(kernels, "Weighing evidence"), function(k) weigh(kernels[[k]])) |>
    stats::setNames(names(kernels))
}
