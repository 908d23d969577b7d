# Finds the table in a grid. A `table` is the user's options with the `grid`, the `rows` and
# `columns` that are left, those that are `labels`, and the `names` in the header, if there is one.

# Gives a matrix, a data frame where each row is a pair of stimuli, or a leaf if it has no numbers.
grid_table <- function(grid, options) {
  rows <- which(!paste("line", grid$lines) %in% options$omit)
  columns <- which(!paste("column", seq_along(grid$text)) %in% options$omit)
  if (!any(tally_cells(grid, 1, columns)$number[rows] > 0)) {
    return(passed_over("holds no table of numbers"))
  }
  table <- with_body(with_header(c(options, survey_rows(grid, rows, columns))))
  table$columns <- intersect(table$columns, columns)
  table$labels <- label_columns(grid, table$rows, table$columns)
  check_row_lengths(table)
  pair_frame(table) %||% labelled_values(table)
}

# The rows with most numbers show the table's `width` and which columns hold numbers. The first of
# them, without gaps if it has a name, is the `anchor`. What a row has in those columns sorts it:
# data are mostly values, a wordy row is mostly text, and prose is text that does not fill them.
survey_rows <- function(grid, rows, columns) {
  whole <- tally_cells(grid, 1, columns)
  typical <- rows[whole$number[rows] >= max(whole$number[rows]) / 2]
  width <- as.numeric(names(which.max(rev(table(grid$counts[typical])))))
  typical <- typical[grid$counts[typical] == width]
  columns <- columns[tally_cells(grid, 2, typical)$filled[columns] > 0]
  labels <- label_columns(grid, typical, columns)
  inner <- tally_cells(grid, 1, setdiff(columns, labels))
  values <- inner$number + inner$missing + inner$error
  text <- inner$word + inner$quantity
  is_full <- grid$counts == width & inner$empty == 0
  is_prose <- text > 0 & whole$word >= whole$number & is.na(grid$numbers[, columns[1]]) & !is_full
  is_comment <- grepl("^# ", grid$text[[1]]) & (text > 0 | values == 0 | grid$counts != width)
  is_data <- values >= pmax(1, text) & !is_prose & !is_comment
  is_named <- tally_cells(grid, 1, labels)$filled > 0
  list(
    grid = grid, rows = rows[whole$filled[rows] > 0], columns = columns, labels = labels,
    width = width, anchor = typical[which.max((is_data * (1 + (is_full | !is_named)))[typical])],
    is_data = is_data, is_prose = is_prose, is_comment = is_comment, is_named = is_named,
    is_wordy = text > values, paragraph = cumsum(whole$filled == 0)
  )
}

label_columns <- function(grid, rows, columns) {
  cells <- tally_cells(grid, 2, rows)
  intersect(columns, which(cells$word > cells$number + cells$quantity + cells$error))
}

# Cuts off the titles and notes. A row that may be a stimulus stays, so that its faults are found.
with_body <- function(table) {
  grid <- table$grid
  rows <- table$rows[table$rows > max(0, table$top) & !table$is_comment[table$rows]]
  data <- if (any(table$is_data[rows])) rows[table$is_data[rows]] else rows
  if (length(data) == 0) fail("file", "It holds names but no numbers.")
  # Units have no name or, where no row has one, words. A staircase may start with a lone name.
  is_stimulus <- if (length(table$labels) > 0) table$is_named else !table$is_wordy
  is_stair <- table$distances & table$is_named[rows] & rows == data[1] - 1 &
    grid$counts[rows] == 1 & grid$counts[data[1]] == 2 & sum(grid$numbers[data[1], -1][1]) != 0
  first <- min(data, rows[is_stimulus[rows] & !is.null(table$top) | is_stair], na.rm = TRUE)
  is_attached <- table$is_named & table$is_wordy & !table$is_prose |
    table$paragraph == table$paragraph[max(data)] & (table$is_named | !table$is_prose)
  rows <- rows[rows >= first & rows <= max(data, rows[is_attached[rows]])]
  notes <- grid$lines[setdiff(table$rows, c(table$top, rows))]
  if (length(notes) > 0) notify("skipped", "Took line {first_few(notes)} for titles or notes.")
  columns <- union(which(tally_cells(grid, 2, rows)$filled > 0), which(nzchar(table$names)))
  replace(table, c("rows", "columns"), list(rows, sort(columns)))
}

# Rows may differ only in empty cells at their ends, unless they are a staircase of distances.
check_row_lengths <- function(table) {
  counts <- table$grid$counts[table$rows]
  is_staircase <- table$distances && (all(diff(counts) == 1) || all(diff(counts) == -1))
  if (min(counts) < min(max(counts), max(table$columns)) && !is_staircase) {
    odd <- which.max(counts != table$width)
    line <- paste("line", table$grid$lines[table$rows[odd]])
    fail("file", "The table is ragged: {line} has {counts[odd]} cell{?s}, and others have
      {table$width}. If it is a note, set {.arg omit} to {.val {line}}.", places = line)
  }
}

pair_frame <- function(table) {
  numeric <- setdiff(table$columns, table$labels)
  has_text <- length(table$labels) > 0
  if (table$square && could_list_pairs(length(table$rows), length(numeric), has_text)) {
    columns <- lapply(table$columns, function(column) {
      c((if (column %in% numeric) cell_numbers else cell_text)(table$grid, table$rows, column))
    })
    names(columns) <- table$names[table$columns] %||% paste("column", table$columns)
    if (!is.null(pairs_in_table(list2DF(columns)))) list2DF(columns)
  }
}

# The numbers with their names, and without the columns of text.
labelled_values <- function(table) {
  first <- table$columns[1]
  has_side <- table$row_names %||% (first %in% table$labels || starts_with_names(table))
  # Text in a column that also has numbers, bare or within its cells, is a fault in it.
  numbers <- tally_cells(table$grid, 2, table$rows)$number
  is_text <- \(column) numbers[column] == 0 && !hides_numbers(table$grid$text[[column]][table$rows])
  labels <- union(if (has_side) first, Filter(is_text, table$labels))
  cells <- lapply(labels, cell_text, grid = table$grid, rows = table$rows)
  # The first column gives the names, unless it only counts or groups the rows.
  is_distinct <- function(x) is.null(table$row_names) && !anyDuplicated(x) && !is_automatic(x)
  named <- Position(is_distinct, cells, nomatch = if (has_side) 1 else 0)
  table$columns <- setdiff(table$columns, labels)
  values <- cell_numbers(table$grid, table$rows, table$columns)
  dimnames(values) <- list(unlist(cells[named]), table$names[table$columns])
  left_out <- setdiff(labels, labels[named])
  if (length(left_out) > 0) notify("skipped", "Left out labels in column {first_few(left_out)}.")
  if (!table$keep_all && length(values) > 0) check_only_data(values, table)
  if (table$square && nrow(values) == ncol(values)) match_margins(values, table) else values
}

# Gives a square table the same names, in the same order, on both sides where they allow it.
match_margins <- function(values, table) {
  is_one_sided <- is.null(rownames(values)) != is.null(colnames(values))
  if (is_one_sided && !table$distances && !is_symmetric(values)) {
    fail("file", "It is not symmetric, and has no names on both sides that could put it in order.")
  }
  with_one_set_of_names(match_columns_to_rows(values))
}
