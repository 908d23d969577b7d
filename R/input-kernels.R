# From what users pass to a named list of square double matrices and representations.
# kernel-checks.R looks at the numbers in them.

as_kernel_list <- function(kernels, arg = "kernels") {
  kernels <- named_members(kernels, arg)
  Map(as_member, kernels, names(kernels))
}

named_members <- function(kernels, arg) {
  if (is.array(kernels) && length(dim(kernels)) == 3) {
    kernels <- split_kernel_array(kernels, arg)
  } else if (is_single_entry(kernels)) {
    kernels <- stats::setNames(list(kernels), arg)
  }
  if (arg == "against" && is.atomic(kernels)) {
    fail("argument", c(
      "{.arg against} must be a second set of kernels, not {describe(kernels)}.",
      i = "Give the arguments that follow it by name."
    ))
  }
  name_entries(kernels, arg, "a named list of kernels or a 3-D array")
}

is_single_entry <- function(x) is_matrix_like(x) || inherits(x, "dist") || holds_features(x)

holds_features <- function(x) inherits(x, c("repcompare_representation", "repcompare_feature_file"))

as_member <- function(x, name) {
  if (holds_features(x)) wrap_features(x, name) else as_kernel(x, name)
}

is_matrix_like <- function(x) is.matrix(x) || is.data.frame(x) || inherits(x, "Matrix")

split_kernel_array <- function(kernels, arg) {
  size <- dim(kernels)
  if (size[1] != size[2] && size[2] == size[3]) {
    fail("shape", c(
      "{.arg {arg}} is {format_shape(kernels)}, but kernels lie along the last dimension.",
      i = "Reorder it with {.code aperm({arg}, c(2, 3, 1))}."
    ))
  }
  c(asplit(kernels, 3))
}

# Entries without a name are called after the argument and their position.
name_entries <- function(entries, arg, allowed) {
  if (!is.list(entries) || length(entries) == 0) refuse_argument(entries, allowed, arg)
  labels <- rlang::names2(entries)
  labels[labels == ""] <- paste0(arg, which(labels == ""))
  if (anyDuplicated(labels)) {
    fail("names", "The names in {.arg {arg}} must differ, but
                   {.val {unique(labels[duplicated(labels)])}} {?is/are} repeated.")
  }
  stats::setNames(as.list(entries), labels)
}

as_kernel <- function(kernel, name) {
  size <- dim(kernel)
  if (!is_matrix_like(kernel) || size[1] != size[2] || size[1] == 0) refuse_kernel(kernel, name)
  check_stimulus_limit(size[1])
  if (is.object(kernel) || !is.double(kernel)) kernel <- as_double_matrix(kernel, "Kernel", name)
  if (is.null(dimnames(kernel))) kernel else match_columns_to_rows(kernel)
}

refuse_kernel <- function(kernel, name) {
  if (inherits(kernel, "dist")) refuse_distances(name)
  if (is.data.frame(kernel)) check_numeric_columns(kernel, "Kernel", name)
  hint <- "For features, use {.fn as_representation} or {.fn linear_kernel}."
  if (is_matrix_like(kernel)) {
    fail("shape", c(
      "Kernel {.val {name}} is {format_shape(kernel)}, not stimuli x stimuli.",
      i = hint
    ))
  }
  fail("type", c(
    "Kernel {.val {name}} must be a numeric matrix, not {describe(kernel)}.",
    i = if (is.numeric(kernel)) hint,
    i = if (is.vector(kernel, "numeric")) "For a condensed RDM, use {.fn rdm_to_kernel}."
  ))
}

# `what` and `name` make the subject of an error, as in 'Kernel "conv1"'.
as_double_matrix <- function(x, what, name) {
  if (is.data.frame(x)) check_numeric_columns(x, what, name)
  x <- as.matrix(x)
  if (!is.numeric(x) && !is.logical(x)) {
    fail("type", "{what} {.val {name}} must hold numbers, not {typeof(x)} values.")
  }
  if (!is.double(x)) storage.mode(x) <- "double"
  if (is.object(x)) unclass(x) else x
}

check_numeric_columns <- function(frame, what, name) {
  numeric <- vapply(frame, function(column) is.numeric(column) || is.logical(column), NA)
  if (!all(numeric)) {
    fail("type", c(
      "{what} {.val {name}} must hold numbers, but its column {.val {names(frame)[!numeric][1]}}
       does not.",
      i = "Stimulus names belong in the row names."
    ))
  }
}

# `rows` and `columns` are those of `x`, where it is a block of a larger matrix.
check_finite <- function(x, what, name, rows = seq_len(nrow(x)), columns = seq_len(ncol(x))) {
  if (all(is.finite(x))) {
    return(invisible())
  }
  first <- arrayInd(which.min(is.finite(x)), dim(x))
  fail("missing", "{what} {.val {name}} has {x[first]} in row {cell[1]}, column {cell[2]}.",
    .envir = rlang::env(cell = sprintf("%.0f", c(rows[first[1]], columns[first[2]])))
  )
}

# `kernel` was computed from the finite values in the argument `arg`.
check_overflow <- function(kernel, arg) {
  if (!all(is.finite(kernel))) {
    fail("range", "The kernel of {.arg {arg}} overflows: divide the values by a constant.")
  }
}

refuse_distances <- function(name) {
  fail("distances", c(
    "{.val {name}} holds distances, not a kernel.",
    i = "Convert it with {.fn rdm_to_kernel}."
  ))
}
