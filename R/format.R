# Numbers, sizes and labels as they appear in messages and tables.

format_count <- function(count) formatC(count, format = "f", digits = 0, big.mark = ",")

format_bytes <- function(bytes) {
  format(structure(bytes, class = "object_size"), units = "auto", standard = "SI")
}

first_few <- function(labels) toString(c(utils::head(labels, 5), if (length(labels) > 5) "..."))
