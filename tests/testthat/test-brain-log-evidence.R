plain_log_density <- function(kernel, y, noise) {
  n <- nrow(kernel)
  sigma <- (1 - noise) * n * kernel / sum(diag(kernel)) + diag(noise, n)
  -(n * log(2 * pi) + c(determinant(sigma)$modulus) + colSums(y * solve(sigma, y))) / 2
}

test_that("log_evidence() is the normal density of the responses as given", {
  set.seed(1)
  kernels <- model_kernels()
  y <- cbind(first = rnorm(8, 3, 2), constant = 1, zero = 0)
  for (noise in c(1e-4, 0.5, 1)) {
    expect_equal(log_evidence(kernels, y, noise), t(sapply(kernels, plain_log_density, y, noise)))
  }
  expect_equal(log_evidence(kernels, y), log_evidence(kernels, y, noise_weight(8)))
  expect_equal(log_evidence(lapply(kernels, `*`, 1e150), y), log_evidence(kernels, y))
  expect_equal(c(log_evidence(diag(8), y[, 1], 0)), sum(dnorm(y[, 1], log = TRUE)))
  expect_equal(c(log_evidence(matrix(2), 0.3, 0.5)), dnorm(0.3, log = TRUE))
})

test_that("rows are aligned by name", {
  set.seed(2)
  kernels <- lapply(model_kernels(), name_kernel)
  y <- matrix(rnorm(16), 8, dimnames = list(letters[1:8], NULL))
  expect_equal(log_evidence(kernels, y[c(3:8, 1:2), ]), log_evidence(kernels, unname(y)))
  rownames(y)[1] <- "z"
  expect_error(log_evidence(kernels, y), "different stimuli", class = "repcompare_error_stimuli")
})

test_that("a missing voxel is NA and leaves the others alone", {
  set.seed(3)
  kernels <- model_kernels()
  y <- matrix(rnorm(32), 8)
  y[2, 2:3] <- c(NA, Inf)
  expect_warning(result <- log_evidence(kernels, y), "2, 3", class = "repcompare_warning_voxels")
  expect_true(all(is.na(result[, 2:3])))
  expect_equal(result[, c(1, 4)], log_evidence(kernels, y[, c(1, 4)]))
})

test_that("bad input is refused with its cause", {
  kernels <- model_kernels()
  expect_error(log_evidence(kernels, rnorm(8), 0), class = "repcompare_error_singular")
  expect_error(log_evidence(kernels, rnorm(8), 2), "noise", class = "repcompare_error_argument")
  expect_error(log_evidence(kernels, matrix(1, 3, 8)), "Voxels belong in the columns")
  expect_error(log_evidence(kernels, list(1:8)), class = "repcompare_error_argument")
})

test_that("each voxel can have its own noise, and the kernels can be centred", {
  set.seed(4)
  kernels <- model_kernels()
  y <- random_features(8, 3)
  noise <- c(0.1, 0.9, 0.5)
  centred <- lapply(kernels, double_centre)
  expected <- sapply(1:3, \(v) sapply(centred, plain_log_density, y[, v, drop = FALSE], noise[v]))
  expect_equal(log_evidence(kernels, y, noise, center = TRUE), expected)
  expect_bad_argument(log_evidence(kernels, y, noise[1:2]), "one for each voxel")
  expect_refused(log_evidence(kernels, y, c(0.5, 0, 0.5)), "singular", "noise = 0")
})

test_that("centred and uncentred kernels are not mixed unasked", {
  kernel <- model_kernels("a")$a
  kernels <- list(raw = kernel, centred = double_centre(kernel))
  expect_refused(log_evidence(kernels, 1:8), "center", "centred but")
})
