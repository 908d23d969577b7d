# Products and decompositions go to the core, because R's own are many times slower with the
# reference BLAS that many users have. Results have no names.

in_core <- function(label, routine, ...) {
  progress <- progress_reporter(label, 100)
  within_memory(routine(..., progress))
}

matrix_product <- function(x, y, threads) in_core("Multiplying", core_product, x, y, threads)

# vectors %*% diag(weights) %*% t(vectors), exactly symmetric.
weighted_outer_sum <- function(vectors, weights, threads) {
  in_core("Multiplying", core_weighted_outer_sum, vectors, weights, threads)
}

# The eigenvalues come in no particular order.
symmetric_eigen <- function(x, threads) in_core("Finding eigenvectors", core_eigen, x, threads)

# From the largest to the smallest.
symmetric_eigenvalues <- function(x, threads) {
  sort.int(in_core("Finding eigenvalues", core_eigenvalues, x, threads), decreasing = TRUE)
}
