# What all result tables share: a data frame that remembers how it was made.

# `about` becomes attributes. Subsetting keeps the class while all of `columns` remain.
new_result <- function(columns, class, about) {
  frame <- list2DF(columns)
  attributes(frame) <- c(attributes(frame), about, list(columns = names(columns)))
  class(frame) <- c(class, "repcompare_result", "data.frame")
  frame
}

result_attributes <- function(x) {
  about <- attributes(x)
  about[setdiff(names(about), c("names", "row.names"))]
}

#' @export
as.data.frame.repcompare_result <- function(x, ...) {
  attributes(x) <- list(names = names(x), row.names = .row_names_info(x, 0), class = "data.frame")
  as.data.frame(x, ...)
}

#' @export
`[.repcompare_result` <- function(x, ...) {
  part <- NextMethod()
  if (!is.data.frame(part)) {
    return(part)
  }
  part <- as.data.frame(part)
  if (all(attr(x, "columns") %in% names(part))) {
    attributes(part)[names(result_attributes(x))] <- result_attributes(x)
  }
  part
}

# Rows that were made in different ways have no settings in common, so they become a plain table.
#' @export
rbind.repcompare_result <- function(...) {
  parts <- Filter(Negate(is.null), list(...))
  joined <- do.call(rbind, lapply(parts, function(x) if (is.data.frame(x)) as.data.frame(x) else x))
  is_option <- rlang::names2(parts) %in% names(formals(rbind.data.frame))
  about <- lapply(parts[!is_option], result_attributes)
  about <- unique(pool_names(pool_names(about, "kernels"), "against"))
  if (length(about) == 1) attributes(joined)[names(about[[1]])] <- about[[1]]
  joined
}

# Tables of different kernels can be joined: each that lists its kernels gets the names of all.
pool_names <- function(about, side) {
  labels <- unique(unlist(lapply(about, `[[`, side), use.names = FALSE))
  lapply(about, function(part) if (is.null(part[[side]])) part else `[[<-`(part, side, labels))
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
# that are all NA, and users make factors of names.
plain_rows <- function(x) {
  lost <- lost_columns(x)
  if (length(lost) > 0) fail("argument", "The table has lost the column{?s} {.field {lost}}.")
  x <- x[!is.na(x$metric), ]
  for (column in intersect(c("from", "to", "model", "metric"), names(x))) {
    x[[column]] <- as.character(x[[column]])
  }
  if (is.factor(x[["size"]])) x$size <- as.integer(as.character(x$size))
  x
}

usable_rows <- function(x) {
  x <- plain_rows(x)
  if (nrow(x) == 0) fail("argument", "The table has no rows.")
  x
}

# Binding tables can give a pair two values, of which a matrix or a plot would show only one.
check_one_value <- function(x) {
  rows <- unique(as.data.frame(x)[c("from", "to", "metric", "estimate")])
  twice <- anyDuplicated(rows[1:3])
  if (twice > 0) {
    fail("argument", "The table has several values of {.val {rows$metric[twice]}} between
                      {.val {rows$from[twice]}} and {.val {rows$to[twice]}}: keep one.")
  }
  x
}

has_against <- function(x) !is.null(attr(x, "against"))

# The metrics that a user picked from those in the table `x`, or all of them.
chosen_metrics <- function(x, metrics, arg = "metrics") {
  if (is.null(metrics)) unique(x$metric) else check_metrics(metrics, unique(x$metric), arg)
}
