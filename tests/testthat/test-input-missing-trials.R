stimuli <- rep(1:4, 5)
runs <- rep(1:5, each = 4)

test_that("trials that are zero or missing everywhere are left out", {
  set.seed(1)
  betas <- cbind(matrix(NaN, 20, 600), random_features(20, 6))
  lost <- c(2, 7, 17:20)
  expected <- crossvalidated_kernel(betas[-lost, 601:606], stimuli[-lost], runs[-lost])
  for (filler in c(0, NA)) {
    betas[lost, 601:606] <- filler
    expect_message(
      kernels <- crossvalidated_kernel(betas, stimuli, runs, sites = list(1:606)), "6 trials"
    )
    expect_equal(kernels[, , 1], expected)
  }
  expect_refused(recorded_trials(matrix(0, 3, 12)), "missing", "Every trial")
})

test_that("zeros are data among counts or few columns, but not among raw intensities", {
  recorded <- function(x, copies = 5) suppressMessages(recorded_trials(x[, rep(1:2, copies)]))
  expect_identical(recorded(rbind(0, c(2, 0), c(1, 3), NA)), c(TRUE, TRUE, TRUE, FALSE))
  expect_identical(recorded(rbind(0, c(0, 910), c(0, 905))), c(FALSE, TRUE, TRUE))
  expect_identical(recorded(rbind(0, c(-1, 2), c(3, 1)), copies = 1), rep(TRUE, 3))
})

test_that("trials may come last, unless they could come first too", {
  set.seed(2)
  betas <- array(rnorm(3 * 2 * 2 * 20), c(3, 2, 2, 20))
  expected <- crossvalidated_kernel(t(matrix(betas, 12)), stimuli, runs)
  expect_equal(crossvalidated_kernel(betas, stimuli, runs), expected)
  epochs <- array(betas, c(6, 2, 20), list(NULL, c(0, 10), NULL))
  expect_equal(
    crossvalidated_kernel(epochs, stimuli, runs, sites = "time"),
    crossvalidated_kernel(aperm(epochs, c(3, 1, 2)), stimuli, runs, sites = "time")
  )
  expect_refused(trials_first(array(0, c(20, 2, 2, 20)), 20), "shape", "first or its last")
})
