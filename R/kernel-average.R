#' Average kernels over scans or subjects
#'
#' Averages kernels of the same stimuli, which may be indefinite.
#'
#' @inheritParams compare_kernels
#' @param by A label for each kernel, such as its subject. Kernels with the same label are averaged.
#'   Names on `by` are [matched][matching] to those of `kernels`.
#' @param rescale `TRUE` first scales each kernel to a mean diagonal of 1, so that a scan in larger
#'   units does not outweigh the others. `FALSE` averages them as they are, which keeps
#'   cross-validated kernels unbiased. `NULL` rescales unless some kernel puts two stimuli at a
#'   negative squared distance, as only noisy cross-validated ones do.
#' @return A kernel or, with `by`, a named list of kernels in the order in which the labels first
#'   appear among the kernels.
#' @examples
#' scans <- lapply(c(1, 1000, 1, 5), function(unit) linear_kernel(unit * matrix(rnorm(30), 3)))
#' average_kernels(scans, by = c("first", "first", "second", "second"))
#' @export
average_kernels <- function(kernels, by = NULL, rescale = NULL, center = NULL, ...) {
  check_dots(...)
  if (!is.null(rescale)) check_flag(rescale)
  # The average would no longer show how much of it is rounding.
  set <- kernel_set(as_kernel_list(kernels), thread_count(), TRUE, center, drops_mean = TRUE)
  kernels <- set$kernels
  if (!is.null(by)) {
    check_labels(by, length(kernels), "by", "kernels")
    by <- as_groups(in_order_of(by, names(kernels), "by", "kernels", "kernels"))
  }
  center <- set$settings$center
  if (rescale %||% !any(vapply(kernels, has_negative_distance, NA))) {
    check_scalable(set, center)
    kernels <- lapply(kernels, standard_kernel, center)
  } else if (center) {
    kernels <- lapply(kernels, double_centre)
  }
  labels <- square_names(set$labels)
  average <- function(group) matrix(Reduce(`+`, group) / length(group), set$size, dimnames = labels)
  if (is.null(by)) average(kernels) else lapply(split(kernels, by), average)
}

# The diagonal of such a kernel is partly noise, and may be near zero.
has_negative_distance <- function(kernel) {
  squares <- outer(diag(kernel), diag(kernel), "+") - 2 * kernel
  min(squares) < -1e-3 * max(abs(kernel))
}

check_scalable <- function(set, center) {
  traces <- if (center) set$facts$centred_trace else set$facts$trace
  flat <- names(set$kernels)[traces <= 1e-13 * set$facts$norm]
  if (length(flat) > 0) {
    fail("zero", c(
      "Kernel {.val {flat[1]}} has no positive variance to be scaled by.",
      i = "If the kernels are in the same units, set {.code rescale = FALSE}."
    ))
  }
}

standard_kernel <- function(kernel, center) {
  if (center) kernel <- double_centre(kernel)
  kernel / mean(diag(kernel))
}
