#' The nearest valid kernel
#'
#' Unbiased estimates, such as [crossvalidated_kernel()] and the kernels of crossnobis RDMs, can
#' have negative eigenvalues. `nearest_kernel()` sets those to zero, which gives the nearest
#' positive semi-definite matrix in the Frobenius norm, and says how much that removed.
#'
#' The result is no longer unbiased: the noise's positive eigenvalues stay. Where much is removed,
#' much of the rest is noise too, so [average_kernels()] first and project afterwards. The
#' alignment, CKA and RSA need no projection, and should get the kernel as it is.
#'
#' @param kernel A symmetric matrix.
#' @return The kernel, with its stimulus names, and centred if it was before. Its attribute
#'   `removed` is the negative eigenvalues' share in the sum of all absolute eigenvalues: 0 for a
#'   valid kernel and about a half for pure noise. A message gives it unless it is mere rounding.
#' @examples
#' crossnobis <- c(1.2, 0.9, 2.1, -0.2, 0.8, 1.1)
#' kernel <- nearest_kernel(rdm_to_kernel(crossnobis, "crossnobis"))
#' attr(kernel, "removed")
#' @export
nearest_kernel <- function(kernel) {
  threads <- thread_count()
  # The result would no longer show how much of it is rounding.
  set <- kernel_set(list(kernel = as_member(kernel, "kernel")), threads, TRUE, drops_mean = TRUE)
  kernel <- set$kernels$kernel
  parts <- symmetric_eigen(kernel, threads)
  rounding <- rounding_tolerance * set$facts$norm * set$facts$largest_entry
  if (max(parts$values) <= rounding) {
    fail("zero", "{.arg kernel} has no positive eigenvalue, so the nearest valid one is all zero.")
  }
  negative <- parts$values < 0
  removed <- sum(abs(parts$values[negative])) / sum(abs(parts$values))
  clearly_negative <- sum(parts$values < -rounding)
  if (clearly_negative > 0) {
    notify("projected", "Removed {clearly_negative} negative eigenvalue{?s}:
                         {signif(100 * removed, 2)}% of the sum of all absolute eigenvalues.")
  }
  negative_part <- weighted_outer_sum(parts$vectors, pmin(parts$values, 0), threads)
  structure(kernel - negative_part, removed = removed)
}
