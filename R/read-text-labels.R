# Finds a table's header and its column of names. That is plain where they hold text; the work is in
# names that are numbers, such as pandas' 0, 1, 2.

# Adds the `header`, if there is one, and drops the empty columns.
with_header <- function(table, text, layout) {
  is_used <- vapply(table$cells, function(cells) is.null(cells) || any(cells != ""), NA)
  row <- if (!isFALSE(layout$header) && !table$is_short) header_row(text, table, is_used, layout)
  if (!is.null(row)) {
    names <- row_cells(row, text)
    names <- c(if (length(names) == max(which(is_used)) - 1) "", names, character(length(is_used)))
    table[c("header", "header_line")] <- list(names[seq_along(is_used)], text$line[row])
    is_used <- is_used | table$header != ""
  }
  for (part in intersect(c("cells", "top", "header", "is_whole", "is_wordy", "column"), names(table))) {
    table[[part]] <- table[[part]][is_used]
  }
  if (!all(is_used)) table$numbers <- table$numbers[, is_used, drop = FALSE]
  if (!is.null(row) || !(layout$header %||% starts_with_header(table, layout))) {
    if (table$is_short) refuse_ragged(table$line[1:2], text$width - 1:0)
    return(table)
  }
  table$has_corner <- length(table$top) > 1 && !is_number_cell(table$top[1])
  table[c("header", "header_line", "line")] <- list(table$top, table$line[1], table$line[-1])
  table$cells <- lapply(table$cells, `[`, -1)
  table$numbers <- table$numbers[-1, , drop = FALSE]
  table
}

# The line above the numbers, unless it is a title. Of several full lines, such as names and units,
# it is the one that tells the columns apart.
header_row <- function(text, table, is_used, layout) {
  rows <- utils::tail(seq_len(text$body[1] - 1), 20)
  cells <- lapply(rows, row_cells, text)
  names <- lapply(cells, function(cells) cells[cells != ""])
  width <- sum(is_used)
  fitting <- which(lengths(names) > 1 | width <= 2)
  if (length(fitting) == 0) {
    return(NULL)
  }
  full <- fitting[lengths(names)[fitting] >= width - 1]
  at <- Find(function(i) !anyDuplicated(names[[i]]), full, right = TRUE, nomatch = max(fitting))
  count <- length(names[[at]])
  side <- table$cells[[which.max(is_used)]]
  has_side <- layout$row_names %||% any(holds_names(side), is_index(side), setequal(side, names[[at]]))
  # Any sentence splits into cells between spaces, so there only an exact count of words will do.
  is_prose <- text$is_comment[rows[at]] || text$separator == "" ||
    count <= min(width - 2, max(2, width / 2))
  if (count %in% (width - c(0, has_side)) || !is_prose && length(cells[[at]]) == text$width) {
    return(rows[at])
  }
  if (!is_prose && (count > 2 || !layout$square || length(side) != width)) {
    fail("file", c(
      "The table is ragged: line {text$line[rows[at]]} has {count} name{?s} for {width} column{?s}.",
      i = "If that line is a title, set {.code header = FALSE}.",
      i = if (count == width - 1) "If the first column holds names, set {.code row_names = TRUE}."
    ))
  }
  NULL
}

# Whether the first row of the body is a header that looks like data.
starts_with_header <- function(table, layout) {
  side <- table$cells[[1]][-1]
  has_side <- length(table$top) > 1 && !is_number_cell(table$top[1])
  is_data <- c(!has_side, !table$is_wordy[-1])
  names <- table$top[is_data]
  if (table$is_short) {
    return(setequal(names, side) || is_index(names) && (is_index(side) || holds_names(side)))
  }
  if (length(side) == 0 || has_side && stands_beside_corner(names, side, table, layout)) {
    return(length(side) > 0)
  }
  # A kernel is square, so a spare row of whole numbers can only be its names.
  spare <- length(table$line) - length(names)
  if (layout$square && abs(spare) <= 1) {
    return(spare == 1 && names_square(names, table$numbers[-1, is_data]))
  }
  counts_from(names, 0L) && accept_counted(names, table$is_whole[is_data], "row", "header")
}

# A kernel's first row repeats its first column, as names would.
stands_beside_corner <- function(names, side, table, layout) {
  is_numbered <- are_identifiers(names) && are_identifiers(side)
  is_repeated <- length(names) == length(side) && setequal(names, side)
  if (!is_corner(table$top[1]) || any(is_text_cell(names))) {
    return(is_repeated && (is_numbered || any(is_text_cell(names))))
  }
  is_hollow <- is_repeated && all(is.na(diag(table$numbers)))
  is_doubtful <- if (is_hollow) {
    is_numbered && all(table$is_whole) && !is_index(names)
  } else {
    is_whole <- function(margin) is_integral(margin) && mean(is_number_cell(margin)) > 0.5
    has_gaps <- is_whole(names) && is_whole(side) && !all(table$is_whole) && !counts_from(names, 0L)
    is_repeated || has_gaps
  }
  is_header <- any(is_numbered, holds_names(side), is_index(side), layout$row_names)
  if (is_doubtful && (is_hollow || !is_header)) refuse_ambiguous(table$top, "row", "header")
  is_header
}

