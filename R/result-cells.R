# A table of pairs as the cells of its matrices, in which a square table has each pair twice.

# The columns `from`, `to`, `metric` and `estimate`. `panel` is a factor that gives each row of `x`
# its matrix, whose level becomes the `metric`.
pair_cells <- function(x, panel) {
  do.call(rbind, lapply(levels(panel), function(level) {
    values <- pair_matrix(x, pair_kind(x)$value, which(panel == level))
    data.frame(
      from = rownames(values)[row(values)], to = colnames(values)[col(values)],
      metric = level, estimate = as.vector(values)
    )
  }))
}

# The row of the table `x` that holds each cell. `keys` may list its pairs in another way.
rows_of_cells <- function(cells, x, keys = pair_key(x$from, x$to, x$metric)) {
  rows <- match(pair_key(cells$from, cells$to, cells$metric), keys)
  mirrored <- is.na(rows) & is_square(x)
  replace(rows, mirrored, match(pair_key(cells$to, cells$from, cells$metric), keys)[mirrored])
}

pair_key <- function(from, to, metric) paste(from, to, metric, sep = "\r")
