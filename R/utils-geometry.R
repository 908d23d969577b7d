# Algebra of kernels and vectors that several topics share.

# What double precision may leave behind in an entry of `kernel`.
entry_rounding <- function(kernel) 64 * .Machine$double.eps * max(diag(kernel))

double_centre <- function(square) {
  margins <- rowMeans(square) - mean(square) / 2
  square - outer(margins, margins, "+")
}

squared_distances <- function(kernel) outer(diag(kernel), diag(kernel), "+") - 2 * kernel

# NULL if the entries are no larger than `rounding`.
unit_vector <- function(x, rounding) {
  norm <- sqrt(sum(x^2))
  if (norm > rounding * sqrt(length(x))) x / norm
}

chord <- function(first, second) sqrt(sum((first - second)^2))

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
