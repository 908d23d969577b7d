# The inner products between the stimuli's patterns. `features` is a result of as_features(), and
# `name` is what errors call it.

plain_kernel <- function(features, name, threads) {
  if (inherits(features, "sparseMatrix") && is.finite(sum(features))) {
    return(as.matrix(Matrix::tcrossprod(features * 1)))
  }
  add_block <- function(kernel, block) kernel + tcrossprod(block)
  reduce_column_blocks(features, name, add_block, 0)
}

# The kernel of the `centred` features, to which a large mean costs no digits, and the `margins`
# that make it the plain one when added to its rows and columns. Features are rescaled only if
# their squares would leave the range of a double.
centred_kernel <- function(features, name, threads) {
  scale <- unit_scale(leading_block(features, name))
  if (abs(log2(scale)) < 400) scale <- 1
  add_block <- function(sums, block) {
    means <- colMeans(block) * scale
    centred <- block * scale - rep(means, each = nrow(block))
    list(
      centred = sums$centred + tcrossprod(centred),
      margins = sums$margins + drop(centred %*% means) + sum(means^2) / 2
    )
  }
  reduce_column_blocks(features, name, add_block, list(centred = 0, margins = 0))
}
