# Sorting puts "index" before "thumb", which is seldom the order of a model that has no names.

# `labels` is a named list of the stimulus names of inputs that are matched with one another.
note_sorted_labels <- function(labels) {
  unnamed <- vapply(labels, is_automatic, NA)
  if (!any(unnamed) || all(unnamed)) {
    return(invisible())
  }
  named <- labels[which.min(unnamed)]
  if (are_sorted_words(named[[1]])) {
    notify("position", c(
      "{.val {names(labels)[which.max(unnamed)]}} does not name its stimuli, so they are matched by
       position to those of {.val {names(named)}}, which are in alphabetical order:
       {first_few(named[[1]])}.",
      i = "If that is not its order, name its rows and columns, or give the trials' labels as a
           factor with levels in its order."
    ))
  }
}

# Labels such as "s1", "s2" or "a", "b" carry their own order, and words do not.
are_sorted_words <- function(labels) {
  stems <- gsub("[0-9]+", "", labels, useBytes = TRUE)
  is_word <- nchar(stems, "bytes") > 1 & stems != stems[1]
  length(labels) > 2 && any(is_word, na.rm = TRUE) &&
    (!is.unsorted(natural_order(labels)) || isFALSE(is.unsorted(labels)))
}
