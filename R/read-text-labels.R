# Finds a table's header and its column of names. That is plain where they hold text; the work is in
# names that are numbers, such as pandas' 0, 1, 2.

# Adds the `header`, if there is one, and drops the empty columns.
with_header <- function(table, text, layout) {
  is_used <- vapply(table$columns, function(cells) is.numeric(cells) || any(cells != ""), NA)
  is_sought <- !isFALSE(layout$header) & !table$is_short
  row <- if (is_sought) header_row(text, table$columns[is_used], layout)
  if (!is.null(row)) {
    names <- row_cells(row, text)
    names <- c(if (length(names) == max(which(is_used)) - 1) "", names, character(length(is_used)))
    table[c("header", "header_line")] <- list(names[seq_along(is_used)], text$line[row])
    is_used <- is_used | table$header != ""
  }
  for (part in c("columns", "top", "is_wordy")) table[[part]] <- table[[part]][is_used]
  table["header"] <- list(table$header[is_used])
  if (is.null(row) && layout$header %||% starts_with_header(table, layout)) {
    return(top_as_header(table))
  }
  if (table$is_short) refuse_ragged(table$line[1:2], text$width - 1:0)
  table
}

top_as_header <- function(table) {
  table[c("header", "header_line", "line")] <- list(table$top, table$line[1], table$line[-1])
  table$has_corner <- !is_number_cell(table$top[1])
  table$columns <- lapply(table$columns, `[`, -1)
  table
}

# The line above the numbers, unless it is a title. Of several full lines, such as names and units,
# it is the one that tells the columns apart.
header_row <- function(text, columns, layout) {
  width <- length(columns)
  rows <- rev(utils::tail(seq_len(text$body[1] - 1), 20))
  cells <- lapply(rows, row_cells, text)
  names <- lapply(cells, setdiff, "")
  counts <- vapply(cells, function(x) sum(x != ""), 0)
  fitting <- which(counts > 1 | width <= 2)
  at <- c(fitting[(counts >= width - 1 & lengths(names) == counts)[fitting]], fitting)[1]
  side <- columns[[1]]
  has_side <- layout$row_names %||% (looks_like_names(side) | setequal(side, unlist(names[at])))
  # Any sentence splits into cells between spaces, so there only an exact count of words will do.
  is_few <- counts[at] <= min(width - 2, max(2, width / 2))
  is_prose <- any(is.na(at), text$is_comment[rows[at]], text$separator == " ", is_few)
  if (counts[at] %in% (width - c(0, has_side)) || !is_prose && lengths(cells)[at] == text$width) {
    rows[at]
  } else if (!is_prose && !all(layout$square, counts[at] <= 2, length(side) == width)) {
    fail("file", "The table is ragged: line {text$line[rows[at]]} has {counts[at]} name{?s} for
      {width} column{?s}. Set {.code header = FALSE} if that line is a title, or
      {.code row_names = TRUE} if the first column holds names.")
  }
}

# Whether the first row of the body is a header that looks like data.
starts_with_header <- function(table, layout) {
  rest <- top_as_header(table)
  side <- rest$columns[[1]]
  has_corner <- rest$has_corner & length(table$top) > 1
  is_data <- c(!has_corner, !table$is_wordy[-1])
  names <- table$top[is_data]
  if (length(side) == 0) {
    FALSE
  } else if (table$is_short) {
    setequal(names, side) | is_index(names) & looks_like_names(side)
  } else if (has_corner && stands_beside_corner(names, side, table, layout)) {
    TRUE
  } else if (layout$square && abs(length(side) + 1 - length(names)) <= 1) {
    names_square(names, rest, is_data)
  } else {
    counts_from(names, 0L) && accept_counted(names, rest$columns[is_data], "row", "header")
  }
}

# A kernel's first row repeats its first column, as names would. Whole numbers around decimals may
# be names even if one is missing or repeated.
stands_beside_corner <- function(names, side, table, layout) {
  is_numbered <- are_identifiers(names) & are_identifiers(side)
  is_repeated <- length(names) == length(side) & setequal(names, side)
  if (!is_corner(table$top[1]) || any(is_text_cell(names))) {
    return(is_repeated & any(is_numbered, is_text_cell(names)))
  }
  is_header <- any(is_numbered, looks_like_names(side), layout$row_names)
  is_whole <- function(margin) is_integral(margin) & mean(is_number_cell(margin)) > 0.5
  has_decimals <- !are_integral(table$columns)
  is_hollow <- is_repeated && all(mapply(`[`, table$columns, seq_along(table$top)) %in% c("", NA))
  has_gaps <- all(is_whole(names), is_whole(side), has_decimals, !counts_from(names, 0L))
  is_rated <- all(is_numbered, !has_decimals, !is_index(names))
  is_doubtful <- if (is_hollow) is_rated else !is_header & (is_repeated | has_gaps)
  if (is_doubtful) refuse_ambiguous(table$top, "row", "header")
  is_header
}

# The numbers with their names, and without the columns that only describe the rows.
labelled_values <- function(table, layout) {
  is_label <- table$is_wordy
  is_label[1] <- is_label[1] || layout$row_names %||% starts_with_names(table, layout)
  # The first column gives the names, unless it only counts or groups the rows.
  is_distinct <- function(i) !anyDuplicated(table$columns[[i]]) & !is_index(table$columns[[i]])
  named <- Find(is_distinct, which(is_label), nomatch = if (is_label[1]) 1)
  if (!is.null(layout$row_names)) named <- if (layout$row_names) 1
  names <- if (!is.null(named)) table$columns[[named]]
  is_label <- is_label | describes_rows(table, if (layout$square) names)
  if (length(table$line) == 0 || all(is_label)) fail("file", "It holds names but no numbers.")
  values <- table_numbers(table, !is_label)
  left_out <- setdiff(which(is_label), named)
  if (length(left_out) > 0) {
    notify("skipped", "Left out column {first_few(names(table$columns)[left_out])} ({.val
      {(table$header %||% table$top)[left_out]}}), as neither data nor the stimuli's names.")
  }
  rownames(values) <- names
  colnames(values) <- table$header[!is_label]
  values
}

