test_that("the core's product matches crossprod() at any shape and number of threads", {
  set.seed(4)
  for (size in list(c(1, 1, 1), c(7, 3, 129), c(130, 25, 300))) {
    x <- matrix(rnorm(size[1] * size[2]), size[1])
    y <- matrix(rnorm(size[1] * size[3]), size[1])
    expect_equal(cross_product(x, y, 1), crossprod(x, y))
    expect_identical(cross_product(x, y, 2), cross_product(x, y, 1))
  }
})

expect_eigensystem <- function(x, label) {
  parts <- symmetric_eigen(x, 2)
  scale <- max(abs(x), 1e-300)
  tolerance <- 1e-14 * nrow(x)
  expected <- eigen(x / scale, symmetric = TRUE, only.values = TRUE)$values
  values <- parts$values / scale
  residual <- (x / scale) %*% parts$vectors - sweep(parts$vectors, 2, values, "*")
  expect_lt(max(abs(sort(values, decreasing = TRUE) - expected)), tolerance * nrow(x), label)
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

test_that("contrast vectors diagonalise both covariances", {
  set.seed(6)
  for (n in c(1, 7, 40)) {
    first <- tcrossprod(matrix(rnorm(2 * n^2), n))
    second <- first + tcrossprod(matrix(rnorm(2 * n), n))
    parts <- core_contrast_eigen(first, second, 2, no_progress)
    in_basis <- function(x) crossprod(parts$vectors, x %*% parts$vectors)
    expect_equal(in_basis(first + second), diag(n), tolerance = 1e-12)
    expect_equal(in_basis(second - first), diag(parts$values, n), tolerance = 1e-12)
  }
})

test_that("eigenvalues that differ only by rounding converge", {
  for (n in c(50, 137, 300)) {
    for (level in c(1, 1.3, 1.999)) {
      centring <- level * (diag(n) - 1 / n)
      expect_eigensystem(centring, paste("centring", n, level))
      expect_lt(abs(core_inspect(list(centring), TRUE, 1, no_progress)$lowest_eigenvalue), 1e-12)
    }
  }
})
