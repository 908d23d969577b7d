# Excel workbooks. Each sheet is read as the text of a table would be.

read_xlsx <- function(path, chosen, reading, layout) {
  require_package("readxl", "Reading an Excel workbook")
  refusal <- reading$reserve(workbook_bytes(path, reading))
  if (!is.null(refusal)) {
    return(refusal)
  }
  sheets <- rlang::set_names(readxl::excel_sheets(path))
  lines <- lapply(sheets, function(sheet) {
    if (is.null(chosen) || sheet %in% chosen) sheet_lines(sheet, path)
  })
  read_sheet <- function(lines) labelled_table(find_table(lines, layout, "\t"))
  if (is.null(chosen) && sum(lengths(lines) > 0) == 1) {
    return(read_sheet(unlist(lines, use.names = FALSE)))
  }
  lapply(lines, function(lines) {
    if (length(lines) == 0) {
      return(NULL)
    }
    tryCatch(read_sheet(lines), repcompare_error_file = function(error) {
      passed_over(paste("cannot be read.", sub("[.]$", "", error$message)))
    })
  })
}

# One far cell makes readxl fill the whole rectangle up to it.
workbook_bytes <- function(path, reading) {
  members <- list_zip(path)
  unpacked <- sum(members$uncompressed_size)
  if (!is.null(reading$reserve(unpacked))) {
    return(unpacked)
  }
  sheets <- members[grepl("worksheets/[^/]*xml$", members$filename), ]
  sheet_bytes <- function(copy) {
    xml <- readChar(copy, file.size(copy), useBytes = TRUE)
    find <- function(pattern) regmatches(xml, gregexpr(pattern, xml, perl = TRUE, useBytes = TRUE))
    rows <- max(0, as.numeric(find(" r=\"[A-Z]*\\K[0-9]+")[[1]]))
    8 * rows * 26^max(0, nchar(find(" r=\"\\K[A-Z]+")[[1]]))
  }
  sum(vapply(split(sheets, sheets$filename), with_zip_member, 0, path = path, read = sheet_bytes))
}

sheet_lines <- function(sheet, path) {
  cells <- readxl::read_xlsx(path, sheet,
    range = readxl::cell_limits(c(1, 1), c(NA, NA)), col_names = FALSE, col_types = "text",
    .name_repair = "minimal", progress = FALSE
  )
  quoted <- lapply(unname(cells), function(column) {
    column <- gsub("\"", "\"\"", gsub("[\t\r\n]+", " ", column), fixed = TRUE)
    ifelse(is.na(column), "", ifelse(grepl("\"", column), paste0("\"", column, "\""), column))
  })
  do.call(paste, c(quoted, sep = "\t"))
}
