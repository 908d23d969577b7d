normal_matrix <- function(rows, columns) matrix(rnorm(rows * columns), rows, columns)

# `compute` takes the number of threads.
expect_algebra <- function(compute, expected, tolerance = 1e-13) {
  for_each_instruction_set(function() {
    result <- compute(2)
    expect_identical(dim(result), dim(expected))
    expect_lte(max(abs(result - expected), 0), tolerance * max(abs(expected), 0))
    expect_identical(compute(1), result)
  })
}

test_that("products match R's at any shape and number of threads", {
  set.seed(4)
  shapes <- list(
    c(1, 1, 1), c(0, 3, 2), c(3, 0, 2), c(7, 3, 129), c(130, 301, 250), c(50, 5000, 1), c(790, 9, 5)
  )
  for (shape in shapes) {
    x <- normal_matrix(shape[1], shape[2])
    y <- normal_matrix(shape[2], shape[3])
    expect_algebra(function(threads) matrix_product(x, y, threads), x %*% y)
    outer_sum <- function(threads) weighted_outer_sum(x, rep(1, ncol(x)), threads)
    expect_algebra(outer_sum, tcrossprod(x))
    expect_identical(outer_sum(2), t(outer_sum(2)))
  }
  expect_error(matrix_product(diag(2), diag(3), 1), "shapes")
})

test_that("a weighted sum of outer products takes weights of either sign", {
  set.seed(4)
  x <- normal_matrix(5, 4)
  weights <- c(2, 0, -0.5, 1)
  expect_equal(weighted_outer_sum(x, weights, 1), x %*% (weights * t(x)))
})

expect_eigensystem <- function(x, label) {
  parts <- symmetric_eigen(x, 2)
  scale <- max(abs(x), 1e-300)
  tolerance <- 1e-14 * nrow(x)
  expected <- eigen(x / scale, symmetric = TRUE, only.values = TRUE)$values
  values <- parts$values / scale
  residual <- (x / scale) %*% parts$vectors - sweep(parts$vectors, 2, values, "*")
  expect_lt(max(abs(sort(values, decreasing = TRUE) - expected)), tolerance * nrow(x), label)
  expect_lt(max(abs(symmetric_eigenvalues(x, 2) / scale - expected)), tolerance * nrow(x), label)
  expect_lt(max(abs(residual)), tolerance, label)
  expect_lt(max(abs(crossprod(parts$vectors) - diag(nrow(x)))), tolerance, label)
  expect_identical(symmetric_eigen(x, 1), parts, label = label)
}

test_that("eigenvectors are orthonormal and leave no residual, whatever the spectrum", {
  set.seed(5)
  for (n in c(1, 2, 3, 8, 24, 25, 220)) {
    rotation <- qr.Q(qr(matrix(rnorm(n^2), n)))
    with_spectrum <- function(values) rotation %*% (values * t(rotation))
    neighbours <- 1 * (abs(outer(1:n, 1:n, "-")) == 1)
    matrices <- list(
      indefinite = with_spectrum(rnorm(n)), graded = with_spectrum(10^-seq(0, 30, length.out = n)),
      repeated = with_spectrum(rep_len(c(1, 0, -1), n)), huge = with_spectrum(1e300 * runif(n)),
      tiny = with_spectrum(1e-290 * runif(n)), zero = matrix(0, n, n), constant = matrix(1, n, n),
      diagonal = diag(rnorm(n), n), neighbours = neighbours,
      wilkinson = neighbours + diag(abs(1:n - (n + 1) / 2), n),
      scaled = with_spectrum(runif(n)) * tcrossprod(10^-seq(0, 150, length.out = n))
    )
    for_each_instruction_set(function() {
      Map(expect_eigensystem, matrices, paste(names(matrices), n))
    })
  }
})

test_that("eigenvalues that differ only by rounding converge", {
  for (n in c(50, 137, 300)) {
    for (level in c(1, 1.3, 1.999)) {
      centring <- level * (diag(n) - 1 / n)
      expect_eigensystem(centring, paste("centring", n, level))
    }
  }
})
