# Finds the rows of numbers among a text file's titles and notes.

# A table is the user's layout with the file's `lines`. Its `rows` are those that are neither empty
# nor comments, and its `body` is the rows that make up its `columns`.
find_table <- function(lines, layout, separator = guess_separator(lines)) {
  if (separator == " ") lines <- gsub("\t", " ", lines, fixed = TRUE)
  rows <- lines_with(sprintf("^(?!#( |$)).*?[^\\s\"`%s]", separator), lines)
  if (length(rows) == 0) fail("file", "It is empty.")
  table <- c(layout, list(lines = lines, rows = rows, separator = separator))
  counts <- count_cells(table, rows)
  table <- with_body(if (table$distances) fill_staircase(table, counts) else table)
  table$decimal <- table$decimal %||% guess_decimal(table)
  with_columns(table)
}

lines_with <- function(pattern, lines) grep(pattern, lines, perl = TRUE, useBytes = TRUE)

with_numbers <- function(lines) lines_with("(?i)^(?!# ).*?([0-9]|true|false)", lines)

# A few rows from all over the file show its layout.
spread_sample <- function(rows) rows[seq(1, length(rows), length.out = min(15, length(rows)))]

split_line <- function(line, separator) {
  suppressWarnings(scan(
    text = line, what = "", sep = sub(" ", "", separator), quote = "\"", na.strings = character(),
    strip.white = TRUE, quiet = TRUE
  ))
}

# NumPy writes its header as a comment.
row_cells <- function(row, table) split_line(sub("^# ", "", table$lines[row]), table$separator)

count_cells <- function(table, rows) {
  # Between spaces, scan() understands R's escaped quotes and count.fields() does not.
  connection <- textConnection(gsub("\\\\\"(?![,;\t|])", "", table$lines[rows], perl = TRUE))
  on.exit(close(connection))
  counts <- utils::count.fields(connection, sub(" ", "", table$separator), "\"", comment.char = "")
  if (anyNA(counts)) {
    fail("file", "Line {rows[is.na(counts)][1]} opens a quotation and does not close it.")
  }
  counts
}

# The separator that leaves the most digits in numbers. Beside tabs, spaces may be within names.
guess_separator <- function(lines) {
  sample <- substr(lines[spread_sample(with_numbers(lines))], 1, 500)
  scores <- vapply(c("\t", ";", ",", "|", " "), function(separator) {
    cells <- unlist(lapply(sample, split_line, separator))
    sum(1 + nchar(gsub("[^0-9]", "", cells[is_number_cell(cells)])))
  }, 0)
  names(which.max(scores * c(1 + any(grepl("\t", sample)), 1, 1, 1, 1)))
}

# The last of the commonest values, since titles come first.
most_usual <- function(values) rev(values)[which.max(tabulate(match(rev(values), rev(values))))]

# Adds the `body`, its `width`, and which columns are `filled` and which `wordy`.
with_body <- function(table) {
  numeric <- with_numbers(table$lines)
  sample <- lapply(spread_sample(numeric), row_cells, table)
  sample <- Filter(function(cells) any(is_number_cell(cells)), sample)
  if (length(sample) == 0) fail("file", "It holds no table of numbers.")
  table$width <- most_usual(lengths(sample))
  cells <- do.call(cbind, sample[lengths(sample) == table$width])
  table$filled <- rowSums(cells != "") > 0
  table$wordy <- rowMeans(array(is_word_cell(cells), dim(cells))) > 0.5
  is_data <- function(row) is_data_row(row_cells(row, table), table)
  first <- Find(is_data, numeric, nomatch = max(numeric))
  last <- Find(is_data, rev(numeric), nomatch = first)
  rows <- table$rows
  is_text <- function(row) !is_sparse_row(row, table)
  title <- Find(is_text, rev(rows[rows < first]), nomatch = 0)
  note <- Find(is_text, rows[rows > last & c(0, diff(rows)) > 1], nomatch = Inf)
  table$body <- rows[rows > title & rows < note]
  table
}

# Numbers, beside names. A spoilt row is data, so that its bad cell is reported.
is_data_row <- function(cells, table) {
  numbers <- sum(is_number_cell(cells))
  is_word <- is_word_cell(cells)
  is_setting <- identical(is_word[cells != ""], c(TRUE, FALSE)) && sum(table$filled) > 2
  is_stray <- is_word & cumsum(cells != "") > 1
  numbers > 0 && !is_setting &&
    if (length(cells) == table$width) sum(is_stray & !table$wordy) <= numbers else !any(is_stray)
}

# A full row with little but missing values or error cells, as at the top of a triangle.
is_sparse_row <- function(row, table) {
  cells <- row_cells(row, table)
  first <- which.max(table$filled)
  is_rule <- all(cells %in% c("", "-"), rev(cells)[1] == "-")
  if (length(cells) != table$width || is_rule) {
    FALSE
  } else if (all(cells[-first] == "")) {
    table$wordy[first] && is_bare_stimulus(cells[first], row, table)
  } else {
    is_above_corner <- row_cells(table$rows[table$rows > row][1], table)[first] %in% ""
    !any(is_word_cell(cells) & (!table$wordy | is_above_corner))
  }
}

# A name without values is a stimulus if it follows the only header. Else it may be a title, or the
# name of the index, which pandas writes below several rows of headers.
is_bare_stimulus <- function(name, row, table) {
  above <- lapply(seq_len(row - 1), row_cells, table)
  headers <- Filter(function(x) sum(x[-1] != "") >= max(1, table$width - 2), above)
  !is_corner(name) && if (table$square) name %in% unlist(headers) else length(headers) == 1
}

# Pads the longest run of rows that each have one cell more, or one less, than the row before.
fill_staircase <- function(table, counts) {
  steps <- rle(diff(counts))
  longest <- which(steps$lengths == max(0, steps$lengths))
  if (!isTRUE(abs(steps$values[longest]) == 1)) {
    return(table)
  }
  stairs <- sum(steps$lengths[1:longest]) + 1 - steps$lengths[longest]:0
  # A lone word is a stimulus without distances, or a title if the rows end in their diagonal.
  is_lone <- counts == 1 & is_word_cell(table$lines[table$rows])
  ends_in_zero <- grepl("^0([.,]0*)?(e.00)?$", rev(row_cells(table$rows[stairs[2]], table))[1])
  if (is_lone[stairs[1]] && ends_in_zero) stairs <- stairs[-1]
  missing <- max(counts[stairs]) + any(is_lone[stairs]) - counts[stairs]
  rows <- table$rows[stairs]
  table$lines[rows] <- paste0(table$lines[rows], strrep(paste0(table$separator, "NA"), missing))
  table
}
