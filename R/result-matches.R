# Which representation is nearest to which.

# For each of `cells`, which have the columns `from`, `to`, `metric` and `estimate`: the position of
# the nearest cell with the same `from` and `metric`. It is NA for cells that take no part.
nearest_cells <- function(cells, square) {
  rivals <- which(!is.na(cells$estimate) & !(square & cells$from == as.character(cells$to)))
  rivals <- rivals[order(cells$estimate[rivals])]
  row <- interaction(cells$from, cells$metric)[rivals]
  replace(rep(NA_integer_, nrow(cells)), rivals, rivals[match(row, row)])
}

# The row of the table `x` that holds each cell. `keys` may list its pairs in another way.
rows_of_cells <- function(cells, x, keys = pair_key(x$from, x$to, x$metric)) {
  rows <- match(pair_key(cells$from, cells$to, cells$metric), keys)
  mirrored <- is.na(rows) & is_square(x)
  replace(rows, mirrored, match(pair_key(cells$to, cells$from, cells$metric), keys)[mirrored])
}

pair_key <- function(from, to, metric) paste(from, to, metric, sep = "\r")
