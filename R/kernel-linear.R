#' The kernel of a representation
#'
#' Computes the inner products between the patterns of all pairs of stimuli,
#' \eqn{K = XX^T}{K = XX'}, in double precision. The kernel holds everything that the [metrics]
#' depend on.
#'
#' @inheritParams as_representation
#' @return A symmetric matrix, named by the stimuli if `features` is.
#' @seealso [as_representation()], which needs no kernel where stimuli outnumber features.
#' @examples
#' activations <- array(rnorm(4 * 8 * 5 * 5), c(4, 8, 5, 5))
#' linear_kernel(activations, normalize = "correlation")
#' @export
linear_kernel <- function(features, normalize = "none", standardize = FALSE, ...) {
  check_dots(...)
  features <- wrap_features(features, "features")
  check_stimulus_limit(nrow(features))
  x <- shifted_patterns(features, normalize, standardize)
  kernel <- kernel_of_features(x, "features", thread_count())
  if (normalize == "none") {
    return(kernel)
  }
  scales <- pattern_scales(diag(kernel), x, normalize)
  kernel * (scales * rep(scales, each = nrow(kernel)))
}

kernel_of_features <- function(x, name, threads) {
  check_stimulus_limit(nrow(x))
  kernel <- plain_kernel(bare_features(x), name, threads)
  check_overflow(kernel, name)
  dimnames(kernel) <- square_names(rownames(x))
  kernel
}