# Whole numbers under a header such as "subject", and whatever stands beside a kernel's `stimuli`.
describes_rows <- function(table, stimuli) {
  header <- table$header %||% character(length(table$top))
  words <- "(?i)^(subject|participant|session|run|block|category|class)([ _.]?id)?$"
  is_bookkeeping <- header != "" & is_corner(header) | grepl(words, header, perl = TRUE)
  is_bookkeeping & seq_along(header) > 1 & vapply(table$columns, is_integral, NA) |
    !header %in% stimuli & sum(header %in% stimuli) == length(table$line)
}

# Whether a first column that is not text holds names all the same.
starts_with_names <- function(table, layout) {
  side <- table$columns[[1]]
  is_data <- c(FALSE, !table$is_wordy[-1])
  has_decimals <- !are_integral(table$columns[is_data])
  is_headed <- any(is_corner(table$header[1]), table$has_corner, setequal(table$header[-1], side))
  is_counted <- length(side) > 1 & (counts_from(side, 0L) | counts_from(side, 1L) & has_decimals)
  if (is_headed || !any(is_data)) {
    any(is_data)
  } else if (layout$square && (length(side) - sum(is_data)) %in% 0:1) {
    names_square(side, table, is_data)
  } else if (is_counted) {
    accept_counted(side, table$columns[is_data], "column", "row_names")
  } else {
    # Read as a feature, a column of image numbers would outweigh all the others.
    if (all(length(side) > 2, is_integral(side), are_identifiers(side), has_decimals)) {
      notify("names", "Took the first column ({first_few(side)}) for data. If it names the stimuli,
        set {.code row_names = TRUE}.")
    }
    FALSE
  }
}

# What stands above a column of names.
is_corner <- function(cell) {
  words <- "(stim|stimulus|stimuli|image|item|trial|condition)([ _.]?(id|name))?"
  grepl(sprintf("^(|unnamed: 0|index|row|id|name|label|%s)$", words), cell, ignore.case = TRUE)
}

are_identifiers <- function(x) is_numbering(suppressWarnings(as.numeric(x)))
are_integral <- function(columns) all(vapply(columns, is_integral, NA))
counts_from <- function(cells, start) all(cells == sprintf("%d", seq_along(cells) + start - 1L))
is_index <- function(cells) counts_from(cells, 0L) || counts_from(cells, 1L)
looks_like_names <- function(cells) holds_names(cells) || is_index(cells)

# A few words among decimals are damaged numbers, and are reported as such.
holds_names <- function(cells) {
  words <- if (is.character(cells)) sum(is_word_cell(cells)) else 0
  words > 0 && words > sum(is_number_cell(cells)) ||
    words > 1 && are_identifiers(cells[!is_word_cell(cells)])
}

# A kernel is square, so a spare row or column of whole numbers can only be its names.
names_square <- function(names, table, is_data) {
  is_spare <- all(length(names) > 1, length(table$line) == sum(is_data), are_identifiers(names))
  is_spare && (is_index(names) || is_symmetric(table_numbers(table, is_data)))
}

# Where the shape says nothing, a row or column that counts up is names if the rest has decimals.
accept_counted <- function(counting, rest, side, argument) {
  if (length(counting) < 2 || are_integral(rest)) refuse_ambiguous(counting, side, argument)
  notify("names", "Took the first {side} ({first_few(counting)}) for names. If it is data, set
    {.code {argument} = FALSE}.")
  TRUE
}

refuse_ambiguous <- function(cells, side, argument) {
  fail("file", "Its first {side} ({first_few(cells)}) could be names or data: set {.arg {argument}}
    to {.code TRUE} or {.code FALSE}.")
}
