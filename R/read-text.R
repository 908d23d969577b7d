# Delimited text: the rows of numbers are found, read as columns, and labelled.

read_text <- function(path, layout, reading) {
  table <- try_or_null(plain_table(path, layout, reading)) %||%
    find_table(text_lines(unpacked_bytes(path, reading), layout$encoding), layout)
  labelled_table(table, layout)
}

text_lines <- function(bytes, encoding) {
  if (encoding != "UTF-8") bytes <- iconv(list(bytes), encoding, "UTF-8", toRaw = TRUE)[[1]]
  text <- if (is.raw(bytes) && length(grepRaw(raw(1), bytes, fixed = TRUE)) == 0) rawToChar(bytes)
  if (is.null(text) || !validUTF8(text)) {
    fail("file", "It is damaged, or not {encoding}: set {.arg encoding}. Files from Windows are
      often {.val CP1252} or {.val UTF-16}.")
  }
  text <- gsub("\r\n?", "\n", sub("^\ufeff", "", as_utf8(text), perl = TRUE), perl = TRUE)
  strsplit(text, "\n", fixed = TRUE)[[1]]
}

# Making strings of a long file costs more than parsing it. So its first lines give the layout, and
# that stands if fread() finds those rows and more of their kind, without a warning. Else an error.
plain_table <- function(path, layout, reading) {
  rlang::local_options(warn = 2)
  size <- file.size(path)
  stopifnot(size > 2^16, layout$encoding == "UTF-8", bytes_at(path, size - 1, 1) != 0)
  start <- bytes_at(path, 0, 2^20)
  end <- max(utils::head(grepRaw("\n", start, fixed = TRUE, all = TRUE), 8))
  table <- find_table(text_lines(start[seq_len(end)], "UTF-8"), layout)
  is_text <- vapply(table$columns, is.character, NA)
  columns <- fread_columns(path, table$text, which(is_text), skip = table$line[1] - 1)
  cells <- unlist(columns[is_text], use.names = FALSE)
  stopifnot(
    identical(vapply(columns, is.numeric, NA), !is_text), !anyNA(columns, recursive = TRUE),
    validUTF8(cells), !startsWith(cells, "#"), is.null(reading$reserve(8 * size)),
    unlist(Map(function(few, all) few == all[seq_along(few)], table$columns, columns))
  )
  replace(table, c("columns", "line"), list(columns, table$line[1] - 1 + seq_along(columns[[1]])))
}

# Gives a matrix, or a data frame where each row is a pair of stimuli.
labelled_table <- function(table, layout) {
  table$is_wordy <- vapply(table$columns, holds_names, NA)
  table <- with_header(table, table$text, layout)
  mention_lines(table, table$text, layout)
  frame <- if (layout$square) as_frame(table)
  if (layout$square && !is.null(pairs_in_table(frame))) {
    table_numbers(table, !table$is_wordy)
    return(frame)
  }
  values <- without_total(labelled_values(table, layout))
  if (layout$square && nrow(values) == ncol(values)) match_margins(values) else values
}

as_frame <- function(table) {
  columns <- table$columns
  columns[!table$is_wordy] <- lapply(columns[!table$is_wordy], parse_numbers, table$text$decimal)
  list2DF(rlang::set_names(columns, table$header %||% paste0("V", names(columns))))
}

mention_lines <- function(table, text, layout) {
  used <- c(table$header_line, table$line)
  others <- which(!text$line %in% used & !text$is_comment)
  if (length(others) > 0) {
    count_cells(text, others) # A row that opens a quotation looks like a title.
    notify("skipped", "Took {.val {substr(text$lines[others], 1, 30)}} on line
      {first_few(text$line[others])} for a title or note, and skipped it.")
  }
  # Without names, a spacer looks the same as a stimulus whose values are all missing.
  inside <- intersect(text$empty, min(used):max(used))
  if (length(inside) > 0 && !layout$square && !any(table$is_wordy)) {
    notify("skipped", "Skipped the empty cells on line {first_few(inside)}. If they are a stimulus
      with missing values, write {.val NA} in them.")
  }
}

without_total <- function(values) {
  last <- rownames(values)[nrow(values)]
  if (!isTRUE(grepl("^((grand )?totals?|sum|mean|average)$", last, ignore.case = TRUE))) {
    return(values)
  }
  rest <- values[-nrow(values), , drop = FALSE]
  is_last <- function(summary) isTRUE(all.equal(summary, values[nrow(values), ], tolerance = 0.01))
  if (!is_last(colSums(rest)) && !is_last(colMeans(rest))) {
    return(values)
  }
  notify("skipped", "Skipped the last row, {.val {last}}, which summarises the others.")
  rest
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
