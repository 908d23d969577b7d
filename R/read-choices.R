# Sorts a file's entries into data, what cannot be data and is skipped, and what could be either.

# Gives each entry the `slices` that `cut(entry)` finds in it, or the `problem` with it.
slice_entries <- function(entries, cut, axes) {
  lapply(entries[!are_settings(entries)], function(entry) {
    slices <- if (length(axes) == 2) pair_squares(entry$value)
    entry$value <- as_double_array(entry$value)
    slices <- slices %||% if (is.character(entry$value)) unclass(entry$value) else cut(entry)
    entry[c("slices", "used")] <- list(slices, attr(slices, "used"))
    if (is.character(slices)) with_problem(entry, slices) else with_stimuli(entry, axes)
  })
}

with_problem <- function(entry, problem) replace(entry, "problem", problem)

slice_size <- function(entry) nrow(entry$slices[[1]]) %||% condensed_size(length(entry$slices[[1]]))

# The places of a cell or struct array, and names that differ only in a number, are of one family.
entry_families <- function(entries) gsub("[0-9]+", "", per_entry(entries, "path"))

# A single string or number is a setting, unless arrays are of its family.
are_settings <- function(entries) {
  values <- lapply(entries, `[[`, "value")
  sizes <- lengths(values) * vapply(values, is.numeric, NA)
  families <- entry_families(entries)
  is_number <- sizes == 1 & any(sizes != 1) & !families %in% families[sizes > 1]
  is_string <- vapply(values, function(x) is.null(x) || is_text(x) && length(x) <= 1, NA)
  (is_number | is_string) & !vapply(entries, `[[`, NA, "requested")
}

# A plain double array, or the reason why `value` is none.
as_double_array <- function(value) {
  if (is.data.frame(value)) value <- as.matrix(value)
  if (length(value) > 0 && (is.numeric(value) || is.logical(value))) {
    if (length(dim(value)) < 2) value <- as.matrix(value)
    storage.mode(value) <- "double"
    `attributes<-`(value, list(dim = dim(value), dimnames = dimnames(value)))
  } else if (is.complex(value) || is_passed_over(value)) {
    if (is.complex(value)) complex_numbers() else value
  } else {
    if (length(value) == 0) "is empty" else "is not numeric"
  }
}

# What becomes of an entry of each grade, if it has as many stimuli as the best, and if it has not.
verdicts <- rbind(
  never = c("skip", "skip"), unlikely = c("ask", "skip"), possible = c("take", "skip"),
  likely = c("take", "ask"), certain = c("take", "take")
)

# `grade(entry)` says how much an entry looks like `what`. The best in the file are always taken.
keep_likely <- function(entries, grade, what) {
  open <- which(per_entry(entries, "problem") == "")
  grade_of <- function(entry) if (entry$requested || length(open) == 1) "certain" else grade(entry)
  grades <- vapply(entries[open], grade_of, "")
  ranks <- match(grades, rownames(verdicts))
  is_best <- ranks == max(0, ranks)
  sizes <- vapply(entries[open], slice_size, 0)
  is_usual <- sizes %in% if ("certain" %in% grades) sizes[is_best] else max(0, sizes[is_best])
  verdict <- ifelse(is_usual & is_best, "take", verdicts[cbind(ranks, 2 - is_usual)])
  problems <- c(skip = paste("does not look like", what), ask = paste(doubtful, what), take = "")
  replace(entries, open, Map(with_problem, entries[open], problems[verdict]))
}

doubtful <- "may or may not be"

# Drops the entries that have a problem, and says so. That is an error for one that was asked for,
# is doubtful, or is of a family with data, unless it has no numbers at all.
usable_entries <- function(entries, path, hint = NULL) {
  if (length(entries) == 0) fail("file", "It holds no numeric arrays.")
  problems <- per_entry(entries, "problem")
  paths <- per_entry(entries, "path")
  is_requested <- vapply(entries, `[[`, NA, "requested")
  is_used <- paths %in% unlist(lapply(entries[problems == ""], `[[`, "used")) & !is_requested
  is_data <- problems == "" & !is_used
  # The toolboxes give each RDM a colour for plots.
  is_skipped <- problems != "" & !is_used & (is_requested | !grepl("/colou?r$", paths))
  families <- entry_families(entries)
  is_kin <- families %in% families[is_data] & !grepl("not numeric|no table", problems)
  is_fatal <- is_skipped & problems != "is empty" &
    (is_requested | is_kin | startsWith(problems, doubtful))
  if (!any(is_data)) fail("file", c(problem_lines(entries[is_skipped]), i = hint))
  if (any(is_fatal)) refuse_part(problem_lines(entries[is_fatal]))
  if (any(is_skipped)) {
    notify("skipped", c("Skipped in {.file {path}}:", problem_lines(entries[is_skipped])))
  }
  entries[is_data]
}

# One cli template for each of the first few variables.
problem_lines <- function(entries, limit = 8) {
  entries <- entries[!duplicated(per_entry(entries, "path"))]
  names <- vapply(entries, function(entry) paste(entry$label, collapse = "/"), "")
  subjects <- ifelse(nzchar(names), dQuote(names, FALSE), "It")
  lines <- paste0(subjects, " ", per_entry(entries, "problem"), ".")
  if (length(lines) > limit) lines <- c(lines[1:limit], paste(length(lines) - limit, "more."))
  gsub("([{}])", "\\1\\1", unname(lines))
}