# The numbers with their names, and without the columns that only describe the rows.
labelled_values <- function(table, layout) {
  side <- table$cells[[1]]
  is_label <- table$is_wordy
  is_label[1] <- is_label[1] || layout$row_names %||% starts_with_names(table, layout)
  distinct <- Find(function(i) !anyDuplicated(table$cells[[i]]), which(table$is_wordy))
  is_poor <- is.null(layout$row_names) && (is_index(side) || anyDuplicated(side) > 0)
  named <- if (is_label[1] && !(is_poor && length(distinct) > 0)) 1 else distinct
  names <- if (length(named) > 0 && !isFALSE(layout$row_names)) table$cells[[named]]
  if (!is.null(table$header)) {
    is_label[-1] <- (is_label | table$is_whole & is_bookkeeping(table$header))[-1]
    if (layout$square && sum(table$header %in% names) == length(side)) {
      is_label <- is_label | !table$header %in% names
    }
  }
  if (length(side) == 0 || all(is_label)) fail("file", "It holds names but no numbers.")
  check_cells(table, which(!is_label))
  left_out <- setdiff(which(is_label), if (!is.null(names)) named)
  if (length(left_out) > 0) {
    notify("skipped", "Left out column {first_few(table$column[left_out])} ({.val
      {(table$header %||% table$top)[left_out]}}), as neither data nor the stimuli's names.")
  }
  values <- table$numbers[, !is_label, drop = FALSE]
  rownames(values) <- names
  colnames(values) <- table$header[!is_label]
  values
}

# Whether a first column that is not text holds names all the same.
starts_with_names <- function(table, layout) {
  side <- table$cells[[1]]
  is_data <- c(FALSE, !table$is_wordy[-1])
  is_headed <- !is.null(table$header) &&
    (is_corner(table$header[1]) || isTRUE(table$has_corner) || setequal(table$header[-1], side))
  if (!any(is_data) || is_headed) {
    return(any(is_data))
  }
  spare <- sum(is_data) + 1 - length(side)
  if (layout$square && spare %in% 0:1) {
    return(spare == 1 && names_square(side, table$numbers[, is_data]))
  }
  is_whole <- table$is_whole[is_data]
  if (length(side) > 1 && (counts_from(side, 0L) || counts_from(side, 1L) && !all(is_whole))) {
    return(accept_counted(side, is_whole, "column", "row_names"))
  }
  # Read as a feature, a column of image numbers would outweigh all the others.
  if (length(side) > 2 && is_integral(side) && are_identifiers(side) && !all(is_whole)) {
    notify("names", "Took the first column ({first_few(side)}) for data. If it names the stimuli,
      set {.code row_names = TRUE}.")
  }
  FALSE
}

# What stands above a column of names.
is_corner <- function(cell) {
  words <- "(stim|stimulus|stimuli|image|item|trial|condition)([ _.]?(id|name))?"
  grepl(sprintf("^(|unnamed: 0|index|row|id|name|label|%s)$", words), cell, ignore.case = TRUE)
}

is_bookkeeping <- function(header) {
  words <- "^(subject|participant|session|run|block|category|class)([ _.]?id)?$"
  header != "" & is_corner(header) | grepl(words, header, ignore.case = TRUE)
}

are_identifiers <- function(cells) {
  are_counts(suppressWarnings(as.numeric(cells)), 0, Inf) && !anyDuplicated(cells)
}

counts_from <- function(cells, start) all(cells == sprintf("%d", seq_along(cells) + start - 1L))

is_index <- function(cells) counts_from(cells, 0L) || counts_from(cells, 1L)

# A few words among decimals are damaged numbers, and are reported as such.
holds_names <- function(cells) {
  is_text <- is_text_cell(cells) & !is_error_cell(cells)
  sum(is_text) > sum(is_number_cell(cells)) || sum(is_text) > 1 && are_identifiers(cells[!is_text])
}

names_square <- function(names, square) {
  length(names) > 1 && are_identifiers(names) &&
    (is_index(names) || !all(is.na(square)) && is_symmetric(square))
}

# Where the shape says nothing, a row or column that counts up is names if the rest has decimals.
accept_counted <- function(counting, is_whole, side, argument) {
  if (length(counting) < 2 || all(is_whole)) refuse_ambiguous(counting, side, argument)
  notify("names", "Took the first {side} ({first_few(counting)}) for names. If it is data, set
    {.code {argument} = FALSE}.")
  TRUE
}

refuse_ambiguous <- function(cells, side, argument) {
  fail("file", c(
    "Its first {side} ({first_few(cells)}) could be names or data.",
    i = "Set {.arg {argument}} to {.code TRUE} for names or {.code FALSE} for data."
  ))
}
