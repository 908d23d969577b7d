# Finds the rows of numbers among a text file's titles and notes. `text` holds the `lines` that
# have something in them, and the number of each `line` in the file.

sort_lines <- function(lines, separator) {
  is_comment <- startsWith(lines, "# ") | lines == "#"
  lines[is_comment] <- substring(lines[is_comment], 3)
  if (separator == "") lines <- gsub("\t", " ", lines, fixed = TRUE)
  line <- grep(sprintf("[^[:space:]\"%s]", separator), lines, perl = TRUE, useBytes = TRUE)
  if (length(line) == 0) fail("file", "It is empty.")
  empty <- setdiff(grep("[^ ]", lines, perl = TRUE, useBytes = TRUE), line)
  list(
    lines = lines[line], line = line, is_comment = is_comment[line], separator = separator,
    empty = empty
  )
}

rows_with_numbers <- function(lines) {
  grep("(?i)^(?!# ).*?(?:[0-9]|true|false)", lines, perl = TRUE, useBytes = TRUE)
}

spread_sample <- function(rows, size = 15) {
  rows[unique(round(seq(1, length(rows), length.out = min(size, length(rows)))))]
}

# The separator that leaves the most numbers and the least other text. "" is any white space.
guess_separator <- function(lines) {
  sample <- substr(lines[spread_sample(rows_with_numbers(lines))], 1, 1000)
  separators <- c("\t", ";", ",", "|", "")
  scores <- vapply(separators, function(separator) {
    cells <- split_cells(sample, separator)
    sum(is_number_cell(cells)) - sum(is_text_cell(cells)) / 4
  }, 0)
  separators[which.max(scores)]
}

# For the few lines that show the layout.
split_cells <- function(lines, separator) {
  suppressWarnings(scan(
    text = lines, what = "", sep = separator, quote = "\"", na.strings = character(),
    strip.white = TRUE, quiet = TRUE
  ))
}

row_cells <- function(row, text) split_cells(text$lines[row], text$separator)

# The place of the commonest value, and the last such place in a tie, since titles come first.
most_usual <- function(values) {
  times <- tabulate(match(values, values))
  max(which(times == max(times)))
}

# Adds the rows of the `body`, their usual `width`, and which columns are `blank` or `wordy`.
find_body <- function(text, layout) {
  rows <- setdiff(rows_with_numbers(text$lines), which(text$is_comment))
  sample <- lapply(spread_sample(rows), row_cells, text)
  sample <- Filter(function(cells) any(is_number_cell(cells)), sample)
  if (length(sample) == 0) {
    count_cells(text, rows)
    fail("file", "It holds no table of numbers.")
  }
  text$width <- lengths(sample)[most_usual(lengths(sample))]
  cells <- do.call(cbind, sample[lengths(sample) == text$width])
  text$blank <- rowSums(cells != "") == 0
  text$wordy <- rowMeans(array(is_text_cell(cells) & !is_error_cell(cells), dim(cells))) > 0.5
  is_data <- function(row) is_data_row(row_cells(row, text), text)
  first <- Find(is_data, rows, nomatch = max(rows))
  last <- Find(is_data, rows, right = TRUE, nomatch = first)
  while (first > 1 && is_sparse_row(first - 1, text, layout)) first <- first - 1
  # Notes stand below a gap.
  below_gap <- which(c(FALSE, diff(text$line) > 1) & seq_along(text$line) > last)
  notes <- Find(function(row) !is_sparse_row(row, text, layout), below_gap)
  text$body <- setdiff(first:min(length(text$line), notes - 1), which(text$is_comment))
  text
}

# Numbers, beside names. A spoilt row is data, so that its bad cell is reported.
is_data_row <- function(cells, text) {
  is_full <- length(cells) == text$width
  filled <- cells[cells != ""]
  numbers <- sum(is_number_cell(filled))
  words <- sum(is_text_cell(if (is_full) cells[!text$wordy & cumsum(cells != "") > 1] else filled[-1]))
  is_setting <- length(filled) == 2 && is_text_cell(filled[1]) && sum(!text$blank) > 2
  numbers > 0 && !is_setting && words <= is_full * numbers
}

# A full row with little but missing values or error cells, as at the top of a triangle.
is_sparse_row <- function(row, text, layout) {
  cells <- row_cells(row, text)
  if (length(cells) != text$width || text$is_comment[row]) {
    return(FALSE)
  }
  first <- which.min(text$blank)
  values <- cells[-first]
  if (all(values == "")) {
    return(text$wordy[first] && is_bare_stimulus(cells[first], row, text, layout))
  }
  is_above_corner <- is_text_cell(cells[first]) && row < length(text$line) &&
    identical(row_cells(row + 1, text)[first], "")
  !is_above_corner && !any(is_text_cell(values) & !is_error_cell(values) & !text$wordy[-first])
}

# A name without values is a stimulus if it follows the only header. Else it may be a title, or the
# name of the index, which pandas writes below several rows of headers.
is_bare_stimulus <- function(name, row, text, layout) {
  above <- lapply(utils::tail(seq_len(row - 1), 20), row_cells, text)
  headers <- Filter(function(cells) sum(cells != "") >= text$width - 1 && any(cells[-1] != ""), above)
  !is_corner(name) && if (layout$square) name %in% unlist(headers) else length(headers) == 1
}

count_cells <- function(text, rows) {
  # Between spaces, scan() understands R's escaped quotes and count.fields() does not.
  lines <- text$lines[rows]
  if (text$separator == "") lines <- gsub("\\\"", "", lines, fixed = TRUE)
  connection <- textConnection(lines, encoding = "bytes")
  on.exit(close(connection))
  counts <- utils::count.fields(connection, text$separator, quote = "\"", comment.char = "")
  if (anyNA(counts)) {
    fail("file", "Line {text$line[rows][which.max(is.na(counts))]} opens a quotation and does not
      close it.")
  }
  counts
}

# Fills a run of lines that each have one cell more, or one less, than the line before.
fill_staircase <- function(text) {
  rows <- rows_with_numbers(text$lines)
  if (length(rows) < 2 || length(unique(count_cells(text, spread_sample(rows)))) == 1) {
    return(text)
  }
  counts <- count_cells(text, seq_along(text$lines))
  steps <- rle(diff(counts))
  longest <- which.max(steps$lengths)
  if (abs(steps$values[longest]) != 1) {
    return(text)
  }
  stairs <- sum(steps$lengths[seq_len(longest - 1)]) + seq_len(steps$lengths[longest] + 1)
  ends <- vapply(stairs[1:2], function(row) rev(row_cells(row, text))[1], "")
  # A lone name at the top is a stimulus, unless the rows end in their diagonal.
  is_bare <- counts[stairs[1]] == 1 && is_text_cell(ends[1])
  if (is_bare && grepl("^0([.,]0*)?(e.00)?$", ends[2])) stairs <- stairs[-1]
  width <- max(counts[stairs] + (counts[stairs[1]] == 1 && is_bare), counts[stairs[1] - 1] * is_bare)
  padding <- strrep(paste0(sub("^$", " ", text$separator), "NA"), width - counts[stairs])
  text$lines[stairs] <- paste0(text$lines[stairs], padding)
  text
}
