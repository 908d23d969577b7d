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

test_that("trials without noise give their patterns' kernel, however many stimuli there are", {
  set.seed(4)
  for (n in c(2:9, 30, 530)) {
    stimuli <- c(replicate(2, sample(c(seq_len(n), sample(n, n, replace = TRUE)))))
    patterns <- random_features(n, 3)
    for_each_instruction_set(function() {
      kernel <- crossvalidated_kernel(patterns[stimuli, ], stimuli, rep(1:2, each = 2 * n))
      expect_near(unname(kernel), tcrossprod(scale(patterns, scale = FALSE)) / 3, 1e-10)
    })
  }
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

test_that("labels that are not ASCII work as read.csv() gives them", {
  skip_if_not(l10n_info()[["UTF-8"]])
  set.seed(1)
  labels <- c("Brot", "K\u00e4se", "\u00d6l")
  path <- withr::local_tempfile(lines = c("food", rep(labels, 2)))
  stimuli <- read.csv(path)$food
  y <- random_features(6, 4)
  kernel <- crossvalidated_kernel(y, stimuli, rep(stimuli[2:3], each = 3))
  expected <- crossvalidated_kernel(y, c(1:3, 1:3), rep(1:2, each = 3))
  expect_equal(kernel, name_kernel(expected, labels))
  model <- name_kernel(diag(1:3), labels)
  expect_equal(compare_evidence(model, y, stimuli), compare_evidence(model, y, c(1:3, 1:3)))
})

test_that("nuisance is removed within runs, and leaves the kernel unbiased", {
  set.seed(3)
  stimuli <- c(replicate(3, sample(c(1:4, 1:4))))
  runs <- rep(1:3, each = 8)
  patterns <- random_features(4, 3)
  nuisance <- cbind(stimuli + rnorm(24), 1e6 + rnorm(24), runs, (runs == 2) * rnorm(24))
  y <- patterns[stimuli, ] + nuisance[, 1] * runs + nuisance[, 2] + outer(nuisance[, 4], 1:3)
  truth <- tcrossprod(scale(patterns, scale = FALSE)) / 3
  estimate <- function(y, ...) unname(crossvalidated_kernel(y, stimuli, runs, ...))
  expect_equal(estimate(y, nuisance = nuisance), truth)
  expect_gt(max(abs(estimate(y) - truth)), 1)
  root <- random_features(24, 24) * outer(runs, runs, "==")
  expect_lt(max(abs(estimate(root, nuisance = nuisance))), 1e-13)

  expect_refused(estimate(y, nuisance = stimuli == 2), "nuisance", "cannot be told from")
  expect_refused(estimate(y, nuisance = random_features(24, 7)), "nuisance", "leaves nothing")
  expect_refused(estimate(y, nuisance = 1:5), "shape", "5 rows.*24 trials")
  expect_refused(estimate(y, nuisance = c(1:23, NA)), "missing", "row 24")
  expect_bad_argument(estimate(y, nuisance = letters), "nuisance")
})
