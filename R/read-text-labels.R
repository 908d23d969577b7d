# Finds a table's header and its column of names. That is plain where they hold text; the work is in
# names that are numbers, such as pandas' 0, 1, 2.

# Adds the columns' `names`, if there is a header, and drops the empty columns.
with_header <- function(table) {
  is_used <- vapply(table$columns, function(cells) is.numeric(cells) || any(cells != ""), NA)
  line <- if (!isFALSE(table$header)) header_above(table, table$columns[is_used])
  if (is.null(line) && table$header %||% starts_with_header(table, which(is_used))) {
    line <- table$body[1]
    table$body <- table$body[-1]
    table$columns <- lapply(table$columns, `[`, -1)
  }
  if (!is.null(line)) {
    names <- row_cells(line, table)
    names <- c(if (length(names) == max(which(is_used)) - 1) "", names, character(table$width))
    is_used <- is_used | names[seq_along(is_used)] != ""
    table$names <- names[which(is_used)]
  }
  table$columns <- table$columns[is_used]
  mention_skipped(table, c(line, table$body))
  table
}

# The line above the numbers, unless it is a title. Of several full lines, such as names and units,
# it is the one that tells the columns apart.
header_above <- function(table, columns) {
  width <- length(columns)
  above <- lapply(seq_len(table$body[1] - 1), function(line) Filter(nzchar, row_cells(line, table)))
  lines <- rev(which(lengths(above) > (width > 2)))
  is_distinct <- lengths(above) >= width - 1 & !vapply(above, anyDuplicated, 0)
  line <- c(lines[is_distinct[lines]], lines)[1]
  count <- lengths(above)[line]
  side <- columns[[1]]
  has_side <- table$row_names %||% (looks_like_names(side) | setequal(side, unlist(above[line])))
  # Any sentence splits into cells between spaces, so there only an exact count of words will do.
  is_few <- count <= min(width - 2, max(2, width / 2))
  is_prose <- any(is_few, table$separator == " ", !line %in% table$rows)
  if (count %in% (width - c(0, has_side)) || !is_prose && count_cells(table, line) == table$width) {
    line
  } else if (!is_prose && !all(table$square, count <= 2, length(side) == width)) {
    fail("file", "The table is ragged: line {line} has {count} name{?s} for {width} column{?s}. Set
      {.code header = FALSE} if it is a title, or {.code row_names = TRUE} if column 1 is names.")
  }
}

# Whether the first row of the body is a header that looks like data.
starts_with_header <- function(table, used) {
  top <- row_cells(table$body[1], table)[used]
  rest <- lapply(table$columns[used], `[`, -1)
  has_corner <- length(top) > 1 & !is_number_cell(top[1])
  is_data <- c(!has_corner, !vapply(rest[-1], holds_names, NA))
  length(table$body) > 1 && any(is_data) &&
    (has_corner && is_beside_corner(top[is_data], top[1], rest, table) ||
      are_numbered_names(top[is_data], "row", rest[is_data], table))
}

# A kernel's first row repeats its first column, as names would. Whole numbers around decimals may
# be names even if one is missing or repeated.
is_beside_corner <- function(names, corner, rest, table) {
  side <- rest[[1]]
  is_numbered <- are_identifiers(names) & are_identifiers(side)
  is_repeated <- length(names) == length(side) & setequal(names, side)
  is_header <- is_repeated & any(is_numbered, is_word_cell(names)) |
    is_corner(corner) & any(is_numbered, looks_like_names(side), table$row_names)
  is_doubtful <- if (is_repeated && rest[[2]][1] %in% c("", NA)) {
    is_numbered & !has_decimals(rest) & !is_automatic(names)
  } else {
    has_gaps <- is_integral(c(names, side)) & has_decimals(rest) & !counts_up(names)
    !is_header & (is_repeated | has_gaps)
  }
  if (is_corner(corner) && is_doubtful) refuse_ambiguous(c(corner, names), "row")
  is_header
}

starts_with_names <- function(table, is_text) {
  side <- table$columns[[1]]
  rest <- table$columns[-1][!is_text[-1]]
  has_corner <- any(is_corner(table$names[1]), identical(which(!is_number_cell(table$names)), 1L))
  length(rest) > 0 && (has_corner || setequal(table$names[-1], side) ||
    length(side) > 1 && are_numbered_names(side, "column", rest, table))
}

# Whether the first row or column, with no corner to tell, names the numbers in the columns `rest`.
are_numbered_names <- function(cells, margin, rest, table) {
  is_side <- margin == "column"
  excess <- length(rest) - length(rest[[1]])
  # A kernel is square, so a spare row or column of whole numbers can only be its names.
  if (table$square && (excess + is_side) %in% 0:1) {
    return(all(excess == 0, length(rest) > 1, are_identifiers(cells)) &&
      (is_automatic(cells) || is_symmetric(sapply(rest, parse_numbers, table$decimal))))
  }
  # Read as a feature, a column of image numbers would outweigh all the others.
  is_suspect <- all(is_side, is_integral(cells), are_identifiers(cells), has_decimals(rest))
  is_names <- counts_up(cells) | is_suspect & is_automatic(cells)
  if (is_names && any(length(cells) < 2, !has_decimals(rest))) refuse_ambiguous(cells, margin)
  if (any(is_names, is_suspect & length(cells) > 2)) {
    notify("names", "Took the first {margin} ({first_few(cells)}) for {ifelse(is_names, 'names',
      'data')}. If that is wrong, set {.code {margin_arguments[margin]} = {!is_names}}.")
  }
  is_names
}

