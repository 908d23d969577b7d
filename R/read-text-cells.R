# The cells of a table's body. fread() splits them and parses plain numbers; the columns that it
# leaves as text may hold numbers as spreadsheets show them.

with_columns <- function(table) {
  top <- row_cells(table$body[1], table)
  # R and pandas may write no cell above the row names, in a header that looks like data.
  if (length(top) == table$width - 1) {
    rest <- replace(table, "body", list(table$body[-1]))
    side <- body_columns(rest)[[1]]
    if (setequal(top, side) || is_automatic(top) && looks_like_names(side)) table <- rest
  }
  table$columns <- body_columns(table) %||% body_columns(even_rows(table)) %||%
    fail("file", "Its quotation marks do not pair up.")
  table
}

# NULL unless each line gives a row. The first column stays text, because it may hold names, and so
# do all if there are error cells, which fread() takes for missing values.
body_columns <- function(table) {
  text <- paste0(table$lines[table$body], "\n", collapse = "")
  is_text <- !table$filled | cumsum(table$filled) == 1 | table$decimal == table$separator |
    grepl("#[A-Z]", text, perl = TRUE)
  columns <- fread_columns(table, is_text[1:table$width], text = text)
  if (lengths(columns)[1] %in% length(table$body)) columns
}

# Numbers or text, named by their place in the file. None unless the rows have the usual width.
fread_columns <- function(table, is_text, ...) {
  columns <- try_or_null(suppressWarnings(data.table::fread(
    ..., sep = table$separator, dec = sub(table$separator, ".", table$decimal, fixed = TRUE),
    header = FALSE, colClasses = list(character = which(is_text)), col.names = paste(1:table$width),
    integer64 = "double", encoding = "UTF-8", showProgress = FALSE
  )))
  lapply(columns, function(x) if (is.numeric(x)) x else gsub("[\"\\\\]\"", "\"", paste(x)))
}

# Rows may differ only in empty cells at their ends.
even_rows <- function(table) {
  counts <- count_cells(table, table$body)
  is_odd <- counts != most_usual(counts)
  table$lines <- sub(sprintf("[ %s]+$", table$separator), "", table$lines, perl = TRUE)
  table$width <- unique(count_cells(table, table$body))
  if (any(is_odd) && length(table$width) > 1) {
    fail("file", "The table is ragged: line {table$body[is_odd][1]} has {counts[is_odd][1]}
      cell{?s}, but line {table$body[!is_odd][1]} has {counts[!is_odd][1]}.")
  }
  table
}

fits_mark <- function(cells, decimal) {
  grouping <- sprintf("[%s '\u00a0\u202f\u2019]", chartr(".,", ",.", decimal))
  whole <- sprintf("([0-9]+|[1-9][0-9]{0,2}(%s[0-9]{3})+)", grouping)
  digits <- sprintf("(%1$s([%2$s][0-9]*)?|[%2$s][0-9]+)(e[+\u2212-]?[0-9]+)?", whole, decimal)
  number <- sprintf("(?i)^\\s*([+\u2212-]?(%s|inf|infinity)|true|false)\\s*$", digits)
  grepl(paste(number, collapse = "|"), cells, perl = TRUE)
}

is_number_cell <- function(cells) fits_mark(cells, c(".", ","))
is_missing_cell <- function(cells) grepl("(?i)^(|-|na|-?nan|#?n/a)$", cells, perl = TRUE)

# Text other than what programs write in place of a number.
is_word_cell <- function(cells) {
  is_error <- grepl("^(#[A-Z/0]+[!?]?|(?i:none|null|err(or|:[0-9]+)?)|[?]+)$", cells, perl = TRUE)
  !is_number_cell(cells) & !is_missing_cell(cells) & !is_error
}

parse_numbers <- function(cells, decimal) {
  if (is.numeric(cells)) {
    return(cells)
  }
  cells[!fits_mark(cells, decimal)] <- NA
  cells <- gsub(sprintf("[^a-z0-9+\u2212%s-]", decimal), "", tolower(cells), perl = TRUE)
  as.numeric(sub("true", "1", sub("false", "0", chartr("\u2212,", "-.", cells))))
}

table_numbers <- function(table, chosen) {
  do.call(cbind, lapply(names(table$columns)[chosen], function(column) {
    cells <- table$columns[[column]]
    numbers <- as.double(parse_numbers(cells, table$decimal))
    row <- if (is.character(cells)) which(is.na(numbers) & !is_missing_cell(cells))[1] else NA
    if (!is.na(row)) {
      fail("file", "{.val {cells[row]}} on line {table$body[row]}, column {column}, is not a number
        with the decimal mark {.val {table$decimal}}.")
    }
    if (anyNA(numbers)) replace(numbers, is.nan(numbers), NA) else numbers
  }))
}

# "1,234" is a thousand or about one. Any cell that can be read only one way settles it.
guess_decimal <- function(table) {
  mark <- if (table$separator == ",") "(?<![^, ])\"[-0-9.]*,[0-9]" else "[0-9][.,]|[.,][0-9]"
  rows <- spread_sample(intersect(table$body, lines_with(mark, table$lines)))
  marked <- lapply(lapply(rows, row_cells, table), function(cells) {
    grep("[.,]", cells[is_number_cell(cells)], value = TRUE)
  })
  cells <- unlist(marked)
  fits <- vapply(c(".", ","), function(decimal) sum(fits_mark(cells, decimal)), 0)
  if (all(fits == length(cells)) && any(grepl(",", cells) | table$separator == ";")) {
    fail("file", "The mark in {.val {cells[1]}} on line {rep(rows, lengths(marked))[1]} could be for
      decimals or thousands: set {.arg decimal} to {.val {'.'}} or {.val {','}}.")
  }
  names(which.max(fits))
}
