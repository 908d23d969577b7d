# Which dimension of the responses holds the trials, and which of those were recorded.

# GLMsingle and EEGLAB store their `count` trials last.
trials_first <- function(responses, count) {
  size <- dim(responses)
  last <- length(size)
  if (last < 3 || size[last] != count || (last == 3 && size[1] == count)) {
    return(responses)
  }
  if (size[1] == count) {
    fail("shape", c(
      "{.arg responses} is {format_shape(responses)}, so its first or its last dimension could be
       the trials.",
      i = "Give {.code matrix(responses, {count})} for the first, or
           {.code t(matrix(responses, ncol = {count}))} for the last."
    ))
  }
  aperm(responses, c(last, seq_len(last - 1)))
}

# Whether each row holds a measurement. Software writes NaN or zeros for a condition that a run
# lacks.
recorded_trials <- function(responses) {
  blank <- rows_without(responses, function(values) is.finite(values) & values != 0)
  if (length(blank) > 0 && zeros_are_data(responses[-blank, , drop = FALSE])) {
    blank <- rows_without(responses, is.finite)
  }
  if (length(blank) == nrow(responses)) fail("missing", "Every trial is missing or zero.")
  if (length(blank) > 0) {
    notify("trials", "Left out {length(blank)} trial{?s} that {?is/are} missing, or zero in every
                      voxel: {first_few(blank)}.")
  }
  !seq_len(nrow(responses)) %in% blank
}

# The rows with no value that `is_wanted`. The first block of columns rules out nearly all.
rows_without <- function(values, is_wanted) {
  rows <- seq_len(nrow(values))
  for (first in seq(1, ncol(values), by = 500)) {
    block <- values[rows, first:min(first + 499, ncol(values)), drop = FALSE]
    rows <- rows[rowSums(is_wanted(block)) == 0]
    if (length(rows) == 0) break
  }
  rows
}

# A few columns can all be zero by chance. So can counts and rates, which are never negative and
# have zeros in other trials too.
zeros_are_data <- function(values) {
  has_zeros <- function() any(colSums(values == 0) * colSums(values) > 0, na.rm = TRUE)
  ncol(values) < 10 || (!any(values < 0, na.rm = TRUE) && has_zeros())
}
