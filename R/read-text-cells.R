# The cells of a table's body. fread() splits them and parses plain numbers; the columns that it
# leaves as text may hold numbers as spreadsheets show them.

# Gives the `columns`, named by their place in the file, the cells of the `top` row, and each row's
# `line`.
find_table <- function(lines, layout, separator = guess_separator(lines)) {
  text <- filled_lines(lines, separator)
  text <- find_body(if (layout$distances) fill_staircase(text) else text, layout)
  text$decimal <- layout$decimal %||% guess_decimal(text)
  first <- text$body[1]
  # R and pandas may write no cell above the row names.
  is_short <- length(row_cells(first, text)) == text$width - 1
  if (is_short) text$lines[first] <- paste0("\"\"", text$separator, text$lines[first])
  columns <- body_columns(text) %||% body_columns(even_rows(text))
  if (is.null(columns)) fail("file", "Its quotation marks do not pair up.")
  top <- row_cells(first, text)[seq_along(columns)]
  list(columns = columns, line = text$line[text$body], top = top, text = text, is_short = is_short)
}

# NULL unless each line gives a row. The first column stays text, because it may hold names.
body_columns <- function(text) {
  path <- tempfile()
  on.exit(unlink(path))
  writeLines(text$lines[text$body], path, useBytes = TRUE)
  as_text <- seq_len(if (text$decimal == text$separator) text$width else which.max(text$filled))
  columns <- fread_columns(path, text, as_text)
  # fread() also knows dates, and takes a spreadsheet's error cells for missing values.
  has_errors <- length(lines_with("#", text$lines[text$body])) > 0
  is_odd <- vapply(columns, function(x) is.object(x) | is.logical(x) | has_errors & anyNA(x), NA)
  if (any(is_odd)) columns <- fread_columns(path, text, union(as_text, which(is_odd)))
  if (length(columns[[1]]) == length(text$body)) columns
}

# NULL unless the rows have the usual width.
fread_columns <- function(path, text, as_text, skip = 0) {
  columns <- try_or_null(suppressWarnings(data.table::fread(
    file = path, sep = text$separator, dec = sub(text$separator, ".", text$decimal, fixed = TRUE),
    header = FALSE, skip = skip, colClasses = list(character = as_text), na.strings = "NA",
    integer64 = "double", encoding = "UTF-8", showProgress = FALSE
  )))
  if (length(columns) == text$width) {
    as_written <- function(x) gsub("[\"\\\\]\"", "\"", replace(x, is.na(x), "NA"))
    rapply(stats::setNames(c(columns), 1:text$width), as_written, "character", how = "replace")
  }
}

# Rows may differ only in empty cells at their ends.
even_rows <- function(text) {
  rows <- text$body
  counts <- count_cells(text, rows)
  text$lines[rows] <- sub(sprintf("[ %s]+$", text$separator), "", text$lines[rows], perl = TRUE)
  text$width <- unique(count_cells(text, rows))
  odd <- c(which.max(counts != most_usual(counts)), match(most_usual(counts), counts))
  if (length(text$width) > 1) refuse_ragged(text$line[rows[odd]], counts[odd])
  text
}

refuse_ragged <- function(lines, counts) {
  fail("file", "The table is ragged: line {lines[1]} has {counts[1]} cell{?s}, but line {lines[2]}
    has {counts[2]}.")
}

number_patterns <- vapply(c(".", ","), function(decimal) {
  grouping <- sprintf("[%s '\u00a0\u202f\u2019]", setdiff(c(".", ","), decimal))
  whole <- sprintf("(?:[0-9]+|[1-9][0-9]{0,2}(?:%s[0-9]{3})+)", grouping)
  digits <- sprintf("(?:%1$s(?:[%2$s][0-9]*)?|[%2$s][0-9]+)(?:e[+\u2212-]?[0-9]+)?", whole, decimal)
  sprintf("(?i)^\\s*(?:[+\u2212-]?(?:%s|inf|infinity)|true|false)\\s*$", digits)
}, "")

fits_mark <- function(cells, decimal) grepl(number_patterns[[decimal]], cells, perl = TRUE)
is_number_cell <- function(cells) grepl(paste(number_patterns, collapse = "|"), cells, perl = TRUE)
is_missing_cell <- function(cells) grepl("(?i)^(|-|na|-?nan|#?n/a)$", cells, perl = TRUE)
is_text_cell <- function(cells) !is_number_cell(cells) & !is_missing_cell(cells)

# Text other than what programs write in place of a number.
is_word_cell <- function(cells) {
  errors <- "^(#[A-Z/0]+[!?]?|(?i:none|null|err(or|:[0-9]+)?)|[?]+)$"
  is_text_cell(cells) & !grepl(errors, cells, perl = TRUE)
}

# Whether a column is written without decimals.
is_integral <- function(x) if (is.numeric(x)) is.integer(x) else !any(grepl("[.,]", x))

parse_numbers <- function(cells, decimal) {
  if (is.numeric(cells)) {
    return(cells)
  }
  cells[!fits_mark(cells, decimal)] <- NA
  cells <- gsub("\u2212", "-", tolower(cells), fixed = TRUE)
  cells <- gsub(sprintf("[^a-z0-9+%s-]", decimal), "", cells, perl = TRUE)
  as.numeric(sub("true", "1", sub("false", "0", sub(",", ".", cells, fixed = TRUE))))
}

# The chosen columns as a matrix, or an error for the first cell that is no number.
table_numbers <- function(table, chosen) {
  do.call(cbind, lapply(which(unname(chosen)), function(i) {
    cells <- table$columns[[i]]
    numbers <- as.double(parse_numbers(cells, table$text$decimal))
    row <- if (is.character(cells)) which(is.na(numbers) & !is_missing_cell(cells))[1]
    if (isTRUE(row > 0)) {
      fail("file", "{.val {cells[row]}} on line {table$line[row]}, column {names(table$columns)[i]},
        is not a number with the decimal mark {.val {table$text$decimal}}.")
    }
    if (anyNA(numbers)) replace(numbers, is.na(numbers), NA) else numbers
  }))
}

# "1,234" is a thousand or about one. Any cell that can be read only one way settles it.
guess_decimal <- function(text) {
  comma <- if (text$separator == ",") "(?<![^, ])\"[-0-9.]*,[0-9]" else ","
  rows <- spread_sample(text$body[lines_with(comma, text$lines[text$body])])
  if (length(rows) > 0 || text$separator == ";") rows <- sort(c(rows, spread_sample(text$body)))
  marked <- lapply(rows, function(row) grep("[.,]", row_cells(row, text), value = TRUE))
  cells <- rlang::set_names(c(character(), unlist(marked)), rep(text$line[rows], lengths(marked)))
  cells <- cells[is_number_cell(cells)]
  fits <- vapply(c(".", ","), function(decimal) sum(fits_mark(cells, decimal)), 0)
  if (all(fits == length(cells)) && any(grepl(",", cells) | text$separator == ";")) {
    fail("file", "The mark in {.val {cells[1]}} on line {names(cells)[1]} could be for decimals or
      thousands: set {.arg decimal} to {.val {'.'}} or {.val {','}}.")
  }
  names(which.max(fits))
}
