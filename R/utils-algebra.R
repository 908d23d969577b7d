# Products and decompositions go to the core, because R's own are many times slower with the
# reference BLAS that many users have. Results have no names.

matrix_product <- function(x, y, threads) in_core("Multiplying", threads, core_product, x, y)

# vectors %*% diag(weights) %*% t(vectors), exactly symmetric.
weighted_outer_sum <- function(vectors, weights, threads) {
  in_core("Multiplying", threads, core_weighted_outer_sum, vectors, weights)
}

# The eigenvalues come in no particular order.
symmetric_eigen <- function(x, threads) in_core("Finding eigenvectors", threads, core_eigen, x)

# From the largest to the smallest.
symmetric_eigenvalues <- function(x, threads) {
  sort.int(in_core("Finding eigenvalues", threads, core_eigenvalues, x), decreasing = TRUE)
}