margin_arguments <- c(row = "header", column = "row_names")

refuse_ambiguous <- function(cells, margin) {
  fail("file", "Its first {margin} ({first_few(cells)}) could be names or data: set
    {.arg {margin_arguments[margin]}} to {.code TRUE} or {.code FALSE}.")
}

# The numbers with their names, and without the columns that only describe the rows.
labelled_values <- function(table, is_label) {
  columns <- table$columns
  is_label[1] <- is_label[1] || table$row_names %||% starts_with_names(table, is_label)
  # The first column gives the names, unless it only counts or groups the rows.
  labels <- which(table$row_names %||% is_label)
  is_distinct <- function(i) !anyDuplicated(columns[[i]]) & !is_automatic(columns[[i]])
  named <- Find(is_distinct, labels, nomatch = intersect(1, labels))
  stimuli <- unlist(columns[named], use.names = FALSE)
  is_label[describes_rows(table$names, columns, if (table$square) stimuli)] <- TRUE
  if (length(table$body) == 0 || all(is_label)) fail("file", "It holds names but no numbers.")
  values <- table_numbers(table, !is_label)
  left_out <- setdiff(which(is_label), named)
  if (length(left_out) > 0) {
    notify("skipped", "Left out column {first_few(names(columns)[left_out])} ({.val
      {(table$names %||% sapply(columns, `[`, 1))[left_out]}}), as neither data nor names.")
  }
  rownames(values) <- stimuli
  colnames(values) <- table$names[!is_label]
  values
}

# Whole numbers under a header such as "subject", and whatever stands beside a kernel's `stimuli`.
describes_rows <- function(header, columns, stimuli) {
  words <- "^(subject|participant|session|run|block|category|class)([ _.]?id)?$"
  is_bookkeeping <- header != "" & is_corner(header) | grepl(words, tolower(header))
  is_bookkeeping & seq_along(header) > 1 & vapply(columns, is_integral, NA) |
    !header %in% stimuli & sum(header %in% stimuli) == length(columns[[1]])
}

# What stands above a column of names.
is_corner <- function(cell) {
  words <- "(stim|stimulus|stimuli|image|item|trial|condition)([ _.]?(id|name))?"
  grepl(sprintf("^(|unnamed: 0|index|row|id|name|label|%s)$", words), tolower(cell))
}

are_identifiers <- function(x) is_numbering(suppressWarnings(as.numeric(x)))
is_integral <- function(x) if (is.numeric(x)) is.integer(x) else !any(grepl("[.,]", x))
has_decimals <- function(columns) !all(vapply(columns, is_integral, NA))
counts_up <- function(cells) is_automatic(cells) && cells[1] == "0"
looks_like_names <- function(cells) holds_names(cells) || is_automatic(cells)

# A few words among decimals are damaged numbers, and are reported as such.
holds_names <- function(cells) {
  is_word <- if (is.character(cells)) is_word_cell(cells)
  any(is_word) && sum(is_word) > sum(is_number_cell(cells)) ||
    sum(is_word) > 1 && are_identifiers(cells[!is_word])
}
