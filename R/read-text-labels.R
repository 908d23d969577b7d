# Decides whether a table's first row and first column are names. That is plain where they hold
# text; the work is in names that are numbers, such as pandas' 0, 1, 2.

find_labels <- function(table, layout) {
  cells <- table$cells
  has_corner <- min(dim(cells)) > 1 && cells[1, 1] %in% c("", "Unnamed: 0") &&
    (table$has_header || is_whole(cells[1, -1]) || setequal(cells[1, -1], cells[-1, 1]))
  header <- layout$header %||% (table$has_header || has_corner)
  below <- seq_len(nrow(cells)) > header
  row_names <- layout$row_names %||% (
    header && has_corner || holds_names(cells[below, 1]) ||
      header && grepl(label_columns, cells[1, 1], ignore.case = TRUE) && ncol(cells) > 1
  )
  labels <- list(header = header, row_names = row_names)
  if (layout$square) {
    square <- square_labels(table, labels, layout)
    if (!is.null(square)) {
      return(square)
    }
  }
  counted_labels(table, labels, layout)
}

label_columns <- "^(index|row|id|name|label|(stim|stimulus|image|item|trial)([ _.]?(id|name))?)$"

is_whole <- function(cells) all(grepl("^[0-9]+$", cells))

counts_from <- function(cells, start) all(cells == sprintf("%d", seq_along(cells) + start - 1L))

is_index <- function(cells) counts_from(cells, 0L) || counts_from(cells, 1L)

# A few words among decimals are damaged numbers, and are reported as such.
holds_names <- function(cells) {
  is_text <- is_text_cell(cells)
  mean(is_text) > 0.5 || any(is_text) && is_whole(cells[!is_text]) && !anyDuplicated(cells)
}

# A kernel is square, so a spare row or column of whole numbers can only be its names.
square_labels <- function(table, labels, layout) {
  cells <- table$cells
  # With a title in the corner, the numbers beside it repeat those below it.
  if (is.null(layout$header) && !table$is_number[1, 1] && nrow(cells) == ncol(cells) &&
    nrow(cells) > 1 && setequal(cells[1, -1], cells[-1, 1])) {
    return(list(header = TRUE, row_names = layout$row_names %||% TRUE))
  }
  spare <- (nrow(cells) - labels$header) - (ncol(cells) - labels$row_names)
  if (spare == 1 && is.null(layout$header) && !labels$header) {
    labels$header <- names_symmetric(cells[, seq_len(ncol(cells)) > labels$row_names, drop = FALSE])
    spare <- spare - labels$header
  } else if (spare == -1 && is.null(layout$row_names) && !labels$row_names) {
    labels$row_names <- names_symmetric(t(cells[seq_len(nrow(cells)) > labels$header, , drop = FALSE]))
    spare <- spare + labels$row_names
  }
  if (spare == 0) labels
}

# Whether the first row can name the square below it.
names_symmetric <- function(cells) {
  names <- cells[1, ]
  if (length(names) < 2 || !is_whole(names) || anyDuplicated(names)) {
    return(FALSE)
  }
  square <- matrix(suppressWarnings(as.numeric(chartr(",", ".", cells[-1, ]))), length(names))
  is_index(names) || !anyNA(square) && isSymmetric(square, tol = 1e-4)
}

# Where the shape says nothing, a row or column that counts up is names if the rest has decimals.
counted_labels <- function(table, labels, layout) {
  cells <- table$cells
  if (is.null(layout$header) && !labels$header && nrow(cells) > 1) {
    # A word in the corner names the index, unless the rows below have names too.
    has_index <- !table$is_number[1, 1] && ncol(cells) > 1
    columns <- seq_len(ncol(cells)) > (has_index || labels$row_names)
    if (counts_from(cells[1, columns], 0L)) {
      labels$header <- guess_counted(cells[1, columns], cells[-1, columns], "row", "header")
      labels$row_names <- layout$row_names %||% (has_index || labels$row_names)
    }
  }
  below <- seq_len(nrow(cells)) > labels$header
  if (is.null(layout$row_names) && !labels$row_names && ncol(cells) > 1 && sum(below) > 1) {
    first <- cells[below, 1]
    if (counts_from(first, 0L) || counts_from(first, 1L) && !is_integral(cells[below, -1])) {
      labels$row_names <- guess_counted(first, cells[below, -1], "column", "row_names")
    }
  }
  labels
}

is_integral <- function(cells) !any(grepl("[.,]", cells))

guess_counted <- function(counting, rest, side, argument) {
  shown <- paste0(toString(utils::head(counting, 3)), if (length(counting) > 3) ", ...")
  if (length(counting) < 2 || is_integral(rest)) {
    fail("file", c(
      "Its first {side} ({shown}) could be names, as pandas writes them, or data.",
      i = "Set {.arg {argument}} to {.code TRUE} for names or {.code FALSE} for data."
    ))
  }
  notify("names", "Took the first {side} ({shown}) for names. If it is data, set
    {.code {argument} = FALSE}.")
  TRUE
}

# Gives a square table the same names, in the same order, on both sides where they allow it.
match_margins <- function(values) {
  rows <- rownames(values)
  columns <- colnames(values)
  if (nrow(values) != ncol(values) || is.null(c(rows, columns))) {
    return(values)
  }
  is_automatic <- function(names) is_index(sub("^[VX]", "", names))
  if (setequal(rows, columns) && !anyDuplicated(rows)) {
    return(values[, match(rows, columns), drop = FALSE])
  }
  if (is_automatic(columns) && !is.null(rows) || identical(make.names(rows, TRUE), columns)) {
    colnames(values) <- rows
  } else if (is_automatic(rows)) {
    rownames(values) <- columns
  }
  values
}
