# The cells of a table's body. fread() splits them and parses plain numbers; the columns that it
# leaves as text may hold numbers as spreadsheets show them.

# Gives the `numbers`, the `cells` of the columns that were text, those of the `top` row, and each
# row's `line` and each `column` in the file.
read_body <- function(text, decimal) {
  rows <- text$body
  top <- row_cells(rows[1], text)
  # R and pandas may write no cell above the row names.
  is_short <- length(top) == text$width - 1 && length(rows) > 1
  if (is_short) text$lines[rows[1]] <- paste("\"\"", text$lines[rows[1]], sep = field_mark(text))
  decimal <- decimal %||% guess_decimal(text)
  columns <- read_columns(text, decimal) %||% read_columns(even_rows(text), decimal)
  if (is.null(columns)) fail("file", "Its quotation marks do not pair up.")
  is_plain <- vapply(columns, is.numeric, NA)
  numbers <- replace(columns, !is_plain, lapply(columns[!is_plain], parse_numbers, decimal))
  list(
    numbers = matrix(as.double(unlist(numbers)), length(rows)),
    cells = replace(columns, is_plain, list(NULL)), top = c(if (is_short) "", top)[seq_along(columns)],
    is_whole = vapply(columns, function(x) is.integer(x) || !is.double(x) && is_integral(x), NA),
    is_wordy = vapply(columns, function(x) is.character(x) && holds_names(x), NA),
    line = text$line[rows], column = seq_along(columns), decimal = decimal, is_short = is_short
  )
}

field_mark <- function(text) if (text$separator == "") " " else text$separator

# NULL unless every line gives a row of the usual width.
read_columns <- function(text, decimal) {
  lines <- text$lines[text$body]
  path <- tempfile()
  on.exit(unlink(path))
  writeLines(lines, path, useBytes = TRUE)
  read <- function(as_text) {
    suppressWarnings(data.table::fread(
      file = path, sep = field_mark(text), dec = if (decimal == field_mark(text)) "." else decimal,
      header = FALSE, skip = 0, na.strings = "NA", colClasses = list(character = as_text),
      integer64 = "double", logical01 = FALSE, keepLeadingZeros = FALSE, encoding = "UTF-8",
      data.table = FALSE, showProgress = FALSE, verbose = FALSE
    ))
  }
  as_text <- seq_len(if (decimal == field_mark(text)) text$width else which.min(text$blank))
  columns <- tryCatch(read(as_text), error = function(error) NULL)
  if (!identical(dim(columns), c(length(lines), text$width))) {
    return(NULL)
  }
  # fread() also knows dates, and takes a spreadsheet's error cells for missing values.
  has_errors <- any(grepl("#", lines, perl = TRUE, useBytes = TRUE))
  is_odd <- vapply(columns, function(x) is.object(x) || is.logical(x) || has_errors && anyNA(x), NA)
  if (any(is_odd)) columns <- read(union(as_text, which(is_odd)))
  lapply(unname(as.list(columns)), function(x) {
    if (is.character(x)) gsub("[\"\\\\]\"", "\"", replace(x, is.na(x), "NA"), perl = TRUE) else x
  })
}

# Rows may differ only in empty cells at their ends.
even_rows <- function(text) {
  rows <- text$body
  counts <- count_cells(text, rows)
  text$lines[rows] <- sub(sprintf("[ %s]+$", text$separator), "", text$lines[rows], perl = TRUE)
  reach <- count_cells(text, rows)
  if (any(counts != counts[1]) && any(reach != reach[1])) {
    usual <- most_usual(counts)
    odd <- which.max(counts != counts[usual])
    refuse_ragged(text$line[rows[c(odd, usual)]], counts[c(odd, usual)])
  }
  text$width <- reach[1]
  text
}

refuse_ragged <- function(lines, counts) {
  fail("file", c(
    "The table is ragged: line {lines[1]} has {counts[1]} cell{?s}, but line {lines[2]} has
     {counts[2]}.",
    i = if (counts[1] <= 2) "If it is one triangle of an RDM, set {.arg distance}."
  ))
}

number_pattern <- function(decimal) {
  grouping <- sprintf("[%s '\u00a0\u202f\u2019]", setdiff(c(".", ","), decimal))
  whole <- sprintf("(?:[0-9]+|[1-9][0-9]{0,2}(?:%s[0-9]{3})+)", grouping)
  digits <- sprintf("(?:%1$s(?:[%2$s][0-9]*)?|[%2$s][0-9]+)(?:e[+\u2212-]?[0-9]+)?", whole, decimal)
  sprintf("(?i)^\\s*(?:[+\u2212-]?(?:%s|inf|infinity)|true|false)\\s*$", digits)
}

number_patterns <- vapply(c(".", ","), number_pattern, "")

fits_mark <- function(cells, decimal) grepl(number_patterns[[decimal]], cells, perl = TRUE)

is_number_cell <- function(cells) grepl(paste(number_patterns, collapse = "|"), cells, perl = TRUE)

is_missing_cell <- function(cells) grepl("(?i)^(|-|na|-?nan|#?n/a)$", cells, perl = TRUE)

is_text_cell <- function(cells) !is_number_cell(cells) & !is_missing_cell(cells)

is_error_cell <- function(cells) {
  grepl("^(#[A-Z/0]+[!?]?|(?i:none|null|err(or|:[0-9]+)?)|[?]+)$", cells, perl = TRUE)
}

is_integral <- function(cells) !any(grepl("[.,]", cells))

parse_numbers <- function(cells, decimal) {
  cells[!fits_mark(cells, decimal)] <- NA
  cells <- gsub("\u2212", "-", tolower(cells), fixed = TRUE)
  cells <- gsub(sprintf("[^a-z0-9+%s-]", decimal), "", cells, perl = TRUE)
  cells[cells == "true"] <- "1"
  cells[cells == "false"] <- "0"
  as.numeric(sub(",", ".", cells, fixed = TRUE))
}

# "1,234" is a thousand or about one. Any cell that can be read only one way settles it.
guess_decimal <- function(text) {
  lines <- text$lines[text$body]
  pattern <- if (text$separator == ",") "\"[-0-9.]*,[0-9]" else ","
  with_comma <- text$body[grep(pattern, lines, perl = TRUE, useBytes = TRUE)]
  if (length(with_comma) == 0 && text$separator != ";") {
    return(".")
  }
  rows <- sort(union(spread_sample(text$body), spread_sample(with_comma)))
  marked <- lapply(lapply(rows, row_cells, text), function(x) x[is_number_cell(x) & grepl("[.,]", x)])
  cells <- unlist(marked)
  fits <- vapply(c(".", ","), function(decimal) sum(fits_mark(cells, decimal)), 0)
  if (all(fits == length(cells)) && any(grepl(if (text$separator == ";") "." else ",", cells))) {
    fail("file", c(
      "{.val {cells[1]}} on line {text$line[rows][lengths(marked) > 0][1]} could have a decimal mark
       or a thousands separator.",
      i = "Set {.arg decimal} to {.val {'.'}} or {.val {','}}."
    ))
  }
  names(which.max(fits))
}

check_cells <- function(table, columns) {
  for (column in columns[lengths(table$cells[columns]) > 0]) {
    cells <- table$cells[[column]]
    row <- which(is.na(table$numbers[, column]) & !is_missing_cell(cells))[1]
    if (is.na(row)) next
    fail("file", paste(
      "{.val {cells[row]}} on line {table$line[row]}, column {table$column[column]},",
      if (is_text_cell(cells[row])) "is not a number." else "does not fit the decimal mark
        {.val {table$decimal}}."
    ))
  }
}
