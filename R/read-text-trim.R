# Finds the table among a text file's titles, notes and empty margins.

# Keeps the rows of numbers and the row of names above them, if there is one.
trim_table <- function(table, layout) {
  body <- with_valueless_rows(table, body_rows(table), layout)
  may_have_header <- !isFALSE(layout$header)
  header <- if (may_have_header && starts_with_numbered_header(table, body)) body[1]
  body <- setdiff(body, header)
  check_rectangular(subset_table(table, body))
  if (may_have_header && is.null(header)) header <- header_row(table, body, layout)
  if (is.null(header)) mention_titles(table, body)
  table <- subset_table(table, c(header, body))
  table$has_header <- !is.null(header)
  if (table$has_header) table <- add_corner(table)
  table <- subset_table(table, TRUE, used_columns(table))
  if (is.null(layout$row_names)) names_first(table) else table
}

used_columns <- function(table, rows = TRUE) {
  which(colSums(table$cells[rows, , drop = FALSE] != "") > 0)
}

# With no header between them, a title with a number in it could be a broken row.
mention_titles <- function(table, body) {
  above <- subset_table(table, seq_len(body[1] - 1))
  lines <- above$line[rowSums(above$is_number) > 0 & !above$is_comment]
  if (length(lines) > 0) notify("skipped", "Took line {max(lines)} for a title, and skipped it.")
}

