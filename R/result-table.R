# What all result tables share: a data frame that remembers how it was made.

# `about` becomes attributes. Subsetting keeps the class while all of `columns` remain, and `rows`
# counts the rows that `about` is known to describe.
new_result <- function(columns, class, about) {
  class <- c(class, "repcompare_result", "data.frame")
  as_result(list2DF(columns), c(about, list(columns = names(columns), rows = 0L, class = class)))
}

# `frame` with the attributes `about`, if it has the columns that they call for.
as_result <- function(frame, about) {
  frame <- bare_frame(frame)
  if (all(about$columns %in% names(frame))) {
    if (!is.null(about$rows)) about$rows <- nrow(frame)
    for (name in names(about)) attr(frame, name) <- about[[name]]
  }
  frame
}

# Some functions, such as rbind.data.frame(), add rows under the first table's attributes.
result_attributes <- function(x) {
  about <- attributes(x)
  about <- about[setdiff(names(about), c("names", "row.names"))]
  if (isTRUE(nrow(x) > about$rows)) without_settings(x) else about
}

# The attributes that stay true whatever rows join `x`. Only tables of pairs can do with so few.
without_settings <- function(x) {
  if (!is.null(pair_kind(x))) {
    about <- attributes(x)
    kept <- about[intersect(c("class", "columns", "kernels", "against", "pairs"), names(about))]
    c(kept, if (!holds_old_alignment(x)) list(metrics = current_definitions))
  }
}

# What a table that is computed from `x` inherits.
provenance <- function(x) {
  about <- result_attributes(x)
  about[setdiff(names(about), c("class", "columns", "rows"))]
}

known_settings <- function(x) {
  result_attributes(x)$settings %||% fail("argument", c(
    "This needs the table's settings, which are not known for every row.",
    i = "Join tables with {.fn rbind}, which keeps the settings that they share."
  ))
}

#' @export
as.data.frame.repcompare_result <- function(x, ...) {
  as.data.frame(bare_frame(x), ...)
}

bare_frame <- function(x) {
  attributes(x) <- list(names = names(x), row.names = .row_names_info(x, 0), class = "data.frame")
  x
}

#' @export
`[.repcompare_result` <- function(x, ...) {
  part <- NextMethod()
  if (is.data.frame(part)) as_result(part, result_attributes(x)) else part
}

check_result <- function(x, class, source) {
  if (!inherits(x, class)) {
    fail("argument", c(
      "{.arg x} must be a result of {source}, not {describe(x)}.",
      i = if (is_plain_table(x)) "Text files and {.fn merge} drop a result's settings, which
        {.fn saveRDS} and subsetting keep."
    ))
  }
  x
}

is_plain_table <- function(x) is.data.frame(x) && !inherits(x, "repcompare_result")

lost_columns <- function(x) setdiff(attr(x, "columns"), names(x))

# Undoes what everyday handling does to a table: subsetting by a condition that is NA leaves rows
# that are all NA, and users make factors of names and sizes.
plain_rows <- function(x) {
  lost <- lost_columns(x)
  if (length(lost) > 0) fail("argument", "The table has lost the column{?s} {.field {lost}}.")
  blank <- is.na(x[["metric"]] %||% x[[attr(x, "columns")[1]]])
  x <- if (any(blank)) x[!blank, ] else as_result(x, result_attributes(x))
  for (column in intersect(attr(x, "columns"), names(Filter(is.factor, as.list(x))))) {
    text <- as.character(x[[column]])
    is_count <- column %in% c("size", "readouts", "accuracy")
    x[[column]] <- if (is_count) utils::type.convert(text, as.is = TRUE) else text
  }
  x
}

usable_rows <- function(x) {
  x <- plain_rows(x)
  if (nrow(x) == 0) fail("argument", "The table has no rows.")
  x
}

has_against <- function(x) !is.null(attr(x, "against"))

# Whether the user chose the pairs, so that their order means something.
has_listed_pairs <- function(x) any(attr(x, "pairs", exact = TRUE) %in% c("matched", "listed"))

# The metrics that a user picked from those in the table `x`, or all of them.
chosen_metrics <- function(x, metrics, arg = "metrics") {
  known <- unique(row_metrics(x))
  if (is.null(metrics)) known else check_metrics(metrics, known, arg)
}

chosen_metric <- function(x, metric, arg = "metric") {
  if (length(metric_list(metric)) > 1) refuse_argument(metric, "one metric", arg)
  chosen_metrics(x, metric, arg)[1]
}
