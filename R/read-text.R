# Delimited text: lines become a table of cells, which is trimmed, labelled and parsed.

read_text <- function(path, layout) {
  table <- trim_table(split_table(text_lines(path), layout$decimal), layout)
  labels <- find_labels(table, layout)
  rows <- seq_len(nrow(table$cells)) > labels$header
  columns <- seq_len(ncol(table$cells)) > labels$row_names
  if (!any(rows) || !any(columns)) fail("file", "It holds names but no numbers.")
  values <- parse_numbers(table, rows, columns, layout$decimal)
  if (labels$row_names) rownames(values) <- table$cells[rows, 1]
  if (labels$header) colnames(values) <- table$cells[1, columns]
  values <- without_total(values)
  if (layout$square) match_margins(values) else values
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

text_lines <- function(path) {
  lines <- withCallingHandlers(readLines(path, encoding = "UTF-8"), warning = function(warning) {
    # Only a missing line end is harmless; the others are zero bytes and broken compression.
    final_line <- gettextf("incomplete final line found on '%s'", path.expand(path), domain = "R")
    if (conditionMessage(warning) != final_line) refuse_text(conditionMessage(warning))
    invokeRestart("muffleWarning")
  })
  if (!all(validUTF8(lines))) refuse_text(paste("see line", which.min(validUTF8(lines))))
  c(sub("^\ufeff", "", utils::head(lines, 1)), lines[-1])
}

refuse_text <- function(detail) {
  fail("file", c(
    "It is damaged, or its encoding is not UTF-8 ({detail}).",
    i = "In a spreadsheet, save it as {.val CSV UTF-8}."
  ))
}
