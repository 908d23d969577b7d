# Tables of pairs as matrices.

#' @rdname distances
#' @export
as.matrix.repcompare_result <- function(x, metric = NULL, column = NULL, at = NULL, ...) {
  kind <- pair_kind(x)
  if (is.null(kind)) {
    return(as.matrix(as.data.frame(x), ...))
  }
  check_dots(...)
  x <- rows_at(usable_rows(x), at, "at")
  column <- check_choice(column %||% kind$value, names(Filter(is.numeric, as.list(x))), "column")
  pair_matrix(x, column, which(row_metrics(x) == chosen_metric(x, metric)))
}

#' @rdname distances
#' @importFrom stats as.dist
#' @export
as.dist.repcompare_result <- function(m, diag = FALSE, upper = FALSE) {
  check_all_pairs(m, "This")
  if (!is.logical(diag)) {
    fail("argument", "To choose the metric, use {.code as.dist(as.matrix(m, metric))}.")
  }
  m <- usable_rows(m)
  structure(stats::as.dist(as.matrix(m), diag, upper), method = m[["metric"]][1])
}

# Whether both ends of the pairs come from one set, so that their order does not matter.
is_square <- function(x) identical(pair_kind(x)$ends, c("from", "to")) && !has_against(x)

check_all_pairs <- function(x, subject) {
  if (!is_square(x)) {
    fail("argument", c(
      "{subject} needs the distances between all pairs of one set of representations.",
      i = if (has_against(x)) "Leave out {.arg against}."
    ))
  }
}

# The rows of one subset size, number of readouts or accuracy: by default the largest.
rows_at <- function(x, at, arg) {
  along <- pair_kind(x)$along
  if (is.null(along)) {
    if (!is.null(at)) fail("argument", "{.arg {arg}} does not apply to this table.")
    return(x)
  }
  at <- at %||% max(x[[along]])
  if (!is_number(at) || !at %in% x[[along]]) {
    refuse_argument(at, paste("one of", toString(label_text(unique(x[[along]])))), arg)
  }
  x[x[[along]] == at, ]
}

# It works on columns, because taking millions of `rows` from a data frame is slow.
pair_matrix <- function(x, column, rows) {
  ends <- lapply(pair_kind(x)$ends, function(end) x[[end]][rows])
  values <- x[[column]][rows]
  names <- matrix_names(x, unique(ends[[1]]), unique(ends[[2]]))
  from <- match(ends[[1]], names[[1]])
  to <- match(ends[[2]], names[[2]])
  result <- matrix(NA_real_, length(names[[1]]), length(names[[2]]), dimnames = names)
  if (is_square(x)) {
    diag(result) <- self_value(x, column, rows)
    result[cbind(to, from)] <- values
  }
  cells <- cbind(from, to)
  result[cells] <- values
  # Binding tables can give a pair two values, of which a matrix would show only one.
  kept <- result[cells]
  twice <- rows[which(kept != values | is.na(kept) != is.na(values))[1]]
  if (!is.na(twice)) refuse_second_value(x[twice, ])
  result
}

# The remembered order, followed by any names that the user has put in since.
matrix_names <- function(x, from, to) {
  in_order <- function(known, present) union(intersect(known, present), present)
  if (is_square(x)) {
    return(rep(list(in_order(attr(x, "kernels"), c(from, to))), 2))
  }
  list(in_order(attr(x, "kernels"), from), in_order(attr(x, "against"), to))
}

# A metric of the user's own that goes below zero is not zero for equal representations.
self_value <- function(x, column, rows) {
  kind <- pair_kind(x)
  own <- any(is_own(stored_metrics(x, x[["metric"]][rows[1]])))
  if (column != kind$value) {
    if (column %in% c("se", "sd", "stimulus_se")) 0 else NA
  } else {
    if (own && any(x[[column]][rows] < 0, na.rm = TRUE)) NA else kind$self
  }
}

refuse_second_value <- function(row) {
  kind <- pair_kind(row)
  fail("argument", "The table has several values of {.val {what}} between {.val {ends}}: keep one.",
    .envir = rlang::env(what = row[["metric"]] %||% kind$value, ends = unlist(row[kind$ends]))
  )
}
