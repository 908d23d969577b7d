# Delimited text: lines become a table of cells, which is trimmed, labelled and parsed.

read_text <- function(path, layout) {
  table <- trim_table(split_table(text_lines(path)), layout)
  labels <- find_labels(table, layout)
  rows <- seq_len(nrow(table$cells)) > labels$header
  columns <- seq_len(ncol(table$cells)) > labels$row_names
  if (!any(rows) || !any(columns)) fail("file", "It holds names but no numbers.")
  values <- parse_numbers(table, rows, columns, layout$decimal)
  if (labels$row_names) rownames(values) <- table$cells[rows, 1]
  if (labels$header) colnames(values) <- table$cells[1, columns]
  if (!labels$row_names && !layout$square) mention_empty_rows(table)
  values <- without_total(values)
  if (layout$square) match_margins(values) else values
}

# Without names, a spacer looks the same as a stimulus whose values are all missing.
mention_empty_rows <- function(table) {
  inside <- intersect(table$empty_rows, min(table$line):max(table$line))
  if (length(inside) > 0) {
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

# Unlike readLines(), scan() warns only of real damage: zero bytes and broken compression.
text_lines <- function(path) {
  lines <- tryCatch(
    scan(path, "",
      sep = "\n", quote = "", na.strings = character(), blank.lines.skip = FALSE,
      encoding = "UTF-8", quiet = TRUE
    ),
    warning = function(warning) refuse_text(conditionMessage(warning))
  )
  if (!all(validUTF8(lines))) refuse_text(paste("see line", which.min(validUTF8(lines))))
  check_complete(path, sum(nchar(lines, "bytes") + 2) + 3) # With line ends and a BOM.
  c(sub("^\ufeff", "", utils::head(lines, 1)), lines[-1])
}

# R reads gzip and bzip2 files that were cut short without a word. A whole gzip file ends with the
# length of its text, which is at most `size`; a whole bzip2 file ends with a marker, at any bit.
check_complete <- function(path, size) {
  connection <- file(path)
  on.exit(close(connection))
  end <- last_bytes(path, 11)
  bits <- function(bytes) paste(as.integer(rawToBits(rev(bytes))), collapse = "")
  complete <- switch(summary(connection)$class,
    gzfile = decode_numbers(utils::tail(end, 4), "u", 4, "little") <= size,
    bzfile = grepl(bits(as.raw(c(0x17, 0x72, 0x45, 0x38, 0x50, 0x90))), bits(end), fixed = TRUE),
    TRUE
  )
  if (!complete) fail("file", "It is truncated: its compressed data end early.")
}

refuse_text <- function(detail) {
  fail("file", c(
    "It is damaged, or its encoding is not UTF-8 ({detail}).",
    i = "In a spreadsheet, save it as {.val CSV UTF-8}."
  ))
}
