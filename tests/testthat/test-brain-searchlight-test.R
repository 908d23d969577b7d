category <- list(category = tcrossprod(rep(c(1, -1), each = 4)))

# Trials x 12 channels x `times`, in a fixed order of 8 stimuli. Each trial correlates with the one
# before by `rho`, and the categories differ by each time's `effect`.
epochs <- function(runs, effect, rho = 0) {
  noise <- array(rnorm(8 * runs * 12 * length(effect)), c(8, runs, 12, length(effect)))
  for (k in 2:8) noise[k, , , ] <- rho * noise[k - 1, , , ] + sqrt(1 - rho^2) * noise[k, , , ]
  signal <- outer(outer(rep(c(1, -1), each = 4, times = runs), rnorm(12)), effect)
  signal + c(noise)
}

test_epochs <- function(trials, ...) {
  runs <- nrow(trials) / 8
  searchlight(category, trials, rep(1:8, runs), rep(seq_len(runs), each = 8), ...)
}

test_that("flipping runs matches all flips of the trials themselves", {
  set.seed(1)
  trials <- epochs(8, c(0, 0.15, 0.3, 0))
  tests <- test_epochs(trials, permutations = 999)
  signs <- cbind(1, as.matrix(expand.grid(rep(list(c(1, -1)), 7))))
  flipped <- apply(signs, 1, \(flip) test_epochs(trials * rep(flip, each = 8))$estimate)
  statistic <- flipped / sqrt(rowMeans(flipped^2))
  expect_equal(tests$estimate, flipped[, 1])
  expect_equal(tests$p_value, rowMeans(statistic >= statistic[, 1]))
  expect_equal(tests$p_adjusted, colMeans(outer(apply(statistic, 2, max), statistic[, 1], ">=")))
  expect_output(print(tests), "1 subject at 4 sites.*128 sign flips of runs")
})

test_that("a strong and widespread effect is found where it is, with few runs or many", {
  set.seed(2)
  for (runs in c(3, 20)) {
    trials <- epochs(runs, rep(c(0, 3), each = 3))
    run <- function(threads) {
      withr::with_seed(1, test_epochs(trials, permutations = 199, threads = threads))
    }
    tests <- run(1)
    expect_identical(tests$p_adjusted < 0.05, rep(c(FALSE, TRUE), each = 3))
    expect_lt(tests$p_cluster[5], 0.05)
    expect_identical(run(2), tests)
  }
})

test_that("noise that follows a fixed order seldom gives a finding", {
  set.seed(3)
  p_values <- replicate(150, test_epochs(epochs(4, numeric(3), 0.7), permutations = 19)$p_adjusted)
  expect_near(mean(colSums(p_values <= 0.05) > 0), 0.05, 0.045)
})

test_that("the data's units do not matter", {
  set.seed(4)
  for (runs in c(4, 8)) {
    trials <- epochs(runs, c(0, 0.3))
    tests <- \(unit) withr::with_seed(1, test_epochs(trials * unit, permutations = 39))
    expect_equal(tests(1e-15)$p_adjusted, tests(1)$p_adjusted)
  }
})
