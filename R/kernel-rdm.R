#' A kernel from a dissimilarity matrix
#'
#' Converts a representational dissimilarity matrix (RDM) to the kernel of centred patterns that
#' have those distances.
#'
#' An RDM has lost the mean pattern, which kernels of network layers keep, so compare the two with
#' `center = TRUE`. Correlation and cosine distances have lost the patterns' norms as well; their
#' counterpart is [linear_kernel()] with the same `normalize`.
#'
#' @param rdm A symmetric matrix with a zero diagonal, a `dist` object, or a condensed vector in
#'   the order of [dist()], SciPy's `pdist` and MATLAB's `pdist`.
#' @param distance What `rdm` holds. There is no default, because a wrong guess gives wrong
#'   distances.
#'   * `"euclidean"` or `"squared_euclidean"`.
#'   * `"correlation"` or `"cosine"`: one minus that similarity, which already is half a squared
#'     Euclidean distance between normalised patterns.
#'   * `"crossnobis"`: cross-validated squared distances, which may be negative. The kernel can then
#'     be indefinite; see [nearest_kernel()].
#' @param ... Must be empty.
#' @return A centred kernel, with the RDM's stimulus names.
#' @examples
#' patterns <- matrix(rnorm(40), nrow = 5)
#' kernel <- rdm_to_kernel(dist(patterns), "euclidean")
#' all.equal(kernel, linear_kernel(scale(patterns, scale = FALSE)))
#' @export
rdm_to_kernel <- function(rdm, distance, ...) {
  check_dots(...)
  if (missing(distance)) {
    fail("argument", "Say which {.arg distance} the RDM holds: one of {.val {rdm_distances}}.")
  }
  convert_rdm(rdm, distance, "rdm")
}

rdm_distances <- c("euclidean", "squared_euclidean", "correlation", "cosine", "crossnobis")

convert_rdm <- function(rdm, distance, name) {
  check_choice(distance, rdm_distances)
  rdm <- as_square_rdm(rdm, name)
  check_rdm(rdm, distance, name)
  rdm <- rdm / 2 + t(rdm) / 2
  diag(rdm) <- 0
  squares <- switch(distance, euclidean = rdm^2, correlation = , cosine = 2 * rdm, rdm)
  kernel <- double_centre(-squares / 2)
  check_overflow(kernel, name)
  if (distance == "euclidean") check_not_squared(kernel, rdm, name)
  dimnames(kernel) <- square_names(kernel_labels(rdm))
  kernel
}

as_square_rdm <- function(rdm, name) {
  if (!is_matrix_like(rdm) && !(is.numeric(rdm) && length(dim(rdm)) < 2)) {
    fail("type", "RDM {.val {name}} must be a matrix, a dist or a vector, not {describe(rdm)}.")
  }
  if (is_matrix_like(rdm) && min(dim(rdm)) > 1) {
    if (nrow(rdm) != ncol(rdm)) {
      fail("shape", "RDM {.val {name}} is {format_shape(rdm)}, not stimuli x stimuli.")
    }
    check_stimulus_limit(nrow(rdm))
    return(match_columns_to_rows(as_double_matrix(rdm, "RDM", name)))
  }
  labels <- attr(rdm, "Labels")
  values <- if (is_matrix_like(rdm)) as_double_matrix(rdm, "RDM", name) else as.vector(rdm)
  size <- condensed_size(length(values))
  if (size != round(size) || size < 2) {
    fail("shape", "RDM {.val {name}} has {length(values)} distances, but n stimuli have
                   n (n - 1) / 2.")
  }
  check_stimulus_limit(size)
  square <- matrix(0, size, size, dimnames = square_names(labels))
  square[lower.tri(square)] <- values
  square + t(square)
}

condensed_size <- function(length) (1 + sqrt(1 + 8 * length)) / 2

check_rdm <- function(rdm, distance, name) {
  check_finite(rdm, "RDM", name)
  bounded <- distance %in% c("correlation", "cosine")
  tolerance <- 2 * rounding_tolerance * max(abs(rdm), if (bounded) 1)
  if (max(abs(rdm - t(rdm))) > tolerance) {
    fail("asymmetric", c(
      "RDM {.val {name}} is not symmetric.",
      i = "If only one triangle is filled, add its transpose."
    ))
  }
  if (max(abs(diag(rdm))) > tolerance) {
    fail("distances", c(
      "RDM {.val {name}} has a diagonal that is not zero.",
      i = "A kernel or a matrix of similarities needs no conversion."
    ))
  }
  if (distance != "crossnobis" && min(rdm) < -tolerance) {
    fail("distances", c(
      "RDM {.val {name}} has the negative distance {signif(min(rdm), 3)}.",
      i = "Only {.code distance = \"crossnobis\"} can be negative."
    ))
  }
  if (bounded && max(rdm) > 2 + tolerance) {
    fail("distances", "RDM {.val {name}} reaches {signif(max(rdm), 3)}, but a {distance} distance
                       is at most 2.")
  }
}

# Squaring what was squared already makes the kernel indefinite, and projecting that away would
# give wrong distances. Slighter negativity may be no more than coarse rounding.
check_not_squared <- function(kernel, rdm, name) {
  facts <- core_inspect(list(kernel, double_centre(-rdm)), "check", 1, no_progress)
  negativity <- -facts$lowest_eigenvalue / facts$norm
  if (isTRUE(negativity[1] > 1e-3 && negativity[2] <= rounding_tolerance)) {
    fail("distances", c(
      "RDM {.val {name}} gives an indefinite kernel as {.code distance = \"euclidean\"}, but a valid
       one as a squared distance.",
      i = "It probably holds {.val squared_euclidean}, {.val correlation} or {.val cosine}
           distances, which must not be squared again."
    ))
  }
}
