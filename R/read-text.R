# Delimited text becomes a grid of cells. What the cells mean is left to read-table.R.

read_text <- function(path, reading) {
  grid <- try_or_null(plain_grid(path, reading)) %||%
    text_grid(unpacked_bytes(path, reading), reading)
  grid_table(grid, reading)
}

text_grid <- function(bytes, reading) {
  lines <- text_lines(list(bytes), reading$encoding)
  separator <- find_separator(lines, reading)
  # NumPy's "# " in front of a header is no column.
  if (separator == " ") lines <- sub("^(# +[^\\s\"]+)", "\"\\1\"", lines, perl = TRUE)
  # A last cell marks the end of each row, since a quoted cell may span lines.
  cells <- split_cells(paste0(lines, separator, "\036"), separator)
  is_end <- cells == "\036"
  broken <- which(grepl("\036", cells, fixed = TRUE) & !is_end)
  line <- cumsum(c(1, replace(is_end, broken, nchar(gsub("[^\036]", "", cells[broken])))))
  runaway <- broken[grepl(sprintf("[%s] *[-+.,0-9e]+.\036|\036\n?$", separator), cells[broken])]
  if (length(runaway) > 0) fail("file", "Line {line[runaway[1]]} opens a quotation without end.")
  cells[broken] <- gsub(".\036", "", cells[broken])
  counts <- diff(c(0, which(is_end))) - 1
  reading$reserve(16 * length(counts) * max(counts))
  text <- matrix("", length(counts), max(counts))
  text[cbind(rep(seq_along(counts), counts), sequence(counts))] <- cells[!is_end]
  starts <- line[which(is_end) - counts]
  new_grid(by_column(text), reading$decimal, separator = separator, counts = counts, lines = starts)
}

text_lines <- function(bytes, encoding) {
  force(bytes)
  text <- try_or_null(iconv(bytes, encoding, "UTF-8")) %||% NA
  if (is.na(text)) {
    fail("file", "It is damaged, or not {encoding}: set {.arg encoding}. Files from Windows are
      often {.val CP1252} or {.val UTF-16}.")
  }
  text <- gsub("\r\n?", "\n", sub("^\ufeff", "", text, perl = TRUE), perl = TRUE)
  sub("^```.*", "", strsplit(text, "\n", fixed = TRUE)[[1]], perl = TRUE)
}

split_cells <- function(lines, separator) {
  suppressWarnings(scan(
    text = lines, what = "", sep = sub(" ", "", separator), quote = "\"", na.strings = character(),
    strip.white = TRUE, quiet = TRUE
  ))
}

# The first separator that sets numbers apart in most lines. Later ones can be part of a cell.
find_separator <- function(lines, reading) {
  sample <- grep("(?i)[0-9]|true|false", lines, perl = TRUE, value = TRUE)
  sample <- substr(sample[spread(length(sample))], 1, 200)
  sets_apart <- function(cells) length(cells) > 1 && any(is_number_cell(cells))
  scores <- vapply(c("\t", ";", "|", ",", " "), function(separator) {
    sum(vapply(lapply(sample, split_cells, separator), sets_apart, NA))
  }, 0)
  # Commas are decimal marks in "0,5 1,5", and may be in a lone "0,5".
  is_spaced <- grepl("[0-9],[0-9]+ +-?[0-9]+,[0-9]", sample) & !grepl(",\\S*,", sample)
  is_told <- identical(reading$decimal, ",") && !any(grepl("\",|,\"", sample))
  if (is_told || any(is_spaced)) scores[","] <- 0
  is_lone <- grepl("^[^,]*$|^ *-?[0-9]+,[0-9]+ *$", lines, perl = TRUE)
  if (is.null(reading$decimal) && all(is_lone) && scores[","] > 2 * reading$square) {
    refuse_mark(grep(",", lines, value = TRUE)[1], "separate columns")
  }
  names(which.max(scores > max(scores) / 2))
}

# Making strings of a long file costs more than parsing it. So fread() continues the grid of its
# first lines, if the rest are rows like the last of those.
plain_grid <- function(path, reading, first = 4) {
  size <- file.size(path)
  stopifnot(size > 2^16, reading$encoding == "UTF-8", bytes_at(path, size - 1, 1) != 0)
  start <- bytes_at(path, 0, 2^22)
  top <- text_grid(start[1:grepRaw("\n", start, fixed = TRUE, all = TRUE)[first]], reading)
  is_text <- replace(is.na(top$numbers[first, ]), 1, TRUE)
  # With this option fread() stops at any warning. A handler would leave its file open.
  columns <- rlang::with_options(warn = 2, .expr = data.table::fread(
    file = path, sep = top$separator, dec = top$decimal, skip = first - 1, header = FALSE,
    colClasses = list(character = which(is_text)), na.strings = NULL, integer64 = "double",
    encoding = "UTF-8", data.table = FALSE, showProgress = FALSE
  ))
  rows <- seq_len(nrow(columns)) + first - 1
  reading$reserve(16 * max(rows) * ncol(columns))
  numbers <- matrix(NA_real_, max(rows), ncol(columns))
  for (column in which(!is_text)) numbers[rows, column] <- .subset2(columns, column)
  words <- unlist(columns[is_text], use.names = FALSE)
  stopifnot(
    vapply(columns, is.numeric, NA) == !is_text, !anyNA(columns, recursive = TRUE),
    validUTF8(words), !grepl("[\"\n]|^#", words),
    all.equal(numbers[first, !is_text], top$numbers[first, !is_text])
  )
  text <- top$text
  text[is_text] <- Map(\(above, below) c(above, below[-1]), text[is_text], columns[is_text])
  numbers[seq_len(first), ] <- top$numbers
  new_grid(text, top$decimal, numbers, counts = top$counts)
}