# A name without values just above the numbers is a stimulus if it follows the only header. Else
# it may be a title, or the name of the index, which pandas writes below several rows of headers.
with_valueless_rows <- function(table, body, layout) {
  above <- seq_len(body[1] - 1)
  names <- table$cells[above, 1]
  filled <- rowSums(table$cells[above, , drop = FALSE] != "")
  width <- table$counts[body[1]]
  is_bare <- filled == 1 & names != "" & table$counts[above] == width & !table$is_comment[above]
  rows <- above[above > max(0, which(!is_bare)) & !is_corner(names)]
  if (length(rows) == 0 || !holds_names(table$cells[body, 1])) {
    return(body)
  }
  headers <- which(!is_bare & filled >= width - 1)
  if (layout$square) {
    return(c(rows[names[rows] %in% table$cells[headers, -1]], body))
  }
  if (length(headers) == 1) {
    return(c(rows, body))
  }
  notify("skipped", "Took {.val {names[max(rows)]}} on line {table$line[max(rows)]} for a title,
    and skipped it. If it is a stimulus with missing values, write {.val NA} for them.")
  body
}

# Moves the column of names to the front, if there is just one.
names_first <- function(table) {
  rows <- seq_along(table$line) > table$has_header
  wordy <- which(colSums(table$is_number[rows, , drop = FALSE]) == 0)
  names <- table$cells[rows, wordy]
  if (length(wordy) != 1 || sum(rows) < 2 || anyDuplicated(names) || !all(is_text_cell(names))) {
    return(table)
  }
  subset_table(table, TRUE, union(wordy, seq_along(table$column)))
}

# From the first row of numbers to the last row that is not a note set apart below the table.
body_rows <- function(table) {
  numbers <- rowSums(table$is_number)
  candidates <- which(numbers > 0 & !table$is_comment)
  if (length(candidates) == 0) fail("file", "It holds no table of numbers.")
  width <- table$counts[candidates[most_usual(table$counts[candidates])]]
  is_data <- function(row) is_data_row(table, row, width)
  first <- Find(is_data, candidates, nomatch = max(candidates))
  last <- Find(is_data, candidates, right = TRUE, nomatch = first)
  while (first > 1 && is_sparse_row(table, first - 1, width)) first <- first - 1
  is_note <- numbers == 0 | table$counts != width
  notes <- which(c(FALSE, diff(table$line) > 1) & seq_along(numbers) > last & is_note)
  setdiff(first:min(length(numbers), notes - 1), which(table$is_comment))
}

# Numbers, after a name if there is one. `width` is the usual count of cells in a row.
is_data_row <- function(table, row, width) {
  cells <- table$cells[row, table$cells[row, ] != ""]
  words <- sum(is_text_cell(cells[-1]))
  if (words > 0) {
    # A spoilt row is data, so that its bad cell is reported.
    return(table$counts[row] == width && sum(table$is_number[row, ]) >= words)
  }
  is_setting <- length(cells) == 2 && is_text_cell(cells[1]) && width > 2 # as in "Subject,3"
  !is_setting
}

# A full row with little but missing values, as at the top of a triangle.
is_sparse_row <- function(table, row, width) {
  cells <- table$cells[row, -1]
  is_above_corner <- is_text_cell(table$cells[row, 1]) && table$cells[row + 1, 1] == ""
  all(
    table$counts[row] == width, !table$is_comment[row], !is_above_corner, !is_text_cell(cells),
    any(cells != "")
  )
}

# A header that looks like data gives itself away by a word among its numbers, or by being short,
# as pandas' is between spaces.
starts_with_numbered_header <- function(table, body) {
  if (length(body) < 2) {
    return(FALSE)
  }
  names <- table$cells[body[1], seq_len(table$counts[body[1]])]
  first <- table$cells[body[-1], 1]
  if (length(names) != table$counts[body[2]] - 1) {
    return(any(is_text_cell(names[-1])) && setequal(names[-1], first))
  }
  setequal(names, first) || is_index(names) && (is_index(first) || holds_names(first))
}

# The place of the commonest value, and the last such place in a tie, since titles come first.
most_usual <- function(values) {
  times <- tabulate(match(values, values))
  max(which(times == max(times)))
}

check_rectangular <- function(table) {
  reach <- max.col(table$cells != "", ties.method = "last")
  if (all(table$counts == table$counts[1]) || all(reach == reach[1])) {
    return(invisible())
  }
  usual <- most_usual(table$counts)
  table <- subset_table(table, c(which.max(table$counts != table$counts[usual]), usual))
  fail("file", "The table is ragged: line {table$line[1]} has {table$counts[1]} cell{?s}, but
    line {table$line[2]} has {table$counts[2]}.")
}

# The line above the numbers, unless it is a title.
header_row <- function(table, body, layout) {
  used <- used_columns(table, body)
  filled <- rowSums(table$cells[seq_len(body[1] - 1), , drop = FALSE] != "")
  # pandas can put the name of its index on a line of its own, below the header.
  rows <- which(filled > 1 | length(used) <= 2)
  if (length(rows) == 0) {
    return(NULL)
  }
  # Of several full rows, such as names and units, the one that tells the columns apart.
  full <- rows[filled[rows] >= length(used) - 1]
  is_distinct <- function(row) !anyDuplicated(table$cells[row, ], incomparables = "")
  row <- Find(is_distinct, full, right = TRUE, nomatch = max(rows))
  if (is_header(table, row, body, used, layout)) row
}

is_header <- function(table, row, body, used, layout) {
  names <- table$cells[row, table$cells[row, ] != ""]
  first <- table$cells[body, used[1]]
  has_side <- layout$row_names %||% any(holds_names(first), is_index(first), setequal(first, names))
  if (length(names) %in% (length(used) - c(0, has_side))) {
    return(TRUE)
  }
  # Any sentence splits into cells between spaces, so there only an exact count of words will do.
  is_prose <- any(
    table$is_comment[row], table$separator == "",
    length(names) <= min(length(used) - 2, max(2, length(used) / 2))
  )
  if (is_prose || table$counts[row] == table$counts[body[1]]) {
    return(!is_prose)
  }
  is_square <- layout$square & length(body) == length(used)
  if (!is_square || length(names) > 2) refuse_header(table$line[row], length(names), length(used))
  FALSE
}

# R's write.table() has no cell above the row names.
add_corner <- function(table) {
  if (table$counts[1] == max(used_columns(table)) - 1) {
    table$cells[1, ] <- c("", table$cells[1, -ncol(table$cells)])
  }
  table
}

refuse_header <- function(line, names, columns) {
  fail("file", c(
    "The table is ragged: line {line} has {names} name{?s} for {columns} column{?s}.",
    i = "If that line is a title, set {.code header = FALSE}.",
    i = if (names == columns - 1) "If the first column holds names, set {.code row_names = TRUE}."
  ))
}
