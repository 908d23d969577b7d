test_that("a balanced design gives the mean product over pairs of runs", {
  set.seed(1)
  runs <- replicate(3, matrix(rnorm(40), 4), simplify = FALSE)
  centred <- lapply(runs, scale, scale = FALSE)
  expected <- (tcrossprod(Reduce(`+`, centred)) - Reduce(`+`, lapply(centred, tcrossprod))) / 60
  order <- sample(12)
  kernel <- crossvalidated_kernel(
    do.call(rbind, runs)[order, ], rep(letters[1:4], 3)[order], rep(1:3, each = 4)[order]
  )
  expect_equal(kernel, name_kernel(expected))
})

test_that("the kernel is unbiased when runs repeat and lack stimuli", {
  set.seed(2)
  stimuli <- c(1, 1, 2, 3, 2, 3, 4, 5, 4, 5, 5, 1, 1:5)
  runs <- rep(1:4, c(4, 4, 4, 5))
  patterns <- matrix(rnorm(15), 5)
  signal <- patterns[stimuli, ] + 10 * runs
  truth <- tcrossprod(scale(patterns, scale = FALSE)) / 3
  expect_equal(unname(crossvalidated_kernel(signal, stimuli, runs)), truth)

  # The estimate is quadratic, so noise of any covariance within runs adds, on average, what the
  # columns of that covariance's root give as voxels.
  root <- matrix(rnorm(17^2), 17) * outer(runs, runs, "==")
  expect_lt(max(abs(crossvalidated_kernel(root, stimuli, runs))), 1e-14)

  noisy <- signal[, rep(1:3, 10000)] + rnorm(17 * 30000)
  expect_lt(max(abs(crossvalidated_kernel(noisy, stimuli, runs) - truth)), 0.03)
})

test_that("rows follow a factor's levels, or else the sorted labels", {
  y <- matrix(rnorm(24), 6)
  named <- function(stimuli) rownames(crossvalidated_kernel(y, rep(stimuli, 2), rep(1:2, each = 3)))
  expect_equal(named(c(10, 2, 1e5)), c("2", "10", "100000"))
  expect_equal(named(factor(c("a", "b", "c"), c("c", "unused", "a", "b"))), c("c", "a", "b"))
})

test_that("a missing voxel is left out", {
  y <- matrix(rnorm(24), 6)
  estimate <- function(y) crossvalidated_kernel(y, c(1:3, 1:3), rep(1:2, each = 3))
  expect_warning(kernel <- estimate(cbind(y, NA)), class = "repcompare_warning_voxels")
  expect_equal(kernel, estimate(y))
  expect_error(estimate(y * 1e200), class = "repcompare_error_range")
})

test_that("designs that cannot be cross-validated are refused", {
  y <- matrix(rnorm(24), 8)
  expect_error(crossvalidated_kernel(y, rep(1:4, 2)), class = "repcompare_error_argument")
  expect_error(crossvalidated_kernel(y, rep(1:4, 2), rep(1, 8)), "two runs")
  expect_error(crossvalidated_kernel(y, c(1:4, 1:3, 3), rep(1:2, each = 4)), "only one: 4")
  expect_error(crossvalidated_kernel(y, rep(1:4, 2), rep(1:4, each = 2)), "no chain of runs")
})

test_that("numbered labels keep their numbers' order when they are text", {
  set.seed(1)
  stimuli <- rep(12:1, 2)
  runs <- rep(1:2, each = 12)
  responses <- random_features(24, 5)
  expected <- unname(crossvalidated_kernel(responses, stimuli, runs))
  for (labels in list(as.character(stimuli), paste0("s", stimuli))) {
    expect_equal(unname(crossvalidated_kernel(responses, labels, runs)), expected)
  }
})
