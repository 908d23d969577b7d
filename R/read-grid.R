# A grid is a text file or a sheet as cells: their `text`, the `numbers` among them, and a table of
# the `others` with their row, column and kind. Each row has its place in `lines` and its number of
# cells in `counts`, after whose end all rows are full.

# `text` is a list of columns. Where `numbers` are given, it may be NA or end early. A `decimal`
# mark that is NULL is worked out.
new_grid <- function(text, decimal, numbers = matrix(NA_real_, length(text[[1]]), length(text)),
                     separator = "\t", counts = NULL, lines = seq_len(nrow(numbers))) {
  counts <- c(counts, rep(length(text), nrow(numbers) - length(counts)))
  cells <- unlist(text, use.names = FALSE)
  decimal <- decimal %||% find_decimal(cells, separator)
  at <- cbind(row = sequence(lengths(text)), column = rep(seq_along(text), lengths(text)))
  open <- which(is.na(numbers[at]))
  parsed <- parse_numbers(cells[open], decimal)
  if (!all(is.na(parsed))) numbers[at[open, , drop = FALSE]] <- parsed
  open <- open[is.na(parsed)]
  others <- data.frame(at[open, , drop = FALSE], kind = cell_kinds(trimws(cells[open])))
  rlang::dots_list(text, numbers, others, counts, lines, separator, decimal, .named = TRUE)
}

fits_mark <- function(cells, decimal) {
  grouping <- sprintf("[%s '\u00a0\u202f\u2019]", chartr(".,", ",.", decimal))
  whole <- sprintf("([0-9]+|[1-9][0-9]{0,2}(%s[0-9]{3})+)", grouping)
  digits <- sprintf("(%1$s([%2$s][0-9]*)?|[%2$s][0-9]+)(e[+\u2212-]?[0-9]+)?", whole, decimal)
  number <- sprintf("(?i)^\\s*([+\u2212-]?(%s|inf|infinity)|true|false)\\s*$", digits)
  grepl(paste(number, collapse = "|"), cells, perl = TRUE)
}

is_number_cell <- function(cells) fits_mark(cells, c(".", ","))

# "1,234" is a thousand or about one. The cells that can be read only one way settle it.
find_decimal <- function(text, separator) {
  marked <- text[grepl(if (separator == ";") "[.,]" else ",", text, perl = TRUE)]
  marked <- if (any(is_number_cell(marked))) grep("[.,]", text[is_number_cell(text)], value = TRUE)
  fits <- vapply(c(".", ","), function(decimal) sum(fits_mark(marked, decimal)), 0)
  if (min(fits) == max(1, length(marked))) refuse_mark(marked[1], "for thousands")
  names(which.max(fits))
}

refuse_mark <- function(cell, other) {
  fail("file", "The mark in {.val {cell}} could be for decimals or {other}: set {.arg decimal}.")
}

parse_numbers <- function(cells, decimal) {
  cells[!fits_mark(cells, decimal)] <- NA
  dressed <- grep(if (decimal == ".") "[^-+.0-9eE]" else "", cells, perl = TRUE)
  bare <- gsub(sprintf("[^a-z0-9+\u2212%s-]", decimal), "", tolower(cells[dressed]), perl = TRUE)
  bare <- sub("true", "1", sub("false", "0", chartr("\u2212,", "-.", bare)))
  as.numeric(replace(cells, dressed, bare))
}

# What a cell is if it is no number: the last that fits. An error is what programs write in place
# of a number, and a quantity is a number in some dress, such as "(0.5)" or "12 ms".
kind_patterns <- c(
  word = "", empty = "^$", dash = "^-+$", missing = "(?i)^(na|-?nan|#?n/a)$",
  quantity = "^[^\\pL\\pN]*\\pN[\\pN.,]*(?<![.,])(e[-+]?\\pN+)?( ?\\pL{1,3}|[^\\pL\\pN]*)$",
  error = "^(#[A-Z][A-Z/0]+[!?]|(?i:none|null|err(or|:[0-9]+)?)|[?]+|##+)$"
)

cell_kinds <- function(cells) {
  fits <- do.call(cbind, lapply(kind_patterns, grepl, unique(cells), perl = TRUE))
  factor(colnames(fits), colnames(fits))[max.col(fits, "last")][match(cells, unique(cells))]
}

# For each row (`margin` 1) or column (2), how many cells of each kind it has `within` some of the
# others.
tally_cells <- function(grid, margin, within = seq_len(dim(grid$numbers)[3 - margin])) {
  others <- lapply(grid$others, `[`, grid$others[[3 - margin]] %in% within)
  counts <- lapply(split(others[[margin]], others$kind), tabulate, dim(grid$numbers)[margin])
  number <- length(within) - Reduce(`+`, counts)
  c(counts, list(number = number, filled = length(within) - counts$empty))
}

# pandas writes the name 7 as 7.0 in a column of floats.
cell_text <- function(grid, rows, columns) {
  text <- sub("^([0-9]+)[.]0$", "\\1", trimws(unlist(lapply(grid$text[columns], `[`, rows))))
  replace(text, is.na(text), label_text(grid$numbers[rows, columns][is.na(text)]))
}

# The numbers in a block of cells, none of which may be text.
cell_numbers <- function(grid, rows, columns) {
  is_inside <- grid$others$row %in% rows & grid$others$column %in% columns
  bad <- grid$others[is_inside & grid$others$kind %in% c("error", "quantity", "word"), ]
  if (nrow(bad) > 0) {
    at <- paste(c("line", "column"), c(grid$lines[bad$row[1]], bad$column[1]))
    fail("file", "{.val {grid$text[[bad$column[1]]][bad$row[1]]}} on {at[1]}, {at[2]}, is not a
      number with the decimal mark {.val {grid$decimal}}. For names, set {.arg header} or
      {.arg row_names}. To leave it out, set {.arg omit} to {.or {.val {at}}}.", places = at)
  }
  grid$numbers[rows, columns, drop = FALSE]
}
