# What a table's footer and a plot's caption say when its distances are easy to misread.

# A line or two about the rows that `x` has, or NULL.
advice_lines <- function(x) attr(x, "advice", exact = TRUE)$text
