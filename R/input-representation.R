#' Features in the place of a kernel
#'
#' Marks a matrix as features, so that you can pass it wherever a kernel is expected, alone or among
#' kernels. Results are those of its [linear_kernel()], but that kernel is formed only where it is
#' the cheapest way to them.
#'
#' * **More features than stimuli.** The kernel is formed.
#' * **More stimuli than features.** Only the inner products between features are formed, so 100,000
#'   stimuli are no trouble. This serves most [metrics] if all representations in the call are
#'   features. It cannot resolve distances below about 1e-7.
#' * **Thousands of both.** TVD and JSD by the default `method`, linear and debiased CKA,
#'   `"rsa_distance"` and `"rsa_angle"` need neither matrix as a whole. The other metrics,
#'   `method = "exact"` and the functions for brain data need one of the two, which may have 20,000
#'   rows, or as many as the option `repcompare.max_stimuli` says.
#'
#' Duplicate, constant and all-zero features, large means and very different scales need no special
#' care.
#'
#' Features are standardised first and normalised second, once and over all stimuli: subsets of the
#' stimuli are not standardised again.
#'
#' @param features A matrix, numeric data frame, sparse matrix or array with stimuli along its
#'   first dimension, or a file opened by `read_features(path, stream = TRUE)`, which stays on disk.
#'   Further dimensions are flattened.
#' @param normalize How to normalise each stimulus's pattern: `"none"`, `"cosine"` to scale it to
#'   unit length, or `"correlation"` to subtract its mean first. Use it where a few stimuli have
#'   huge patterns.
#' @param standardize Whether to give each feature the mean 0 and the standard deviation 1, as
#'   [scale()] does. Constant features become zero. Use it where a few features are huge.
#' @param ... Must be empty.
#' @return An object of class `repcompare_representation`.
#' @seealso [compare_features()], which also takes stimuli batch by batch.
#' @examples
#' input <- matrix(rnorm(50000 * 4), 50000)
#' layers <- lapply(list(input = input, squashed = tanh(input)), as_representation)
#' layers$input
#' jackknife(layers, metrics = "tvd", groups = rep_len(1:10, 50000))
#' @export
as_representation <- function(features, normalize = "none", standardize = FALSE, ...) {
  check_dots(...)
  forms <- c("none", "cosine", "correlation")
  form <- match(check_choice(normalize, forms), forms) - 1
  check_flag(standardize)
  x <- wrap_features(features, "features")
  if (standardize || form > 0) {
    labels <- as_utf8(as.character(rownames(x)))
    x$steps <- in_core(no_progress, 1, core_steps, list(features = x), standardize, form, labels)
  }
  x
}

is_representation <- function(x) inherits(x, "repcompare_representation")

# Features that stay where they are, and are adjusted as they are read: `rows` picks their stimuli,
# and each of the `steps` shifts and scales their rows or columns.
wrap_features <- function(features, name) {
  if (is_representation(features)) {
    return(features)
  }
  features <- as_features(features, name)
  x <- list(features = features, size = nrow(features), width = feature_count(features))
  structure(x, class = "repcompare_representation")
}

# All values of a representation, checked and adjusted.
feature_matrix <- function(x, name) within_memory(core_features(stats::setNames(list(x), name)))

#' @export
dim.repcompare_representation <- function(x) c(x$size, x$width)

#' @export
dimnames.repcompare_representation <- function(x) {
  labels <- feature_labels(x$features)
  list(if (is.null(x$rows)) labels else labels[x$rows], NULL)
}

#' @export
print.repcompare_representation <- function(x, ...) {
  cat("<representation of ", format_extent(x), ">\n", sep = "")
  invisible(x)
}
