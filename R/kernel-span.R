# Outside the span of their features two predictions are the same noise, so coordinates in that span
# can stand in for the stimuli. Unlike moments, a basis leads back to single stimuli.

# A matrix of `values` that is safe to square, and the `scale` it was divided by. Where the mean
# will be removed anyway, a shift keeps a large one from costing the kernel its digits.
rescaled_features <- function(member, name, drop_mean) {
  values <- feature_block(member, name, seq_len(nrow(member)), seq_len(ncol(member)))
  if (drop_mean) values <- values - rep(values[1, ], each = nrow(values))
  scale <- max(abs(values))
  if (scale == 0) refuse_features_kernel(name, FALSE, drop_mean)
  list(values = values / scale, scale = scale)
}

# Orthonormal columns that span a list of feature matrices and the constant, which has constant
# coordinates in them.
span_basis <- function(features, threads) {
  columns <- do.call(cbind, unname(features))
  columns <- cbind(1, columns - rep(colMeans(columns), each = nrow(columns)))
  norms <- sqrt(colSums(columns^2))
  columns <- columns * rep(ifelse(norms > 0, 1 / norms, 0), each = nrow(columns))
  axes <- symmetric_eigen(inner_product(columns, threads), threads)
  kept <- axes$values > 1e-14 * ncol(columns)
  rough <- axes$vectors[, kept, drop = FALSE] / rep(sqrt(axes$values[kept]), each = ncol(columns))
  rough <- matrix_product(columns, rough, threads)
  # Squaring cost half the digits of its orthogonality, which a second round restores.
  correction <- inverse_cholesky(inner_product(rough, threads), threads)
  basis <- matrix_product(rough, t(correction), threads)
  t(level_first_column(cbind(colSums(basis), t(basis)))[, -1, drop = FALSE])
}
