# Excel workbooks. Each sheet is a grid of cells, as a text file is.

read_xlsx <- function(path, reading) {
  require_package("readxl", "Reading an Excel workbook")
  archive <- open_zip(path)
  reading$reserve(sum(archive$members$uncompressed_size))
  read_all <- function(copy) readChar(copy, file.size(copy), useBytes = TRUE)
  xml <- function(name) with_zip_member(archive, paste0("xl/", name), reading, read_all)
  ids <- find_all("<(\\w+:)?sheet [^>]*:id=\"\\K[^\"]*", xml("workbook.xml"))
  links <- find_all("<[^>]* Id=[^>]*>", xml("_rels/workbook.xml.rels"))
  links <- links[match(ids, find_all(" Id=\"\\K[^\"]*", links))]
  tables <- Map(function(sheet, member) {
    if (reading$wanted(sheet)) within_part(sheet, read_sheet(path, sheet, xml(member), reading))
  }, with_portable_path(path, readxl::excel_sheets), find_all(" Target=\"(/?xl/)?\\K[^\"]*", links))
  is_only <- is.null(reading$variable) && sum(lengths(tables) > 0) == 1
  if (is_only) Find(length, tables) else tables
}

# readxl fills the whole rectangle up to the farthest cell, and takes error cells for empty ones.
# The sheet's `xml` tells of both.
read_sheet <- function(path, sheet, xml, reading) {
  farthest <- max(0, as.numeric(find_all(" r=\"[A-Z]*\\K[0-9]+", xml)))
  reading$reserve(8 * farthest * 26^max(0, nchar(find_all(" r=\"\\K[A-Z]+", xml))))
  errors <- find_all("<(\\w+:)?c(?=[^>]* t=\"e\")[^>]* r=\"\\K\\w+", xml)
  if (length(errors) > 0) refuse_part("It has an error such as #DIV/0! in {first_few(errors)}.")
  columns <- with_portable_path(path, readxl::read_xlsx, sheet,
    range = readxl::cell_limits(c(1, 1), c(NA, NA)), col_names = FALSE, col_types = "list",
    .name_repair = "minimal", progress = FALSE
  )
  as_number <- function(cell) if (is.numeric(cell)) cell else NA_real_
  as_words <- \(cell) if (is.numeric(cell)) NA_character_ else if (is.na(cell)) "" else paste(cell)
  numbers <- do.call(cbind, unname(lapply(columns, vapply, as_number, 0)))
  text <- unname(lapply(columns, vapply, as_words, ""))
  if (length(numbers) > 0) grid_table(new_grid(text, reading$decimal, numbers), reading)
}
