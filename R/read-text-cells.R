# Splits lines of text into a table: a matrix of `cells`, which of them `is_number`, the `numbers`
# that R reads as they stand, and for each row its `line` in the file and its `counts` of cells.

split_table <- function(lines, decimal) {
  separator <- guess_separator(lines)
  is_comment <- startsWith(lines, "# ") | lines == "#"
  lines[is_comment] <- substring(lines[is_comment], 3)
  line <- grep(sprintf("[^[:space:]\"%s]", separator), lines, perl = TRUE)
  if (length(line) == 0) fail("file", "It is empty.")
  may_have_commas <- identical(decimal, ",") || is.null(decimal) && separator == ";"
  table <- if (!may_have_commas) split_in_bulk(lines[line], line, separator)
  table <- table %||% split_cells(lines[line], line, separator)
  c(table, list(
    line = line, column = seq_len(ncol(table$cells)), is_comment = is_comment[line],
    separator = separator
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

# A string for every cell is slow, and only a table's edges show its layout. So where the middle
# rows of a large table are plain numbers, data.table reads them and "0" stands for their text.
split_in_bulk <- function(lines, line, separator, edge = 10) {
  if (length(lines) <= 4 * edge) {
    return(NULL)
  }
  middle <- (edge + 1):(length(lines) - edge)
  edges <- split_cells(lines[-middle], line[-middle], separator)
  has_commas <- any(grepl(",", edges$cells[edges$is_number], fixed = TRUE))
  plain <- if (!has_commas) read_plain_rows(lines[middle], separator)
  if (!identical(dim(plain), c(length(middle), ncol(edges$cells)))) {
    return(NULL)
  }
  rows <- c(seq_len(edge), rep(1, length(middle)), edge + seq_len(edge))
  table <- subset_table(edges, rows)
  table$cells[middle, ] <- "0"
  table$cells[middle, 1] <- plain[[1]]
  table$is_number[middle, ] <- TRUE
  table$is_number[middle, 1] <- is_number_cell(plain[[1]])
  table$numbers[middle, -1] <- as.matrix(plain[-1])
  table$numbers[middle, 1] <- suppressWarnings(as.numeric(plain[[1]]))
  table$counts[middle] <- ncol(plain)
  table
}

# A data frame of text and then numbers, or NULL if the lines hold anything less regular.
read_plain_rows <- function(lines, separator) {
  if (!requireNamespace("data.table", quietly = TRUE)) {
    return(NULL)
  }
  plain <- tryCatch(
    data.table::fread(
      text = lines, sep = if (separator == "") " " else separator, dec = ".", header = FALSE,
      skip = 0, colClasses = list(character = 1), na.strings = NULL, integer64 = "double",
      encoding = "UTF-8", data.table = FALSE, nThread = 1, showProgress = FALSE
    ),
    error = function(e) NULL, warning = function(w) NULL
  )
  is_plain <- length(plain) > 1 && all(vapply(plain[-1], is.numeric, NA)) && !anyNA(plain) &&
    !any(grepl("[\"\t]|^[^[:alpha:]]*,", plain[[1]]))
  if (is_plain) plain
}

subset_table <- function(table, rows, columns = TRUE) {
  for (part in c("cells", "is_number", "numbers")) {
    table[[part]] <- table[[part]][rows, columns, drop = FALSE]
  }
  for (part in c("line", "counts", "is_comment")) table[[part]] <- table[[part]][rows]
  table[["column"]] <- table[["column"]][columns]
  table
}
