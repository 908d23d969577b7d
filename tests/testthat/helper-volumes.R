# Voxels of 2 x 3 x 4 mm, with the first axis running from right to left.
test_space <- function(size = c(5, 4, 3), origin = c(10, -6, 0)) {
  list(size = size, affine = replace(diag(c(-2, 3, 4, 1)), 13:15, origin), code = 2)
}

# As read_features() would read the matrix `values`, which has a column for every voxel.
as_volumes <- function(values, space = test_space()) {
  colnames(values) <- voxel_names(arrayInd(seq_len(ncol(values)), space$size) - 1L)
  new_volumes(values, space)
}

# A searchlight of the models "a" and "b" on noise, in the `used` voxels of a grid.
small_map <- function(size = c(5, 4, 3), used = TRUE, space = test_space(size), ...) {
  responses <- as_volumes(matrix(stats::rnorm(16 * prod(size)), 16), space)[, used]
  models <- list(a = tcrossprod(1:4), b = tcrossprod(c(1, 0, 0, 1)))
  searchlight(models, responses, rep(1:4, 4), rep(1:4, each = 4), radius = 4, ...)
}
