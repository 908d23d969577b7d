# Delimited text: the rows of numbers are found, read as columns, and labelled.

read_text <- function(path, layout, reading) {
  table <- try_or_null(plain_table(path, layout, reading)) %||%
    find_table(text_lines(unpacked_bytes(path, reading), layout$encoding), layout)
  labelled_table(table)
}

text_lines <- function(bytes, encoding) {
  force(bytes)
  text <- try_or_null(iconv(list(bytes), encoding, "UTF-8")) %||% NA
  if (is.na(text)) {
    fail("file", "It is damaged, or not {encoding}: set {.arg encoding}. Files from Windows are
      often {.val CP1252} or {.val UTF-16}.")
  }
  text <- gsub("\r\n?", "\n", sub("^\ufeff", "", text, perl = TRUE), perl = TRUE)
  strsplit(text, "\n", fixed = TRUE)[[1]]
}

# Making strings of a long file costs more than parsing it. So its first lines give the layout,
# which stands if fread() finds more rows of their kind without a warning.
plain_table <- function(path, layout, reading) {
  before <- options(warn = 2)
  on.exit(options(before))
  size <- file.size(path)
  stopifnot(size > 2^16, layout$encoding == "UTF-8", bytes_at(path, size - 1, 1) != 0)
  start <- bytes_at(path, 0, 2^20)
  end <- grepRaw("\n", start, fixed = TRUE, all = TRUE)[8]
  table <- find_table(text_lines(start[1:end], "UTF-8"), layout)
  is_text <- vapply(table$columns, is.character, NA)
  columns <- fread_columns(table, is_text, file = path, skip = table$body[1] - 1)
  cells <- unlist(columns[is_text])
  stopifnot(
    identical(vapply(columns, is.numeric, NA), !is_text), !anyNA(columns, recursive = TRUE),
    validUTF8(cells), !startsWith(cells, "#"), is.null(reading$reserve(8 * size)),
    unlist(Map(function(few, all) few == all[seq_along(few)], table$columns, columns))
  )
  replace(table, c("columns", "body"), list(columns, table$body[1] - 1 + seq_along(columns[[1]])))
}

# Gives a matrix, or a data frame where each row is a pair of stimuli.
labelled_table <- function(table) {
  table <- with_header(table)
  is_text <- vapply(table$columns, holds_names, NA)
  if (table$square) {
    columns <- table$columns
    columns[!is_text] <- lapply(columns[!is_text], parse_numbers, table$decimal)
    frame <- list2DF(rlang::set_names(columns, table$names %||% names(columns)))
    if (!is.null(pairs_in_table(frame))) {
      table_numbers(table, !is_text)
      return(frame)
    }
  }
  values <- without_total(labelled_values(table, is_text))
  if (table$square && nrow(values) == ncol(values)) match_margins(values) else values
}

mention_skipped <- function(table, used) {
  notes <- setdiff(table$rows, used)
  if (length(notes) > 0) {
    notify("skipped", "Took {.val {substr(table$lines[notes], 1, 30)}} on line {first_few(notes)}
      for a title or note, and skipped it.")
  }
  # Without names, a spacer looks the same as a stimulus whose values are all missing.
  spacers <- intersect(lines_with("^ *[,;|\t\"][,;|\t\" ]*$", table$lines), min(used):max(used))
  if (length(spacers) > 0 && !table$square && !holds_names(table$columns[[1]])) {
    notify("skipped", "Skipped the empty cells on line {first_few(spacers)}. If they are a stimulus
      with missing values, write {.val NA} in them.")
  }
}

without_total <- function(values) {
  last <- rownames(values)[nrow(values)]
  if (any(grepl("^((grand )?totals?|sum|mean|average)$", tolower(last)))) {
    rest <- utils::head(values, -1)
    is_last <- function(row) isTRUE(all.equal(row, values[nrow(values), ], tolerance = 0.01))
    if (is_last(colSums(rest)) || is_last(colMeans(rest))) {
      notify("skipped", "Skipped the last row, {.val {last}}, which summarises the others.")
      values <- rest
    }
  }
  values
}

# Gives a square table the same names, in the same order, on both sides where they allow it.
match_margins <- function(values) {
  values <- match_columns_to_rows(values)
  plain <- lapply(dimnames(values), function(names) tolower(make.names(names, unique = TRUE)))
  if (any(vapply(dimnames(values), is_automatic, NA), length(unique(plain)) == 1)) {
    dimnames(values) <- square_names(kernel_labels(values) %||% colnames(values))
  }
  values
}
