# Splits lines of text into a table: a matrix of `cells`, which of them `is_number`, the `numbers`
# that R reads as they stand, and for each row its `line` in the file and its `counts` of cells.
# The lines in `empty_rows` hold nothing but separators, and are not among the rows.

split_table <- function(lines) {
  separator <- guess_separator(lines)
  is_comment <- startsWith(lines, "# ") | lines == "#"
  lines[is_comment] <- substring(lines[is_comment], 3)
  line <- grep(sprintf("[^[:space:]\"%s]", separator), lines, perl = TRUE)
  if (length(line) == 0) fail("file", "It is empty.")
  table <- split_cells(lines[line], line, separator)
  c(table, list(
    line = line, column = seq_len(ncol(table$cells)), is_comment = is_comment[line],
    separator = separator, empty_rows = setdiff(which(grepl("[^ ]", lines) & !is_comment), line)
  ))
}

scan_cells <- function(lines, separator) {
  scan(
    text = lines, what = "", sep = separator, quote = "\"", na.strings = character(),
    strip.white = TRUE, quiet = TRUE
  )
}

# The separator that leaves the most numbers and the least other text. "" is any white space.
guess_separator <- function(lines) {
  sample <- substr(utils::tail(lines, 1000), 1, 2000)
  has_number <- grepl("[0-9]|true|false", sample, ignore.case = TRUE) & !startsWith(sample, "# ")
  sample <- utils::tail(sample[has_number], 20)
  separators <- c("\t", ";", ",", "|", "")
  scores <- vapply(separators, function(separator) {
    cells <- suppressWarnings(scan_cells(sample, separator))
    sum(is_number_cell(cells)) - sum(is_text_cell(cells)) / 2
  }, 0)
  separators[which.max(scores)]
}

split_cells <- function(lines, line, separator) {
  # Between spaces, scan() understands R's escaped quotes and count.fields() does not.
  counted <- if (separator == "") gsub("\\\"", "", lines, fixed = TRUE) else lines
  connection <- textConnection(counted, encoding = "bytes")
  on.exit(close(connection))
  counts <- utils::count.fields(connection, separator, quote = "\"", comment.char = "")
  if (anyNA(counts)) {
    fail("file", "Line {line[which.max(is.na(counts))]} opens a quotation and does not close it.")
  }
  cells <- matrix("", length(lines), max(counts))
  cells[cbind(rep(seq_along(counts), counts), sequence(counts))] <- scan_cells(lines, separator)
  is_number <- array(is_number_cell(cells), dim(cells))
  numbers <- array(NA_real_, dim(cells))
  numbers[is_number] <- suppressWarnings(as.numeric(cells[is_number]))
  list(cells = cells, is_number = is_number, numbers = numbers, counts = counts)
}

subset_table <- function(table, rows, columns = TRUE) {
  for (part in c("cells", "is_number", "numbers")) {
    table[[part]] <- table[[part]][rows, columns, drop = FALSE]
  }
  for (part in c("line", "counts", "is_comment")) table[[part]] <- table[[part]][rows]
  table[["column"]] <- table[["column"]][columns]
  table
}
