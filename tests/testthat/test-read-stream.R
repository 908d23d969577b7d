test_that("any block is the same block of the flattened array", {
  withr::local_seed(1)
  values <- array(rnorm(7 * 12), c(7, 3, 4))
  for (fortran in c(FALSE, TRUE)) {
    stream <- stream_of(values, fortran)
    flat <- matrix(if (fortran) values else aperm(values, c(1, 3, 2)), 7)
    expect_identical(dim(stream), c(7L, 12L))
    for (rows in list(1:7, 3:5, 7, 7:1, c(6, 2, 2, 5), c(2, 2, 4))) {
      for (columns in list(1:12, 2:9, 12)) {
        block <- feature_values(stream, "x", rows, columns)
        expect_identical(block, flat[rows, columns, drop = FALSE])
      }
    }
  }
})

test_that("scattered rows are read across long gaps", {
  values <- matrix(as.double(1:9000), 3000)
  rows <- c(2999, 1, 1500, 2, 1500)
  for (fortran in c(FALSE, TRUE)) {
    expect_identical(feature_values(stream_of(values, fortran), "x", rows, 2:3), values[rows, 2:3])
  }
})

test_that("streams give the kernels and distances of the features in memory", {
  withr::local_seed(1)
  values <- list(a = array(rnorm(360), c(60, 2, 3)), b = matrix(rnorm(240), 60))
  streams <- list(a = stream_of(values$a, FALSE), b = stream_of(values$b, TRUE))
  expect_equal(linear_kernel(streams$a), tcrossprod(matrix(values$a, 60)))
  expect_equal(linear_kernel(streams$b, "correlation"), cor(t(values$b)))
  expect_equal(
    compare_features(streams, method = "exact")$estimate,
    compare_kernels(lapply(values, linear_kernel), method = "exact")$estimate
  )
})

test_that("a stream prints its size, and notices that its file has changed", {
  stream <- stream_of(saved$features, FALSE)
  expect_output(print(stream), "5 stimuli x 3 features")
  expect_output(print(stream_of(matrix(2), TRUE)), "1 stimulus x 1 feature,")
  file.copy(read_fixture("kernel.npy"), stream$path, overwrite = TRUE)
  expect_file_error(feature_values(stream, "x", 1:2, 1:3), "changed")
})

test_that("only numeric .npy files are streamed", {
  expect_file_error(read_features(read_fixture("mixed.npz"), stream = TRUE), "Only .npy")
  expect_file_error(read_features(read_fixture("pickle.npy"), stream = TRUE), "real numbers")
})
