# Numbers, sizes and labels as they appear in messages and tables.

# Where the comma is the decimal mark, a space parts the thousands.
format_count <- function(count) {
  formatC(count, format = "f", digits = 0, big.mark = if (getOption("OutDec") == ",") " " else ",")
}

# For example "1 row" or "25/50 rows".
count_of <- function(counts, one, many = paste0(one, "s")) {
  paste(paste(format_count(counts), collapse = "/"), if (all(counts == 1)) one else many)
}

count_stimuli <- function(count) count_of(count, "stimulus", "stimuli")

format_bytes <- function(bytes) {
  format(structure(bytes, class = "object_size"), units = "auto", standard = "SI")
}

first_few <- function(labels) toString(c(utils::head(labels, 5), if (length(labels) > 5) "..."))

# For example "3 to 7", or "3" if both ends are the same.
format_ends <- function(ends) paste(unique(ends), collapse = " to ")

format_extent <- function(x) paste(count_stimuli(nrow(x)), "x", count_of(ncol(x), "feature"))

format_shape <- function(value) paste(dim(value), collapse = " x ")

# as.character() would write the label 100000 as 1e+05, and give long ids that differ one text.
label_text <- function(labels) {
  if (!is.numeric(labels) || inherits(labels, "integer64")) {
    return(as.character(labels))
  }
  labels <- as.double(labels)
  text <- sprintf("%.15g", labels)
  long <- which(is.finite(labels))
  long <- long[abs(labels[long]) >= 1e15 | as.double(text[long]) != labels[long]]
  replace(text, long, sprintf("%.17g", labels[long]))
}

# Users' names on one line each, cut to `width` characters.
short_labels <- function(labels, width) {
  labels <- gsub("[[:cntrl:]]+", " ", label_text(labels))
  long <- which(nchar(labels, "width", allowNA = TRUE) > width)
  replace(labels, long, paste0(strtrim(labels[long], width - 3), "..."))
}

in_given_order <- function(values) factor(values, unique(values))

# File names and read.csv()'s labels do not say that they are UTF-8, which a C locale cannot guess.
as_utf8 <- function(text) {
  is_unmarked <- Encoding(text) == "unknown" & validUTF8(text)
  if (any(is_unmarked)) Encoding(text[is_unmarked]) <- "UTF-8"
  enc2utf8(text)
}

# Orders names as people do: "layer2" before "layer10".
natural_order <- function(names) {
  names <- as_utf8(names)
  digits <- gregexpr("[0-9]+", names)
  regmatches(names, digits) <- lapply(regmatches(names, digits), function(numbers) {
    paste0(strrep("0", pmax(0, 20 - nchar(numbers))), numbers)
  })
  order(names, method = "radix")
}
