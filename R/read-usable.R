# Sorts the entries of a file into arrays, things to skip with a message, and errors.

# Gives each entry's value as a plain double array, or notes the `problem` that keeps it from being
# one. Single strings are settings, so they are left out unless they were asked for.
numeric_entries <- function(entries) {
  is_setting <- function(x) is.null(x) || is_text(x) && length(x) <= 1
  entries <- Filter(function(entry) entry$requested || !is_setting(entry$value), entries)
  lapply(entries, function(entry) {
    value <- as_double_array(entry$value)
    if (is.character(value)) entry$problem <- unclass(value) else entry$value <- value
    entry
  })
}

as_double_array <- function(value) {
  if (is.data.frame(value) || inherits(value, "dist")) value <- as.matrix(value)
  if (is_passed_over(value)) {
    value
  } else if (length(value) == 0) {
    "is empty"
  } else if (is.complex(value)) {
    complex_numbers()
  } else if (!is.numeric(value) && !is.logical(value)) {
    "is not numeric"
  } else {
    if (length(dim(value)) < 2) value <- as.matrix(value)
    storage.mode(value) <- "double"
    attributes(value) <- list(dim = dim(value), dimnames = dimnames(value))
    value
  }
}

refuse_entry <- function(entry, problem, hint = NULL) {
  name <- paste(entry$label, collapse = "/")
  subject <- if (nzchar(name)) "{.val {name}}" else "It"
  fail("file", c(paste(subject, "{unclass(problem)}."), i = hint))
}

# Drops the entries that have a problem, and says so. One that was asked for by name is an error,
# unless it is only an empty place in a struct or cell array.
usable_entries <- function(entries, path, hint = NULL) {
  entries <- without_descriptions(entries)
  if (length(entries) == 0) fail("file", "It holds no numeric arrays.")
  problems <- vapply(entries, function(entry) c(entry$problem, "")[1], "")
  usable <- problems == ""
  fatal <- !usable & problems != "is empty" & vapply(entries, `[[`, NA, "requested")
  if (any(fatal) || length(entries) == 1 && !usable) {
    first <- which.max(fatal)
    refuse_entry(entries[[first]], problems[first], if (is.numeric(entries[[first]]$value)) hint)
  }
  # The toolboxes give each RDM a colour for plots.
  skipped <- which(!usable & !grepl("/colou?r$", vapply(entries, key_text, "")))
  if (!any(usable)) {
    fail("file", c("Nothing in it fits:", skipped_lines(entries[skipped]), i = hint))
  }
  if (length(skipped) > 0) {
    notify("skipped", c("Skipped in {.file {path}}:", skipped_lines(entries[skipped])))
  }
  entries[usable]
}

# One cli template a variable, for the first few.
skipped_lines <- function(entries, limit = 8) {
  keys <- vapply(entries, key_text, "")
  groups <- split(entries, in_given_order(keys))
  lines <- vapply(groups, function(group) {
    name <- paste(group[[1]]$label, collapse = "/")
    others <- if (length(group) > 1) sprintf(" (and %d more like it)", length(group) - 1)
    paste0(dQuote(name, FALSE), " ", group[[1]]$problem, others, ".")
  }, "")
  if (length(lines) > limit) lines <- c(lines[1:limit], paste(length(lines) - limit, "more."))
  rlang::set_names(gsub("([{}])", "\\1\\1", lines), rep("*", length(lines)))
}
