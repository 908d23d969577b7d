test_that("every container gives the inner products of the flattened patterns", {
  set.seed(1)
  activations <- array(rpois(5 * 24, 1), c(5, 2, 3, 4), list(letters[1:5]))
  flat <- matrix(as.double(activations), 5, dimnames = list(letters[1:5]))
  expected <- flat %*% t(flat)
  expect_identical(linear_kernel(activations), expected)
  expect_identical(linear_kernel(flat), expected)
  expect_identical(linear_kernel(as.data.frame(flat)), expected)
  expect_identical(linear_kernel(data.frame(unname(flat))), unname(expected))
  expect_identical(linear_kernel(c(TRUE, FALSE)), diag(1:0 + 0))
  expect_identical(linear_kernel(matrix(2e9L, 1, 2)), matrix(8e18))
  skip_if_not_installed("Matrix")
  sparse <- Matrix::Matrix(flat, sparse = TRUE)
  expect_identical(linear_kernel(sparse), expected)
  expect_equal(linear_kernel(sparse > 0), tcrossprod(flat > 0))
  expect_equal(linear_kernel(sparse, "correlation"), cor(t(flat)))
})

test_that("patterns are normalised across blocks of features", {
  set.seed(2)
  features <- random_features(3, 1.5e6) + 1:3
  expect_equal(linear_kernel(features, "cosine"), cov2cor(tcrossprod(features)))
  expect_equal(linear_kernel(features + 1e6, "correlation"), cor(t(features)))
})

test_that("bad features are refused with their place", {
  features <- matrix(1:6 / 10, 3, dimnames = list(c("a", "b", "c")))
  expect_refused(linear_kernel(replace(features, 5, NA)), "missing", "row 2, column 2")
  expect_refused(linear_kernel(features * c(1, 0, 1), "cosine"), "zero", "\"b\".*all-zero")
  expect_refused(linear_kernel(matrix(0.1, 2, 3), "correlation"), "zero", "1.*constant")
  expect_refused(linear_kernel(features * 1e200), "range", "overflows")
  expect_refused(linear_kernel(iris), "type", "Species")
  expect_refused(linear_kernel(list(features)), "type", "numeric matrix")
  expect_refused(linear_kernel(features[, 0]), "shape", "3 x 0")
  expect_refused(linear_kernel(dist(features)), "distances", "rdm_to_kernel")
  expect_refused(linear_kernel(features, "l2"), "argument", "cosine")
})

test_that("patterns too small to keep their digits are not normalised", {
  expect_refused(linear_kernel(matrix(1:6, 2) * 1e-161, "cosine"), "range", "underflows")
})
