# Voxels of 2 x 3 x 4 mm, with the first axis running from right to left.
test_space <- function(size = c(5, 4, 3), origin = c(10, -6, 0)) {
  list(size = size, affine = rbind(cbind(diag(c(-2, 3, 4)), origin, deparse.level = 0), c(0, 0, 0, 1)), code = 2)
}

# As read_features() would read the matrix `values`, which has a column for every voxel.
as_volumes <- function(values, space = test_space()) {
  colnames(values) <- voxel_names(arrayInd(seq_len(ncol(values)), space$size) - 1L)
  new_volumes(values, space)
}
