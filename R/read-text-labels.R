# Decides whether a table's first row and first column are names. That is plain where they hold
# text; the work is in names that are numbers, such as pandas' 0, 1, 2.

find_labels <- function(table, layout) {
  cells <- table$cells
  header <- layout$header %||% (table$has_header || has_numeric_header(cells, layout))
  below <- seq_len(nrow(cells)) > header
  has_corner <- header && ncol(cells) > 1 && (is_corner(cells[1, 1]) || repeats_header(cells))
  labels <- list(
    header = header, row_names = layout$row_names %||% (has_corner || holds_names(cells[below, 1]))
  )
  square <- if (layout$square) square_labels(table, labels, layout)
  square %||% counted_labels(cells, labels, layout)
}

# What stands above a column of names.
is_corner <- function(cell) {
  words <- "(stim|stimulus|stimuli|image|item|trial|condition)([ _.]?(id|name))?"
  grepl(sprintf("^(|unnamed: 0|index|row|id|name|label|%s)$", words), cell, ignore.case = TRUE)
}

repeats_header <- function(cells) {
  !is_number_cell(cells[1, 1]) && nrow(cells) == ncol(cells) && setequal(cells[1, -1], cells[-1, 1])
}

# A first row of numbers, beside a corner that is not one.
has_numeric_header <- function(cells, layout) {
  if (min(dim(cells)) < 2 || is_number_cell(cells[1, 1])) {
    return(FALSE)
  }
  side <- cells[-1, 1]
  is_numbered <- are_identifiers(cells[1, -1]) & are_identifiers(side)
  if (!is_corner(cells[1, 1])) {
    return(is_numbered & repeats_header(cells))
  }
  names_columns <- any(is_numbered, holds_names(side), is_index(side), layout$row_names)
  if (!names_columns && has_doubtful_margins(cells)) refuse_ambiguous(cells[1, ], "row", "header")
  names_columns
}

# A kernel's first row repeats its first column, as names would. Whole numbers around decimals may
# be names even if one is missing or repeated; counted_labels() sees to a header that counts up.
has_doubtful_margins <- function(cells) {
  is_whole <- function(margin) is_integral(margin) && mean(is_number_cell(margin)) > 0.5
  repeats_header(cells) || is_whole(cells[1, -1]) && is_whole(cells[-1, 1]) &&
    !is_integral(cells) && !counts_from(cells[1, -1], 0L)
}

are_identifiers <- function(cells) {
  numbers <- suppressWarnings(as.numeric(cells))
  all(is.finite(numbers) & numbers >= 0 & numbers %% 1 == 0) && !anyDuplicated(cells)
}

counts_from <- function(cells, start) all(cells == sprintf("%d", seq_along(cells) + start - 1L))

is_index <- function(cells) counts_from(cells, 0L) || counts_from(cells, 1L)

# A few words among decimals are damaged numbers, and are reported as such.
holds_names <- function(cells) {
  is_text <- is_text_cell(cells)
  mean(is_text) > 0.5 || sum(is_text) > 1 && are_identifiers(cells[!is_text])
}

# A kernel is square, so a spare row or column of whole numbers can only be its names.
square_labels <- function(table, labels, layout) {
  cells <- table$cells
  numbers <- table$numbers
  numbers[is.na(numbers)] <- suppressWarnings(parse_marked(cells[is.na(numbers)], ","))
  rows <- seq_len(nrow(cells)) > labels$header
  columns <- seq_len(ncol(cells)) > labels$row_names
  if (sum(rows) == sum(columns) + 1 && is.null(layout$header) && all(rows)) {
    labels$header <- names_square(cells[1, columns], numbers[-1, columns])
  } else if (sum(columns) == sum(rows) + 1 && is.null(layout$row_names) && all(columns)) {
    labels$row_names <- names_square(cells[rows, 1], numbers[rows, -1])
  }
  if (nrow(cells) - labels$header == ncol(cells) - labels$row_names) labels
}

names_square <- function(names, square) {
  length(names) > 1 && are_identifiers(names) &&
    (is_index(names) || !anyNA(square) && isSymmetric(square, tol = 1e-4))
}

# Where the shape says nothing, a row or column that counts up is names if the rest has decimals.
counted_labels <- function(cells, labels, layout) {
  if (is.null(layout$header) && !labels$header && nrow(cells) > 1) {
    # A word in the corner names the index.
    has_side <- labels$row_names || !is_number_cell(cells[1, 1]) && ncol(cells) > 1
    columns <- seq_len(ncol(cells)) > has_side
    if (counts_from(cells[1, columns], 0L)) {
      accept_counted(cells[1, columns], cells[-1, columns], "row", "header")
      labels <- list(header = TRUE, row_names = layout$row_names %||% has_side)
    }
  }
  if (is.null(layout$row_names) && !labels$row_names) {
    below <- seq_len(nrow(cells)) > labels$header
    labels$row_names <- has_counted_column(cells[below, , drop = FALSE])
    if (!labels$row_names) mention_identifiers(cells[below, , drop = FALSE])
  }
  labels
}

has_counted_column <- function(cells) {
  counts <- min(dim(cells)) > 1 &&
    (counts_from(cells[, 1], 0L) || counts_from(cells[, 1], 1L) && !is_integral(cells[, -1]))
  if (counts) accept_counted(cells[, 1], cells[, -1], "column", "row_names")
  counts
}

# Read as a feature, a column of image numbers would outweigh all the others.
mention_identifiers <- function(cells) {
  first <- cells[, 1]
  if (nrow(cells) > 2 && is_integral(first) && are_identifiers(first) && !is_integral(cells)) {
    notify("names", "Took the first column ({first_few(first)}) for data. If it names the stimuli,
      set {.code row_names = TRUE}.")
  }
}

is_integral <- function(cells) !any(grepl("[.,]", cells))

accept_counted <- function(counting, rest, side, argument) {
  if (length(counting) < 2 || is_integral(rest)) refuse_ambiguous(counting, side, argument)
  notify("names", "Took the first {side} ({first_few(counting)}) for names. If it is data, set
    {.code {argument} = FALSE}.")
}

refuse_ambiguous <- function(cells, side, argument) {
  fail("file", c(
    "Its first {side} ({first_few(cells)}) could be names or data.",
    i = "Set {.arg {argument}} to {.code TRUE} for names or {.code FALSE} for data."
  ))
}

# Gives a square table the same names, in the same order, on both sides where they allow it.
match_margins <- function(values) {
  if (nrow(values) != ncol(values)) {
    return(values)
  }
  values <- match_columns_to_rows(values)
  rows <- rownames(values)
  columns <- colnames(values)
  plain <- function(names) tolower(make.names(names, unique = TRUE))
  if (is_automatic(rows) || is_automatic(columns) || identical(plain(rows), plain(columns))) {
    dimnames(values) <- square_names(kernel_labels(values) %||% columns)
  }
  values
}
