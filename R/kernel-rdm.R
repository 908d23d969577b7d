#' A kernel from a dissimilarity matrix
#'
#' Converts a representational dissimilarity matrix (RDM) to the kernel of centred patterns that
#' have those distances.
#'
#' An RDM has lost the mean pattern, which kernels of network layers keep, so compare the two with
#' `center = TRUE`. Correlation and cosine distances have lost the patterns' norms as well; their
#' counterpart is [linear_kernel()] with the same `normalize`.
#'
#' A stimulus whose distances are all `NA`, as for a subject who lacks a condition, gets a row and a
#' column of `NA`. Any other pair that is `NA` stays so, and [rank_models()] leaves it out.
#'
#' @param rdm The distances, in any of these forms:
#'   * A `dist` object, or a symmetric matrix whose diagonal is zero or missing.
#'   * One triangle of that matrix, with the other missing or zero.
#'   * A staircase: a list of the triangle's rows, with or without the diagonal.
#'   * A data frame with a row for each pair: two columns of stimuli, or one of labels
#'     such as `"cat_dog"`, and a column of distances.
#'   * A condensed vector, in the order of [dist()] and of SciPy's and MATLAB's `pdist`, or with
#'     such labels as its names.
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
  rdm <- complete_rdm(as_square_rdm(rdm, name))
  is_absent <- rowSums(!is.na(rdm)) == 1 & nrow(rdm) > 1
  kernel <- matrix(NA_real_, nrow(rdm), nrow(rdm), dimnames = square_names(kernel_labels(rdm)))
  if (!all(is_absent)) {
    kernel[!is_absent, !is_absent] <- centred_products(rdm[!is_absent, !is_absent], distance, name)
  }
  kernel
}

# What stands in for the missing pairs makes no difference to the distances of the others.
centred_products <- function(rdm, distance, name) {
  gaps <- which(is.na(rdm))
  rdm <- replace(as.matrix(rdm), gaps, mean(rdm, na.rm = TRUE))
  check_rdm(rdm, distance, name)
  rdm <- rdm / 2 + t(rdm) / 2
  diag(rdm) <- 0
  squares <- switch(distance, euclidean = rdm^2, correlation = , cosine = 2 * rdm, rdm)
  kernel <- double_centre(-squares / 2)
  check_overflow(kernel, name)
  if (distance == "euclidean" && length(gaps) == 0) check_not_squared(kernel, rdm, name)
  replace(kernel, gaps, NA)
}

check_rdm <- function(rdm, distance, name) {
  check_finite(rdm, "RDM", name)
  bounded <- distance %in% c("correlation", "cosine")
  tolerance <- 2 * rounding_tolerance * max(abs(rdm), if (bounded) 1)
  has_diagonal <- max(abs(diag(rdm))) > tolerance
  # A pattern is nearer to itself in another run than to the others, but not at zero.
  hint <- if (has_diagonal && mean(diag(rdm)) < mean(rdm)) {
    "These may be distances between runs. Use {.fn crossvalidated_kernel} on the responses."
  } else if (has_diagonal) {
    "A kernel or a matrix of similarities needs no conversion."
  }
  if (max(abs(rdm - t(rdm))) > tolerance) {
    fail("asymmetric", c(
      "RDM {.val {name}} is not symmetric.",
      i = hint %||% "Average it with its transpose, or keep one triangle."
    ))
  }
  if (has_diagonal) {
    fail("distances", c("RDM {.val {name}} has a diagonal that is not zero.", i = hint))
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
  facts <- in_core(no_progress, 1, core_inspect, list(kernel, double_centre(-rdm)))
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
