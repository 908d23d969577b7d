stimuli <- rep(1:8, 5)
runs <- rep(1:5, each = 8)

test_that("the redundancy is the excess of squared correlations under the leading kernel", {
  set.seed(1)
  kernels <- model_kernels()
  responses <- simulate_trials(kernels$b, stimuli, 6, 0.5) %*% random_features(6, 30)
  result <- compare_evidence(kernels, responses, stimuli, runs, autocorrelation = 0)
  leader <- which.max(result$pooled$log_evidence)
  noise <- result$pooled$noise[leader]
  basis <- qr.Q(qr(outer(runs, 1:5, "==") + 0), TRUE)[, -(1:5)]
  signal <- crossprod(basis, kernels[[leader]][stimuli, stimuli] %*% basis)
  covariance <- (1 - noise) * signal / mean(diag(signal)) + diag(noise, 35)
  coordinates <- crossprod(basis, responses)
  squares <- cov2cor(crossprod(coordinates, solve(covariance, coordinates)))^2
  expected <- 1 + 29 * (35 * mean(squares[upper.tri(squares)]) - 1) / 34
  expect_equal(unname(result$redundancy), expected)
  expect_equal(result$pooled$discounted, result$pooled$log_evidence / expected)
  expect_equal(result$pooled$posterior, proportions(exp(result$pooled$discounted)))
})

test_that("copies of voxels add no evidence, however many the trials and voxels", {
  set.seed(2)
  kernels <- model_kernels()
  for (repeats in c(5, 60)) {
    shown <- rep(1:8, repeats)
    responses <- simulate_trials(kernels$a, shown, 50, 0.95)
    once <- compare_evidence(kernels, responses, shown, autocorrelation = 0)
    copied <- compare_evidence(kernels, responses[, rep(1:50, 100)], shown, autocorrelation = 0)
    expect_equal(unname(once$redundancy), 1)
    expect_equal(copied$pooled$discounted, once$pooled$log_evidence, tolerance = 0.1)
  }
})

test_that("a signal, a wrong prior and sparse spikes are no dependence", {
  set.seed(3)
  kernels <- model_kernels()
  strong <- simulate_trials(kernels$c, stimuli, 2000, 0.2)
  expect_near(compare_evidence(kernels, strong, stimuli, runs)$redundancy, 1, 0.3)
  expect_near(compare_evidence(kernels, strong, stimuli, runs, 0.95)$redundancy, 1, 0.3)
  spikes <- replicate(500, tabulate(sample(2000, 4), 2000))
  expect_near(compare_evidence(kernels, spikes, rep(1:8, 250))$redundancy, 1, 0.1)
})

test_that("smooth noise is seldom taken for a model", {
  set.seed(4)
  kernels <- model_kernels()
  blur <- exp(-outer(1:100, 1:100, "-")^2 / 100)
  nulls <- replicate(60, simplify = FALSE, {
    compare_evidence(kernels, random_features(40, 100) %*% blur, stimuli, runs)
  })
  best <- sapply(nulls, \(null) sapply(null$pooled[c("log_evidence", "discounted")], max))
  expect_gt(mean(best["log_evidence", ] >= 3), 0.2)
  expect_lt(mean(best["discounted", ] >= 3), 0.07)
  expect_equal(mean(sapply(nulls, `[[`, "redundancy")), sum(cov2cor(blur %*% blur)^2) / 100,
    tolerance = 0.1
  )
  misled <- nulls[[which(best["log_evidence", ] >= 3 & best["discounted", ] < 3)[1]]]
  expect_output(print(misled), "discounted.*No model is clearly better.*voxels as one")
  expect_equal(plot(misled)$data$value[1:3], misled$pooled$discounted)
})

test_that("each subject has its own discount, and their sum has one", {
  set.seed(5)
  kernels <- model_kernels()
  voxels <- function() simulate_trials(kernels$a, stimuli, 20, 0.8)
  group <- compare_evidence(kernels, list(voxels(), voxels()[, rep(1:20, 4)]), stimuli, runs)
  redundancy <- unname(group$redundancy)
  expect_equal(redundancy, c(1, 4), tolerance = 0.1)
  expect_equal(group$subjects$discounted, group$subjects$log_evidence / rep(redundancy, each = 3))
  expect_equal(group$pooled$discounted, group$pooled$log_evidence / sum(c(0.2, 0.8) * redundancy))
})
