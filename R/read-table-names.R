# Finds a table's header and its column of names. That is plain where they hold words. Numbers are
# names where nothing else explains them, and an error where they could be either.

# Adds the header's row as `top`, and its `names`. Of several rows of words, such as groups, names
# and units, it is the first that tells the columns apart.
with_header <- function(table) {
  grid <- table$grid
  above <- if (!isFALSE(table$header)) table$rows[table$rows < table$anchor]
  cells <- tally_cells(grid, 1, table$columns[-1])
  is_filled <- cells$empty == 0 | cells$filled > cells$empty * is.null(table$header)
  fitting <- above[(is_filled & grid$counts == table$width)[above]]
  worded <- fitting[table$is_wordy[fitting]]
  is_distinct <- function(row) !anyDuplicated(cell_text(grid, row, table$columns))
  top <- Find(is_distinct, if (isTRUE(table$header)) fitting else worded)
  shorter <- above[(grid$counts == table$width - 1 & !table$is_comment)[above]]
  short <- if (is.null(top)) Find(function(row) lacks_corner(row, table), rev(shorter))
  told <- if (length(worded) == 0) table$header
  top <- top %||% short %||% if (told %||% starts_with_header(table)) table$anchor
  table$top <- top %||% if (length(worded) > 0) max(worded)
  names <- if (!is.null(table$top)) cell_text(grid, table$top, seq_along(grid$text))
  table$names <- if (!is.null(names)) c(if (!is.null(short)) "id", sub("^# ", "", names))
  table
}

# R and pandas may write no cell above the row names.
lacks_corner <- function(row, table) {
  top <- cell_text(table$grid, row, seq_len(table$width - 1))
  rows <- table$rows[table$rows > row & table$is_data[table$rows]]
  has_side <- 1 %in% table$labels || is_numbering(table$grid$numbers[rows, 1])
  is_header <- !any(is_number_cell(top)) || length(top) > 1 && all(top == seq_along(top) - 1)
  table$row_names %||% has_side && is_header || setequal(top, cell_text(table$grid, rows, 1))
}

# Whether the first full row, which holds numbers, is a header.
starts_with_header <- function(table) {
  rows <- table$rows[table$rows > table$anchor & table$is_data[table$rows]]
  columns <- setdiff(table$columns[-1], table$labels)
  corner <- cell_text(table$grid, table$anchor, table$columns[1])
  side <- table$grid$numbers[rows, table$columns[1]]
  rest <- function() table$grid$numbers[rows, columns, drop = FALSE]
  is_marked <- if (table$columns[1] %in% table$labels) {
    is_corner(corner)
  } else {
    !is_number_cell(corner) && cell_kinds(corner) %in% c("empty", "word") && length(columns) > 0 &&
      (is_numbering(side) || is_integral(side) && !is_integral(rest()))
  }
  if (!is_marked) columns <- setdiff(table$columns, table$labels)
  length(rows) > 0 && are_names(table$grid$numbers[table$anchor, columns], rest(), is_marked, table)
}

# Whether the first column, which holds numbers, names the rows.
starts_with_names <- function(table) {
  first <- table$columns[1]
  columns <- setdiff(table$columns[-1], table$labels)
  corner <- table$names[first]
  side <- table$grid$numbers[table$rows, first]
  is_sure <- identical(corner, "") ||
    identical(table$top, table$anchor) && !is_number_cell(corner) ||
    setequal(cell_text(table$grid, table$rows, first), table$names[columns])
  rest <- function() t(table$grid$numbers[table$rows, columns, drop = FALSE])
  length(columns) > 0 && (is_sure || are_names(side, rest(), any(is_corner(corner)), table, corner))
}

# `cells` are the first row or column, and the rows of `rest` are those that follow it. A corner
# may mark them as names. A column's `title` may be that of a feature.
are_names <- function(cells, rest, is_marked, table, title) {
  is_odd <- are_ids(cells) && !is_integral(rest) && any(length(cells) > 1, cells == 0)
  is_series <- is_scale(cells) && !is_scale(rest[1, ])
  spare <- if (table$square) nrow(rest) - ncol(rest) + 1 else NA
  is_untitled <- missing(title) || all(is_number_cell(title))
  is_index <- all(is_odd, is_untitled, length(cells) > 2, cells == seq_along(cells) - 1)
  is_spare <- all(spare %in% 1, is_numbering(cells), length(cells) > 1)
  is_sure <- any(is_spare, is_index & !spare %in% 0, is_marked & (is_odd | is_series))
  is_doubtful <- !is_sure & any(is_marked, is_odd, is_series & !spare %in% 0)
  margin <- if (missing(title)) c("row", "header") else c("column", "row_names")
  is_sure || is_doubtful && table[[margin[2]]] %||% fail("file", "Its first {margin[1]}
    ({first_few(label_text(cells))}) could be names or data: set {.arg {margin[2]}} to {.code TRUE}
    or {.code FALSE}.")
}
