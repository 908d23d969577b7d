# The rule of input-names.R, applied to stimuli. A `set` is a result of align_members().

kernel_labels <- function(kernel) {
  labels <- dimnames(kernel)
  has_only_columns <- !is.null(labels) && is_automatic(labels[[1]]) && !is_automatic(labels[[2]])
  labels[[if (has_only_columns) 2 else 1]]
}

# The dimnames of a kernel of these stimuli.
square_names <- function(labels) if (!is.null(labels)) list(labels, labels)

# Columns that are named otherwise than the rows stay, and the check of symmetry judges them.
match_columns_to_rows <- function(square) {
  rows <- rownames(square)
  order <- order_by_name(colnames(square), rows)
  is_made_up <- !is.null(order) && is_automatic(rows) && !setequal(rows, colnames(square))
  if (is.null(order) || is_made_up) square else square[, order, drop = FALSE]
}

# Names both sides alike if one has no real names, or what R and pandas make of the other's.
with_one_set_of_names <- function(square) {
  plain <- lapply(dimnames(square), function(names) tolower(make.names(names, unique = TRUE)))
  is_alike <- any(vapply(dimnames(square), is_automatic, NA), length(unique(plain)) == 1)
  if (is_alike) dimnames(square) <- square_names(kernel_labels(square) %||% colnames(square))
  square
}

# match_names() for inputs that each list the stimuli in an order of their own.
match_stimuli <- function(labels, sizes) {
  matched <- match_names(labels, sizes)
  named <- matched$named
  if (any(named) && !all(named) && look_sorted(matched$labels)) refuse_sorted(labels, named)
  matched
}

# Whether software may have given these names their order. "s1", "s2" and "a", "b" carry their own,
# and files have no other than that of their folder.
look_sorted <- function(labels) {
  first <- plain_names(utils::head(labels, 1000))
  numbers <- numbers_in(first)
  if (length(numbers) > 0) {
    return(is.unsorted(numbers) && (is_alphabetical(first) || setequal(labels, seq_along(labels))))
  }
  words <- gsub("[0-9]+", "", first)
  are_words <- any(nchar(words) > 1 & words != words[1], na.rm = TRUE) &&
    !all(grepl(file_extension, first))
  length(first) > 2 && are_words && (is_alphabetical(first) || !is.unsorted(natural_order(first)))
}

# With capitals first, as in Python, or among the small letters, as in most of R's locales.
is_alphabetical <- function(labels) {
  in_order <- function(text) !is.unsorted(order(text, method = "radix"))
  in_order(labels) || in_order(utf8::utf8_normalize(labels, map_case = TRUE))
}

refuse_sorted <- function(labels, named) {
  fail("stimuli", c(
    "{.val {names(labels)[which.min(named)]}} does not name its stimuli, and those of
     {.val {names(labels)[which.max(named)]}} look sorted or renumbered:
     {first_few(labels[[which.max(named)]])}.",
    i = "Name its rows in the order that they have or, if that is the same order, remove the other
         names with {.fn unname}."
  ))
}

# For the argument `arg`, which has `count` rows named `labels`: the row of each stimulus of `set`.
# What users write down for the stimuli of `set` follows its order, sorted or not: there the
# `matcher` is match_names().
stimulus_rows <- function(labels, count, set, arg, matcher = match_stimuli) {
  sides <- stats::setNames(list(given_labels(set), labels), c("kernels", arg))
  matched <- matcher(sides, c(set$size, count))
  if (!matched$named[2]) check_set_order(set, arg)
  matched$orders[[2]] %||% seq_len(count)
}

# From a label for each stimulus of `set` to numbers from 1.
number_labels <- function(labels, set, arg) {
  check_labels(labels, set$size, arg, "stimuli")
  as.integer(as_groups(labels[stimulus_rows(names(labels), set$size, set, arg, match_names)]))
}

# The names of the stimuli, even if they only count.
given_labels <- function(set) set$labels %||% set$numbering

# Before `arg` is matched to `set` by position.
check_set_order <- function(set, arg) {
  check_one_order(set$orders, names(set$kernels), arg, "stimuli")
}

# The positions in `set` of stimuli given by name or, failing that, by number.
find_stimuli <- function(stimuli, set, arg = "stimuli") {
  positions <- find_names(stimuli, given_labels(set), arg, "kernels", "stimuli", set$size)
  if (is.null(locate_names(label_text(stimuli), set$labels))) check_set_order(set, arg)
  positions
}

# The positions in `set` of distinct stimuli, given as R's `[` takes them.
distinct_stimuli <- function(stimuli, set, arg = rlang::caller_arg(stimuli)) {
  force(arg)
  stimuli <- as_text(stimuli)
  positions <- if (is.character(stimuli) && length(stimuli) > 0) {
    find_stimuli(stimuli, set, arg)
  } else if (is.logical(stimuli) && length(stimuli) == set$size && isTRUE(any(stimuli))) {
    rows <- stimulus_rows(names(stimuli), set$size, set, arg, match_names)
    check_counts(seq_len(set$size)[stimuli[rows]], max = set$size, arg = arg)
  } else {
    as.integer(check_counts(stimuli, max = set$size, arg = arg))
  }
  again <- anyDuplicated(positions)
  if (again > 0) fail("argument", "{.arg {arg}} repeats the stimulus {.val {stimuli[again]}}.")
  positions
}
