# Large products and decompositions go to the core, because R's own are many times slower with the
# reference BLAS that many users have.

cross_product <- function(x, y, threads) core_crossprod(x, y, threads, no_progress)

# The eigenvalues come in no particular order.
symmetric_eigen <- function(x, threads) within_memory(core_eigen(x, threads, no_progress))

# vectors %*% diag(weights) %*% t(vectors), exactly symmetric.
weighted_outer_sum <- function(vectors, weights, threads) {
  rows <- t(vectors)
  half <- cross_product(rows * (weights / 2), rows, threads)
  half + t(half)
}
