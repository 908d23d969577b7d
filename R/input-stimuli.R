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
  orders <- vector("list", length(labels))
  labels <- if (length(unique(labels)) == 1) labels[1] else restore_labels(labels)
  named <- !vapply(labels, is_automatic, NA)
  if (!any(named)) {
    return(list(labels = NULL, orders = orders))
  }
  common <- labels[[which.max(named)]]
  # 1, 2, 3 is a list of names after all if another input has 3, 1, 2.
  named[!named] <- vapply(labels[!named], setequal, NA, common)
  orders[which(named)] <- stimulus_orders(labels[named])
  list(labels = labels[[which.max(named)]], orders = orders)
}

# read.csv() and data.frame() turn "139" into "X139" and "a b" into "a.b". Where another input has
# the original names, this puts them back.
restore_labels <- function(labels) {
  if (length(unique(Filter(length, labels))) < 2) {
    return(labels)
  }
  set_of <- function(x) paste(sort(as_utf8(as.character(x)), method = "radix"), collapse = "\r")
  sets <- vapply(labels, set_of, "")
  originals <- labels[!duplicated(sets)]
  altered <- lapply(originals, make.names)
  altered_sets <- vapply(altered, set_of, "")
  altered_sets[altered_sets == unique(sets) | vapply(altered, anyDuplicated, 0) > 0] <- NA
  sources <- match(sets, altered_sets)
  for (k in which(!is.na(sources) & !vapply(labels, is_automatic, NA))) {
    labels[[k]] <- originals[[sources[k]]][match(labels[[k]], altered[[sources[k]]])]
  }
  labels
}

# Each input follows the first that shares a name with it. Inputs that share none may name the same
# stimuli in two ways, as files and as words, so they are not refused.
stimulus_orders <- function(labels) {
  if (length(unique(labels)) == 1) {
    return(list(NULL))
  }
  labels <- lapply(labels, as_utf8)
  firsts <- first_to_share(labels)
  if (any(firsts > 1)) {
    stems <- lapply(labels, label_stems)
    is_alike <- firsts > 1 & vapply(stems, setequal, NA, stems[[1]]) & !anyDuplicated(stems[[1]])
    labels[is_alike] <- lapply(stems[is_alike], function(own) labels[[1]][match(own, stems[[1]])])
    firsts <- first_to_share(labels)
  }
  orders <- lapply(seq_along(labels), function(k) stimulus_order(labels[c(firsts[k], k)]))
  if (any(firsts > 1)) mention_positions(labels[c(1, which.max(firsts > 1))])
  orders
}

first_to_share <- function(labels) {
  names <- unlist(labels, use.names = FALSE)
  input <- rep(seq_along(labels), lengths(labels))
  vapply(split(input[match(names, names)], input), min, 0)
}

# "images/Cat.png" is "cat", and "007.jpg" is "7".
label_stems <- function(labels) {
  tolower(gsub("^.*[/\\\\]0*(?=.)|^0+(?=.)|[.][A-Za-z][A-Za-z0-9]{1,3}$", "", labels, perl = TRUE))
}

# "img1" and "img51" are other stimuli, not other names.
are_other_numbers <- function(pair) {
  words <- unique(gsub("[0-9]+", "", unlist(pair)))
  numbers <- lapply(pair, function(labels) sub("^0+", "", gsub("[^0-9]", "", labels)))
  length(words) == 1 && nzchar(words) && !any(numbers[[1]] %in% numbers[[2]])
}

mention_positions <- function(pair) {
  if (are_other_numbers(pair)) refuse_other_stimuli(pair)
  notify("position", c(
    "{.val {names(pair)[1]}} ({first_few(pair[[1]])}) and {.val {names(pair)[2]}}
     ({first_few(pair[[2]])}) share no stimulus names, so their stimuli are matched by position.",
    i = "If they are not the same stimuli in the same order, the result is wrong."
  ))
}

stimulus_order <- function(pair) {
  if (identical(unname(pair[[1]]), unname(pair[[2]]))) {
    return(NULL)
  }
  if (!setequal(pair[[1]], pair[[2]])) refuse_other_stimuli(pair)
  if (anyDuplicated(pair[[1]])) {
    fail("stimuli", "{.val {names(pair)[1]}} and {.val {names(pair)[2]}} order their stimuli
                     differently, and {.val {pair[[1]][anyDuplicated(pair[[1]])]}} names several.")
  }
  match(pair[[1]], pair[[2]])
}

refuse_other_stimuli <- function(pair) {
  only <- function(k) first_few(encodeString(setdiff(pair[[k]], pair[[3 - k]]), quote = "\""))
  fail("stimuli", c(
    "{.val {names(pair)[1]}} and {.val {names(pair)[2]}} name different stimuli.",
    x = if (nzchar(only(1))) "Only in {.val {names(pair)[1]}}: {only(1)}",
    x = if (nzchar(only(2))) "Only in {.val {names(pair)[2]}}: {only(2)}",
    i = "To match stimuli by position, remove the names with {.fn unname}."
  ))
}

# The dimnames of a kernel of these stimuli.
square_names <- function(labels) if (!is.null(labels)) list(labels, labels)
