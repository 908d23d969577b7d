# Finds the rows of numbers among a text file's titles and notes. `text` holds the `lines` that
# have something in them, and the number of each `line` in the file.

filled_lines <- function(lines, separator) {
  is_comment <- startsWith(lines, "# ") | lines == "#"
  lines[is_comment] <- substring(lines[is_comment], 3)
  if (separator == " ") lines <- gsub("\t", " ", lines, fixed = TRUE)
  line <- lines_with(sprintf("[^[:space:]\"`%s]", separator), lines)
  if (length(line) == 0) fail("file", "It is empty.")
  list(
    lines = lines[line], line = line, is_comment = is_comment[line], separator = separator,
    empty = setdiff(lines_with("[^ ]", lines), line)
  )
}

lines_with <- function(pattern, lines) grep(pattern, lines, perl = TRUE, useBytes = TRUE)

with_numbers <- function(lines) lines_with("(?i)^(?!# ).*?(?:[0-9]|true|false)", lines)

# A few rows from all over the file show its layout.
spread_sample <- function(rows) rows[seq(1, length(rows), length.out = min(15, length(rows)))]

split_line <- function(line, separator) {
  suppressWarnings(scan(
    text = line, what = "", sep = sub(" ", "", separator), quote = "\"", na.strings = character(),
    strip.white = TRUE, quiet = TRUE
  ))
}

row_cells <- function(row, text) split_line(text$lines[row], text$separator)

# The separator that leaves the most digits in numbers. Beside tabs, spaces may be within names.
guess_separator <- function(lines) {
  sample <- substr(lines[spread_sample(with_numbers(lines))], 1, 500)
  scores <- vapply(c("\t", ";", ",", "|", " "), function(separator) {
    cells <- c("", unlist(lapply(sample, split_line, separator)))
    sum(1 + nchar(gsub("[^0-9]", "", cells[is_number_cell(cells)])))
  }, 0)
  names(which.max(scores * c(1 + any(grepl("\t", sample)), 1, 1, 1, 1)))
}

count_cells <- function(text, rows) {
  # Between spaces, scan() understands R's escaped quotes and count.fields() does not.
  connection <- textConnection(gsub("\\\\\"(?![,;\t|])", "", text$lines[rows], perl = TRUE))
  on.exit(close(connection))
  counts <- utils::count.fields(connection, sub(" ", "", text$separator), "\"", comment.char = "")
  open <- text$line[rows][is.na(counts)]
  if (length(open) > 0) fail("file", "Line {open[1]} opens a quotation and does not close it.")
  counts
}

# The last of the commonest values, since titles come first.
most_usual <- function(values) rev(values)[which.max(tabulate(match(rev(values), rev(values))))]

# Adds the rows of the `body`, their `width`, and which columns are `filled` and which `wordy`.
find_body <- function(text, layout) {
  rows <- setdiff(with_numbers(text$lines), which(text$is_comment))
  sample <- Filter(function(x) any(is_number_cell(x)), lapply(spread_sample(rows), row_cells, text))
  if (length(sample) == 0) fail("file", "It holds no table of numbers.")
  text$width <- most_usual(lengths(sample))
  cells <- do.call(cbind, sample[lengths(sample) == text$width])
  text$filled <- rowSums(cells != "") > 0
  text$wordy <- rowMeans(array(is_word_cell(cells), dim(cells))) > 0.5
  is_data <- function(row) is_data_row(row_cells(row, text), text)
  first <- Find(is_data, rows, nomatch = max(rows))
  last <- Find(is_data, rows, right = TRUE, nomatch = first)
  while (first > 1 && is_sparse_row(first - 1, text, layout)) first <- first - 1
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
  words <- is_text_cell(cells[cumsum(cells != "") > 1 & !(if (is_full) text$wordy else FALSE)])
  is_setting <- all(length(filled) == 2, is_text_cell(filled[1]), sum(text$filled) > 2)
  all(numbers > 0, !is_setting, sum(words) <= is_full * numbers)
}

# A full row with little but missing values or error cells, as at the top of a triangle.
is_sparse_row <- function(row, text, layout) {
  cells <- row_cells(row, text)
  first <- which.max(text$filled)
  is_rule <- all(cells %in% c("", "-"), rev(cells)[1] == "-")
  if (any(length(cells) != text$width, text$is_comment[row], is_rule)) {
    FALSE
  } else if (all(cells[-first] == "")) {
    text$wordy[first] && is_bare_stimulus(cells[first], row, text, layout)
  } else {
    is_above_corner <- is_word_cell(cells[first]) & row_cells(row + 1, text)[first] %in% ""
    !any(is_above_corner, is_word_cell(cells) & !text$wordy)
  }
}

# A name without values is a stimulus if it follows the only header. Else it may be a title, or the
# name of the index, which pandas writes below several rows of headers.
is_bare_stimulus <- function(name, row, text, layout) {
  above <- lapply(utils::tail(seq_len(row - 1), 20), row_cells, text)
  headers <- Filter(function(x) sum(x != "") >= text$width - 1 && any(x[-1] != ""), above)
  !is_corner(name) && if (layout$square) name %in% unlist(headers) else length(headers) == 1
}

# Pads the longest run of lines that each have one cell more, or one less, than the line before.
fill_staircase <- function(text) {
  is_even <- length(unique(count_cells(text, spread_sample(with_numbers(text$lines))))) < 2
  counts <- if (!is_even) count_cells(text, seq_along(text$lines))
  steps <- rle(diff(c(numeric(), counts)))
  longest <- which.max(steps$lengths)
  if (!isTRUE(abs(steps$values[longest]) == 1)) {
    return(text)
  }
  stairs <- sum(steps$lengths[seq_len(longest)]) + 1 - steps$lengths[longest]:0
  # A lone word is a stimulus without distances, or a title if the rows end in their diagonal.
  is_lone <- function(rows) counts[rows] == 1 & is_word_cell(text$lines[rows])
  ends_in_zero <- grepl("^0([.,]0*)?(e.00)?$", rev(row_cells(stairs[2], text))[1])
  if (is_lone(stairs[1]) && ends_in_zero) stairs <- stairs[-1]
  missing <- max(counts[stairs]) + any(is_lone(stairs)) - counts[stairs]
  text$lines[stairs] <- paste0(text$lines[stairs], strrep(paste0(text$separator, "NA"), missing))
  text
}
