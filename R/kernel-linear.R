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
  x <- as_representation(features, normalize, standardize)
  sparse <- x$features
  if (inherits(sparse, "sparseMatrix") && is.null(x$steps) && is.finite(sum(sparse^2))) {
    return(`dimnames<-`(as.matrix(Matrix::tcrossprod(sparse * 1)), square_names(rownames(x))))
  }
  plain_kernels(list(features = x), thread_count())$features
}
