# Delimited text: lines become a table, which is trimmed, parsed and labelled.

# Gives a matrix, or a data frame where each row is a pair of stimuli.
read_table <- function(lines, layout, separator = guess_separator(lines)) {
  text <- sort_lines(lines, separator)
  if (layout$distances) text <- fill_staircase(text)
  text <- find_body(text, layout)
  table <- with_header(read_body(text, layout$decimal), text, layout)
  mention_lines(text, table, layout)
  if (layout$square) {
    frame <- as_frame(table)
    if (!is.null(pairs_in_table(frame))) {
      check_cells(table, which(!table$is_wordy))
      return(frame)
    }
  }
  values <- without_total(labelled_values(table, layout))
  if (layout$square) match_margins(values) else values
}

as_frame <- function(table) {
  columns <- lapply(seq_along(table$cells), function(column) {
    if (table$is_wordy[column]) table$cells[[column]] else table$numbers[, column]
  })
  list2DF(rlang::set_names(columns, table$header %||% paste0("V", table$column)))
}

# Without names, a spacer looks the same as a stimulus whose values are all missing.
mention_lines <- function(text, table, layout) {
  used <- c(table$header_line, table$line)
  others <- which(!text$line %in% used & !text$is_comment)
  if (length(others) > 0) {
    notify("skipped", "Took {.val {strtrim(text$lines[others], 30)}} on line
      {first_few(text$line[others])} for a title or note, and skipped it.")
  }
  inside <- text$empty[text$empty > min(used) & text$empty < max(used)]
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
  if (nrow(values) != ncol(values)) {
    return(values)
  }
  values <- match_columns_to_rows(values)
  rows <- rownames(values)
  columns <- colnames(values)
  plain <- function(names) tolower(make.names(names, unique = TRUE))
  if (is_automatic(rows) || is_automatic(columns) || identical(plain(rows), plain(columns))) {
    dimnames(values) <- square_names(kernel_labels(values) %||% columns)
  }
  values
}

text_lines <- function(path, encoding, reading) {
  bytes <- text_bytes(path, reading)
  if (encoding != "UTF-8") bytes <- iconv(list(bytes), encoding, "UTF-8", toRaw = TRUE)[[1]]
  text <- tryCatch(rawToChar(bytes), error = function(error) NA)
  if (is.na(text) || !validUTF8(text)) {
    fail("file", c(
      "It is damaged, or its encoding is not {encoding}.",
      i = "Set {.arg encoding}: files from Windows are often {.val CP1252} or {.val UTF-16}."
    ))
  }
  text <- gsub("^\ufeff|\r(?=\n)", "", text, perl = TRUE, useBytes = TRUE)
  ending <- if (grepl("\n", text, fixed = TRUE, useBytes = TRUE)) "\n" else "\r"
  `Encoding<-`(strsplit(text, ending, fixed = TRUE, useBytes = TRUE)[[1]], "UTF-8")
}

# R reads gzip and bzip2 files that were cut short without a word. A whole gzip file ends with the
# length of its last part; a whole bzip2 file ends with a marker, at any bit.
text_bytes <- function(path, reading) {
  connection <- gzfile(path, "rb")
  on.exit(close(connection))
  pieces <- list()
  take <- function() readBin(connection, "raw", max(2^20, file.size(path)))
  while (length(piece <- tryCatch(take(), warning = function(warning) refuse_damaged())) > 0) {
    refusal <- reading$reserve(8 * length(piece))
    if (!is.null(refusal)) refuse_entry(list(), refusal)
    pieces <- c(pieces, list(piece))
  }
  end <- bytes_at(path, file.size(path) - 11, 11)
  bits <- function(bytes) paste(as.integer(rawToBits(rev(bytes))), collapse = "")
  is_whole <- switch(paste(bytes_at(path, 0, 3), collapse = ""),
    `1f8b08` = decode_numbers(utils::tail(end, 4), "u", 4, "little") <= sum(lengths(pieces)),
    `425a68` = grepl(bits(as.raw(c(0x17, 0x72, 0x45, 0x38, 0x50, 0x90))), bits(end), fixed = TRUE),
    TRUE
  )
  if (!is_whole) refuse_damaged()
  if (length(pieces) == 1) pieces[[1]] else c(raw(), unlist(pieces))
}
