# Delimited text: lines become a table of cells, which is trimmed, labelled and parsed.

#' @importFrom rlang %||%
NULL

read_text <- function(path, layout) {
  lines <- text_lines(path)
  table <- trim_table(split_cells(lines, guess_separator(lines)), layout)
  labels <- find_labels(table, layout)
  rows <- seq_len(nrow(table$cells)) > labels$header
  columns <- seq_len(ncol(table$cells)) > labels$row_names
  if (!any(rows) || !any(columns)) fail("file", "It holds names but no numbers.")
  values <- parse_numbers(table, rows, columns, layout$decimal)
  dimnames(values) <- list(
    if (labels$row_names) table$cells[rows, 1], if (labels$header) table$cells[1, columns]
  )
  if (layout$square) match_margins(values) else values
}

text_lines <- function(path) {
  lines <- withCallingHandlers(readLines(path, encoding = "UTF-8"), warning = function(warning) {
    # Only a missing line end is harmless; the others are zero bytes and broken compression.
    final_line <- gettextf("incomplete final line found on '%s'", path.expand(path), domain = "R")
    if (conditionMessage(warning) != final_line) refuse_text(conditionMessage(warning))
    invokeRestart("muffleWarning")
  })
  if (!all(validUTF8(lines))) refuse_text(paste("see line", which.min(validUTF8(lines))))
  sub("^\ufeff", "", lines)
}

refuse_text <- function(detail) {
  fail("file", c(
    "It is damaged, or its encoding is not UTF-8 ({detail}).",
    i = "In a spreadsheet, save it as {.val CSV UTF-8}."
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
  lines <- lines[grepl("[0-9]|true|false", lines, ignore.case = TRUE) & !startsWith(lines, "# ")]
  sample <- substr(utils::tail(lines, 20), 1, 2000)
  separators <- c("\t", ";", ",", "|", "")
  scores <- vapply(separators, function(separator) {
    cells <- suppressWarnings(scan_cells(sample, separator))
    sum(is_number_cell(cells)) - sum(is_text_cell(cells)) / 2
  }, 0)
  separators[which.max(scores)]
}

# A matrix of the lines that hold anything, with each one's number and its count of cells.
split_cells <- function(lines, separator) {
  is_comment <- startsWith(lines, "# ") | lines == "#"
  lines[is_comment] <- substring(lines[is_comment], 3)
  line <- grep(sprintf("[^[:space:]\"%s]", separator), lines)
  if (length(line) == 0) fail("file", "It is empty.")
  # Between spaces, scan() understands R's escaped quotes and count.fields() does not.
  counted <- if (separator == "") gsub("\\\"", "", lines[line], fixed = TRUE) else lines[line]
  connection <- textConnection(counted, encoding = "bytes")
  on.exit(close(connection))
  counts <- utils::count.fields(connection, separator, quote = "\"", comment.char = "")
  if (anyNA(counts)) {
    fail("file", "Line {line[which.max(is.na(counts))]} opens a quotation and does not close it.")
  }
  cells <- matrix("", length(line), max(counts))
  cells[cbind(rep(seq_along(counts), counts), sequence(counts))] <-
    scan_cells(lines[line], separator)
  list(
    cells = cells, is_number = array(is_number_cell(cells), dim(cells)), line = line,
    counts = counts, is_comment = is_comment[line], separator = separator
  )
}
