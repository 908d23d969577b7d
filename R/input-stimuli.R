# Matching stimuli across kernels, features and responses.

kernel_labels <- function(kernel) {
  labels <- dimnames(kernel)
  labels[[if (is_automatic(labels[[1]]) && !is_automatic(labels[[2]])) 2 else 1]]
}

# No names, or those that R, pandas and spreadsheets make up: V1, V2, ... or 0, 1, ...
is_automatic <- function(labels) {
  if (is.null(labels) || !grepl("^[VX]?[01]$", labels[1])) {
    return(is.null(labels))
  }
  first <- as.integer(sub("^[VX]", "", labels[1]))
  identical(labels, paste0(sub("[01]$", "", labels[1]), first - 1L + seq_along(labels)))
}

match_columns_to_rows <- function(square) {
  rows <- dimnames(square)[[1]]
  cols <- dimnames(square)[[2]]
  if (is.null(rows) || identical(rows, cols) || anyDuplicated(rows) || !setequal(rows, cols)) {
    return(square)
  }
  square[, match(rows, cols), drop = FALSE]
}

# Takes named lists of the inputs' stimulus names and their numbers of stimuli. Returns the common
# `labels` and, per input, the `orders` that bring it into line (NULL where it is already).
match_stimuli <- function(labels, sizes) {
  other <- which(sizes != sizes[1])[1]
  if (!is.na(other)) {
    fail("stimuli", "{.val {names(labels)[1]}} has {count_stimuli(sizes[1])}, but
                     {.val {names(labels)[other]}} has {format_count(sizes[other])}.")
  }
  labels <- restore_labels(labels)
  orders <- vector("list", length(labels))
  named <- !vapply(labels, is_automatic, NA)
  if (!any(named)) {
    return(list(labels = NULL, orders = orders))
  }
  # 1, 2, 3 is a list of names after all if another input has 3, 1, 2.
  named[!named] <- vapply(labels[!named], setequal, NA, labels[[which.max(named)]])
  first <- which.max(named)
  orders[named] <- lapply(which(named), function(k) stimulus_order(labels[c(first, k)]))
  list(labels = labels[[first]], orders = orders)
}

# read.csv() and data.frame() turn "139" into "X139" and "a b" into "a.b". Where another input has
# the original names, this puts them back.
restore_labels <- function(labels) {
  versions <- unique(Filter(length, labels))
  if (length(versions) < 2) {
    return(labels)
  }
  for (original in versions) {
    altered <- make.names(original)
    if (anyDuplicated(altered) || setequal(altered, original)) next
    copies <- vapply(labels, setequal, NA, altered) & !vapply(labels, is_automatic, NA)
    labels[copies] <- lapply(labels[copies], function(copy) original[match(copy, altered)])
  }
  labels
}

stimulus_order <- function(pair) {
  if (identical(unname(pair[[1]]), unname(pair[[2]]))) {
    return(NULL)
  }
  if (!setequal(pair[[1]], pair[[2]])) {
    only <- function(k) first_few(encodeString(setdiff(pair[[k]], pair[[3 - k]]), quote = "\""))
    fail("stimuli", c(
      "{.val {names(pair)[1]}} and {.val {names(pair)[2]}} name different stimuli.",
      x = if (nzchar(only(1))) "Only in {.val {names(pair)[1]}}: {only(1)}",
      x = if (nzchar(only(2))) "Only in {.val {names(pair)[2]}}: {only(2)}",
      i = "To match stimuli by position, remove the names with {.fn unname}."
    ))
  }
  if (anyDuplicated(pair[[1]])) {
    fail("stimuli", "{.val {names(pair)[1]}} and {.val {names(pair)[2]}} order their stimuli
                     differently, and {.val {pair[[1]][anyDuplicated(pair[[1]])]}} names several.")
  }
  match(pair[[1]], pair[[2]])
}

# The dimnames of a kernel of these stimuli.
square_names <- function(labels) if (!is.null(labels)) list(labels, labels)
