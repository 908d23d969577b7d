# Algebra of kernels and vectors that several topics share.

# As rep(values, each = rows), which gives each column of a matrix its value, but much faster.
down_columns <- function(values, rows) rep.int(values, rep.int(rows, length(values)))

double_centre <- function(square) {
  margins <- rowMeans(square) - mean(square) / 2
  square - outer(margins, margins, "+")
}

squared_distances <- function(kernel) outer(diag(kernel), diag(kernel), "+") - 2 * kernel

# Which rows of the logical matrix `shown` a chain of shared columns links to its first row.
linked_to_first <- function(shown) {
  linked <- seq_len(nrow(shown)) == 1
  repeat {
    reached <- linked | drop(shown %*% crossprod(shown, linked)) > 0
    if (all(reached == linked)) {
      return(linked)
    }
    linked <- reached
  }
}
