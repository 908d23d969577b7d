# From the names or numbers by which users pick stimuli to their positions in a kernel set.

# The positions in a kernel set of distinct stimuli given by position, name or a logical vector.
distinct_stimuli <- function(stimuli, set, arg = rlang::caller_arg(stimuli)) {
  force(arg)
  if (is.factor(stimuli)) stimuli <- as.character(stimuli)
  positions <- if (is.character(stimuli) && length(stimuli) > 0) {
    find_named_stimuli(stimuli, set$labels %||% kernel_labels(set$kernels[[1]]), arg)
  } else if (is.logical(stimuli) && length(stimuli) == set$size && isTRUE(any(stimuli))) {
    check_counts(seq_len(set$size)[stimuli], max = set$size, arg = arg)
  } else {
    as.integer(check_counts(stimuli, max = set$size, arg = arg))
  }
  again <- anyDuplicated(positions)
  if (again > 0) fail("argument", "{.arg {arg}} repeats the stimulus {.val {stimuli[again]}}.")
  positions
}

find_named_stimuli <- function(stimuli, labels, arg) {
  unknown <- setdiff(stimuli, labels)
  if (length(unknown) > 0) {
    fail("stimuli", "{.arg {arg}} has {.val {unknown[1]}}, but no stimulus has that name.")
  }
  shared <- intersect(stimuli, labels[duplicated(labels)])
  if (length(shared) > 0) {
    fail("stimuli", "Several stimuli are named {.val {shared[1]}}: give {.arg {arg}} as positions.")
  }
  match(stimuli, labels)
}

# By name if the kernels have all these names, else by number.
find_stimuli <- function(labels, set) {
  by_name <- match(labels, set$labels)
  if (!anyNA(by_name)) {
    return(find_named_stimuli(labels, set$labels, "stimuli"))
  }
  by_number <- match(labels, seq_len(set$size))
  if (anyNA(by_number)) {
    labels <- c(labels[is.na(by_name) & is.na(by_number)], labels[is.na(by_name)])
    fail("stimuli", c(
      "{.arg stimuli} has {.val {labels[1]}}, which is not a stimulus of the kernels.",
      i = if (is.null(set$labels)) {
        "The kernels do not name their stimuli, so give numbers from 1 to {set$size}."
      } else {
        "Give names such as {.val {set$labels[1]}}, or numbers from 1 to {set$size}."
      }
    ))
  }
  by_number
}
