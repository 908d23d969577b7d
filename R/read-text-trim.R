# Finds the table among a text file's titles, notes and empty margins.

# Keeps the rows of numbers and the row of names above them, if there is one.
trim_table <- function(table, layout) {
  body <- body_rows(table)
  may_have_header <- !isFALSE(layout$header)
  header <- if (may_have_header && starts_with_numbered_header(table, body)) body[1]
  body <- setdiff(body, header)
  check_rectangular(subset_table(table, body))
  used <- which(colSums(table$cells[body, , drop = FALSE] != "") > 0)
  if (may_have_header && is.null(header)) header <- header_row(table, body, used)
  table <- subset_table(table, c(header, body))
  lacks_corner <- !is.null(header) && table$counts[1] == max(used) - 1
  if (lacks_corner) table <- add_corner(table, layout)
  table$has_header <- !is.null(header)
  table <- subset_table(table, TRUE, colSums(table$cells != "") > 0)
  if (is.null(layout$row_names)) names_first(table) else table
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
  typical <- stats::median(numbers[utils::tail(candidates, 50)])
  is_data <- function(row) is_data_row(table$cells[row, ], typical)
  first <- Find(is_data, candidates, nomatch = max(candidates))
  last <- Find(is_data, candidates, right = TRUE, nomatch = first)
  while (first > 1 && is_missing_row(table$cells[first - 1, ])) first <- first - 1
  notes <- which(c(FALSE, diff(table$line) > 1) & seq_along(numbers) > last & numbers < typical / 2)
  setdiff(first:min(length(numbers), notes - 1), which(table$is_comment))
}

# Mostly numbers, after a name if there is one. `typical` is the count of numbers in the last rows.
is_data_row <- function(cells, typical) {
  cells <- cells[cells != ""]
  numbers <- sum(is_number_cell(cells))
  is_setting <- length(cells) == 2 && is_text_cell(cells[1]) && typical > 2 # as in "Subject,3"
  numbers > sum(is_text_cell(cells[-1])) && !is_setting
}

is_missing_row <- function(cells) all(is_missing_cell(cells[-1])) && any(cells[-1] != "")

# With spaces for separators, pandas' empty corner leaves a short first row of numbers.
starts_with_numbered_header <- function(table, body) {
  if (length(body) < 2 || table$counts[body[1]] != table$counts[body[2]] - 1) {
    return(FALSE)
  }
  names <- table$cells[body[1], seq_len(table$counts[body[1]])]
  first <- table$cells[body[-1], 1]
  setequal(names, first) || is_index(names) && (is_index(first) || holds_names(first))
}

check_rectangular <- function(table) {
  reach <- max.col(table$cells != "", ties.method = "last")
  if (all(table$counts == table$counts[1]) || all(reach == reach[1])) {
    return(invisible())
  }
  usual <- which.max(tabulate(match(table$counts, table$counts)))
  table <- subset_table(table, c(which.max(table$counts != table$counts[usual]), usual))
  fail("file", "The table is ragged: line {table$line[1]} has {table$counts[1]} cell{?s}, but
    line {table$line[2]} has {table$counts[2]}.")
}

# The line above the numbers, unless it is a title. `used` are the columns that hold anything.
header_row <- function(table, body, used) {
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
  if (table$is_comment[row] || table$separator == "") {
    # Any sentence splits into cells here, so only an exact count of words is a header.
    first <- table$cells[body, used[1]]
    names <- length(used) - c(0, holds_names(first) || is_index(first))
    return(if (filled[row] %in% names) row)
  }
  fits <- table$counts[row] %in% c(max(used) - 0:1, table$counts[body[1]]) |
    filled[row] == length(used)
  is_title <- filled[row] <= min(length(used) - 2, max(2, length(used) / 2))
  if (!fits && !is_title) refuse_header(table$line[row], filled[row], length(used))
  if (!is_title) row
}

# R's write.table() has no cell above the row names.
add_corner <- function(table, layout) {
  names <- table$cells[1, seq_len(table$counts[1])]
  first <- table$cells[-1, 1]
  if (!layout$row_names %||% (holds_names(first) || is_index(first) || setequal(first, names))) {
    refuse_header(table$line[1], length(names), length(names) + 1)
  }
  table$cells[1, seq_len(length(names) + 1)] <- c("", names)
  table
}

refuse_header <- function(line, names, columns) {
  fail("file", c(
    "The table is ragged: line {line} has {names} name{?s} for {columns} column{?s}.",
    i = if (names == columns - 1) "If the first column holds names, set {.code row_names = TRUE}."
  ))
}
