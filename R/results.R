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
  about <- unique(lapply(parts[!is_option], result_attributes))
  if (length(about) == 1) attributes(joined)[names(about[[1]])] <- about[[1]]
  joined
}

# The attributes of a result from prepare_comparison(): how it was made, and the kernels' order.
describe_comparison <- function(comparison, sizes = comparison$size) {
  settings <- comparison$settings
  noise <- vapply(sizes, noise_share, 1, noise = settings$noise)
  list(
    settings = c(
      list(stimuli = as.double(sizes), noise = noise),
      settings[c("method", "draws", "center", "readouts")]
    ),
    kernels = comparison$pairs$kernels,
    against = comparison$pairs$against
  )
}

check_result <- function(x, class, source) {
  if (!inherits(x, class)) refuse_argument(x, paste("a result of", source), "x")
  x
}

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
  x
}

usable_rows <- function(x) {
  x <- plain_rows(x)
  if (nrow(x) == 0) fail("argument", "The table has no rows.")
  x
}

has_against <- function(x) !is.null(attr(x, "against"))

# The metrics that a user picked from those in the table `x`, or all of them.
chosen_metrics <- function(x, metrics, arg = "metrics") {
  if (is.null(metrics)) unique(x$metric) else check_metrics(metrics, unique(x$metric), arg)
}
