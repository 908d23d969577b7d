# Questions about a vector of numbers or text, by which data are told from what describes them.

# Missing values pass.
is_integral <- function(values) all(values == round(values), na.rm = TRUE)

# None may be missing or negative.
is_whole <- function(values) is.numeric(values) && are_counts(values, 0, Inf)

# Distinct integers, of either sign.
are_ids <- function(values) are_counts(values, -Inf, Inf) && !anyDuplicated(values)

# Indices and orders.
is_numbering <- function(values) is_whole(values) && !anyDuplicated(values)

# What stands above a column of names.
is_corner <- function(cell) {
  words <- "(stim|stimulus|stimuli|image|item|trial|condition)([ _.]?(id|name))?"
  grepl(sprintf("^(|#|unnamed: 0|index|row|id|name|label|%s)$", words), tolower(cell))
}

# Numbers that rise in even steps, or that are round and too many to rise by chance. Two numbers are
# a scale only if they count.
is_scale <- function(x) {
  step <- if (length(x) > 2) x[2] - x[1] else if (is_integral(x)) 1 else 0
  is_round <- length(x) > 3 && is_integral(signif(20 * x, 12))
  length(x) > 1 && isTRUE(all(diff(x) > 0) && (is_round || all(abs(diff(x) / step - 1) < 0.01)))
}

# Text that starts with its number, but for signs and a wrapper: "0.5 seconds", "tensor(0.5)" or
# "r = 0.5". Names, descriptions and paths do not, such as "img1.2", "blur 0.5" or "0.5/face.png".
hides_numbers <- function(cells) {
  number <- "^-?[0-9]+$|^([\\w.]+([([]| ?=))*\\W*[0-9]+[.,][0-9]++(?![.,_]\\w|/\\D)"
  is.character(cells) && mean(grepl(number, cells, perl = TRUE)) > 0.5
}

find_all <- function(pattern, text) {
  unlist(regmatches(text, gregexpr(pattern, text, perl = TRUE, useBytes = TRUE)))
}

# A few places from all over 1 to `count`, for a look at a long vector.
spread <- function(count, most = 20) seq(1, count, length.out = min(count, most))

by_column <- function(values) lapply(seq_len(ncol(values)), function(column) values[, column])
