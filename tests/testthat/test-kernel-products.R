test_that("kernels match R's products for every container, shape and number of threads", {
  skip_if_not_installed("Matrix")
  set.seed(1)
  for (shape in list(c(1, 1), c(9, 4), c(30, 5000), c(780, 30))) {
    x <- matrix(sample(-9:9, prod(shape), replace = TRUE), shape[1])
    centred <- tcrossprod(scale(x, scale = FALSE))
    containers <- list(x, x * 1, array(x, c(shape, 1)), as.data.frame(x), Matrix::Matrix(x * 1))
    for (features in containers) {
      expect_true(all(plain_kernel(features, "x", 2) == tcrossprod(x)))
      sums <- centred_kernel(features, "x", 2)
      expect_lt(max(abs(sums$centred - centred)), 1e-8)
      plain <- sums$centred + outer(sums$margins, sums$margins, "+")
      expect_lt(max(abs(plain - tcrossprod(x))), 1e-8)
      expect_true(identical(centred_kernel(features, "x", 1), sums))
    }
  }
})

test_that("a large mean costs the centred kernel no digits, and a constant leaves exactly zero", {
  set.seed(2)
  x <- matrix(sample(-9:9, 70, replace = TRUE), 7)
  expected <- tcrossprod(scale(x, scale = FALSE))
  expect_equal(centred_kernel(x + 1e15, "x", 1)$centred, expected, tolerance = 1e-14)
  expect_identical(centred_kernel(matrix(0.1, 7, 3), "x", 1)$centred, matrix(0, 7, 7))
})

test_that("features whose squares leave the range of a double are rescaled", {
  set.seed(3)
  x <- matrix(rnorm(70), 7)
  expected <- tcrossprod(scale(x, scale = FALSE))
  for (unit in c(1e-300, 1e-160, 1e160, 1e300)) {
    centred <- centred_kernel(x * unit, "x", 1)$centred
    expect_equal(centred / centred[1], expected / expected[1])
  }
})

test_that("a value that is not finite is named, also where features are read in place", {
  for (bad in list(NA_integer_, NaN, Inf)) {
    x <- matrix(1:12, 3)
    x[2, 4] <- bad
    for (kernel in list(plain_kernel, centred_kernel)) {
      expect_error(kernel(x, "layer", 1), "layer.*row 2.*column 4", class = "repcompare_error")
    }
  }
})

test_that("kernels formed many at a time are those formed alone, on any number of threads", {
  set.seed(9)
  features <- lapply(c(1, 3, 40, 700, 1500, 9, 20, 600), \(width) matrix(rnorm(30 * width, 5), 30))
  features[[2]] <- features[[2]] * 1e200
  features <- c(features, list(as.data.frame(features[[3]])))
  members <- lapply(stats::setNames(features, letters[1:9]), as_representation)
  members$scaled <- as_representation(features[[3]], standardize = TRUE)
  together <- with_kernels(members, 2)
  for (name in names(members)) expect_identical(with_kernels(members[name], 3), together[name])
  expect_equal(member_kernel(together$d), tcrossprod(features[[4]]))
})
