# Numbers as programs and spreadsheets write them, with either decimal mark.

number_pattern <- function(decimal) {
  grouping <- sprintf("[%s '\u00a0\u202f\u2019]", setdiff(c(".", ","), decimal))
  whole <- sprintf("(?:[0-9]+|[1-9][0-9]{0,2}(?:%s[0-9]{3})+)", grouping)
  digits <- sprintf("(?:%1$s(?:[%2$s][0-9]*)?|[%2$s][0-9]+)(?:e[+\u2212-]?[0-9]+)?", whole, decimal)
  sprintf("(?i)^\\s*(?:[+\u2212-]?(?:%s|inf|infinity)|true|false)\\s*$", digits)
}

is_number_cell <- function(cells) {
  is_number <- grepl(number_pattern("."), cells, perl = TRUE)
  is_number[!is_number] <- grepl(number_pattern(","), cells[!is_number], perl = TRUE)
  is_number
}

is_missing_cell <- function(cells) tolower(cells) %in% c("", "na", "nan", "-nan", "n/a", "#n/a")

is_text_cell <- function(cells) !is_number_cell(cells) & !is_missing_cell(cells)

parse_numbers <- function(table, rows, columns, decimal) {
  cells <- table$cells[rows, columns, drop = FALSE]
  is_number <- table$is_number[rows, columns, drop = FALSE]
  locate <- function(index) {
    cell <- arrayInd(index, dim(cells))
    sprintf(
      "%s on line %d, column %d,", encodeString(cells[index], quote = "\""),
      table$line[rows][cell[1]], table$column[columns][cell[2]]
    )
  }
  others <- which(!is_number)
  words <- others[!is_missing_cell(cells[others])]
  if (length(words) > 0) fail("file", "{locate(words[1])} is not a number.")
  decimal <- decimal %||% guess_decimal(cells, table$separator, locate)
  values <- table$numbers[rows, columns, drop = FALSE]
  rest <- which(is_number & is.na(values))
  if (decimal == ",") rest <- union(rest, grep(".", cells, fixed = TRUE))
  misfits <- rest[!grepl(number_pattern(decimal), cells[rest], perl = TRUE)]
  if (length(misfits) > 0) {
    fail("file", "{locate(misfits[1])} does not fit the decimal mark {.val {decimal}}.")
  }
  values[rest] <- parse_marked(cells[rest], decimal)
  values
}

parse_marked <- function(cells, decimal) {
  cells <- gsub("\u2212", "-", tolower(cells), fixed = TRUE)
  cells <- gsub(sprintf("[^a-z0-9+%s-]", decimal), "", cells, perl = TRUE)
  cells[cells == "true"] <- "1"
  cells[cells == "false"] <- "0"
  as.numeric(sub(",", ".", cells, fixed = TRUE))
}

# "1,234" is a thousand or about one. Any cell that can be read only one way settles it.
guess_decimal <- function(cells, separator, locate) {
  if (separator != ";" && !any(grepl(",", cells, fixed = TRUE))) {
    return(".")
  }
  marked <- grep("[.,]", cells)
  fits <- vapply(c(".", ","), function(decimal) {
    sum(grepl(number_pattern(decimal), cells[marked], perl = TRUE))
  }, 0)
  if (length(marked) > 0 && all(fits == length(marked))) {
    fail("file", c(
      "{locate(marked[1])} could have a decimal mark or a thousands separator.",
      i = "Set {.arg decimal} to {.val {'.'}} or {.val {','}}."
    ))
  }
  names(which.max(fits))
}
