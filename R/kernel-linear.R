#' The kernel of a representation
#'
#' Computes the inner products between the patterns of all pairs of stimuli,
#' \eqn{K = XX^T}{K = XX'}, in double precision. The kernel holds everything that the [metrics]
#' depend on.
#'
#' @param features A matrix, numeric data frame, sparse matrix or array with stimuli along its
#'   first dimension, or a file opened by `read_features(path, stream = TRUE)`. Further dimensions
#'   are flattened.
#' @param normalize How to normalise each stimulus's pattern: `"none"`, `"cosine"` to scale it to
#'   unit length, or `"correlation"` to subtract its mean first.
#' @param ... Must be empty.
#' @return A symmetric matrix, named by the stimuli if `features` is.
#' @seealso [compare_features()], which needs no kernels where stimuli outnumber features.
#' @examples
#' activations <- array(rnorm(4 * 8 * 5 * 5), c(4, 8, 5, 5))
#' linear_kernel(activations, normalize = "correlation")
#' @export
linear_kernel <- function(features, normalize = "none", ...) {
  check_dots(...)
  check_choice(normalize, c("none", "cosine", "correlation"))
  features <- as_features(features, "features")
  check_stimulus_limit(nrow(features))
  kernel <- if (normalize == "none") {
    plain_kernel(features, "features", thread_count())
  } else {
    cosine_kernel(features, normalize)
  }
  check_overflow(kernel, "features")
  dimnames(kernel) <- square_names(feature_labels(features))
  kernel
}

cosine_kernel <- function(features, normalize) {
  kernel <- if (normalize == "cosine") {
    plain_kernel(features, "features", thread_count())
  } else {
    # Measured from the first feature, a constant pattern is exactly zero.
    first <- drop(feature_block(features, "features", seq_len(nrow(features)), 1))
    add_sums <- function(sums, block) sums + rowSums(block - first)
    means <- reduce_column_blocks(features, "features", add_sums, 0) / feature_count(features)
    reduce_column_blocks(features, "features", \(sum, x) sum + tcrossprod(x - first - means), 0)
  }
  norms <- sqrt(diag(kernel))
  if (any(norms == 0)) {
    fail("zero", "Stimulus {.val {feature_labels(features)[flat] %||% flat}} has
                  {if (normalize == 'cosine') 'an all-zero' else 'a constant'} pattern, so its
                  {normalize} with others is undefined.",
      .envir = rlang::env(flat = which.min(norms))
    )
  }
  if (min(diag(kernel)) < .Machine$double.xmin) {
    fail("range", "The kernel of {.arg features} underflows: multiply the values by a constant.")
  }
  kernel / tcrossprod(norms)
}
