# The log Bayes factor against noise alone, from the trials' full covariance and with the scale
# integrated numerically.
plain_evidence <- function(y, kernel, stimuli, runs, noise) {
  basis <- qr.Q(qr(outer(runs, unique(runs), "==") + 0), TRUE)[, -seq_along(unique(runs))]
  signal <- crossprod(basis, kernel[stimuli, stimuli] %*% basis)
  y <- drop(crossprod(basis, y))
  marginal <- function(noise) {
    sigma <- (1 - noise) * signal / mean(diag(signal)) + diag(noise, length(y))
    form <- sum(y * solve(sigma, y))
    density <- function(scale) exp(-form / (2 * scale^2)) / scale^(length(y) + 1)
    integrate(density, 0.01, 50, abs.tol = 0, rel.tol = 1e-10)$value / sqrt(det(sigma))
  }
  log(mean(sapply(noise, marginal)) / marginal(1))
}

test_that("the evidence matches a plain computation on uneven repeats and runs", {
  set.seed(1)
  data <- uneven_experiment()
  for (prior in list(0.8, c(0.2, 0.9, 1))) {
    result <- do.call(compare_evidence, c(data, list(noise_prior = prior)))
    expected <- t(sapply(data$kernels, function(kernel) {
      apply(data$responses, 2, plain_evidence, kernel, data$stimuli, data$runs, prior)
    }))
    expect_equal(result$log_evidence, expected)
    expect_equal(result$posterior, proportions(exp(expected), 2))
    expect_equal(result$pooled$posterior, unname(proportions(exp(rowSums(expected)))))
  }
})

test_that("the learned noise share is the most likely one", {
  set.seed(2)
  data <- uneven_experiment(50)
  learned <- do.call(compare_evidence, data)$pooled
  at <- function(noise) do.call(compare_evidence, c(data, noise_prior = noise))$pooled$log_evidence
  expect_equal(at(learned$noise[2])[2], learned$log_evidence[2])
  expect_true(all(sapply(c(ppoints(20), 1), at) <= learned$log_evidence + 1e-6))
})

test_that("units, run means and the kernels' scale and centring change nothing", {
  set.seed(3)
  data <- uneven_experiment()
  changed <- data
  offsets <- c(x = 100, y = -3, z = 7)[data$runs]
  changed$responses <- (data$responses + offsets) %*% diag(10^c(-200, -3, 0, 5, 200))
  changed$kernels <- with(data$kernels, list(a = 1e150 * a, b = double_centre(b), c = c + 5))
  expected <- do.call(compare_evidence, data)
  expect_equal(do.call(compare_evidence, changed), expected, tolerance = 1e-6)
})

test_that("the generating model and its noise are recovered at fMRI-like noise", {
  set.seed(4)
  kernels <- model_kernels(stimuli = 20)
  stimuli <- rep(1:20, 6)
  for (noise in c(0.9, 0.97)) {
    for (truth in 1:3) {
      y <- simulate_trials(kernels[[truth]], stimuli, 500, noise)
      pooled <- compare_evidence(kernels, y, stimuli, rep(1:6, each = 20))$pooled
      expect_gt(pooled$posterior[truth], 0.999)
      expect_lt(abs(pooled$noise[truth] - noise), 0.015)
    }
  }
})

test_that("noiseless responses and an uninformative kernel are ordinary", {
  set.seed(5)
  kernels <- c(model_kernels(), list(white = diag(8)))
  pooled <- compare_evidence(kernels, simulate_trials(kernels$c, 1:8, 10, 0))$pooled
  expect_equal(pooled$posterior, c(0, 0, 1, 0))
  expect_lt(pooled$noise[3], 1e-6)
  expect_equal(pooled$log_evidence[4], 0)
  expect_equal(pooled$noise[4], 1)
  expect_output(print(compare_evidence(diag(8), rnorm(8))), "No model is clearly better")
})

test_that("printing ranks the models and says what pooling assumes", {
  set.seed(6)
  result <- do.call(compare_evidence, uneven_experiment(50))
  lines <- capture.output(print(result))
  expect_match(lines[1], "50 voxels, 16 trials of 7 stimuli in 3 runs, noise learned")
  expect_match(lines[3], "^ b ")
  expect_match(lines, "voxels as independent", all = FALSE)
  expect_identical(as.data.frame(result), result$pooled)
})

test_that("bad priors and designs without signal are refused", {
  kernels <- model_kernels()
  y <- matrix(rnorm(24), 8)
  for (prior in list(0, c(0.5, NA), 2, numeric(), dbeta)) {
    expect_error(compare_evidence(kernels, y, noise_prior = prior), "noise_prior")
  }
  expect_error(compare_evidence(kernels, y, prior = 1), "Unknown argument")
  expect_error(compare_evidence(kernels, y, rep(1:2, 4), rep(1:2, 4)), "No run has two")
  expect_error(compare_evidence(list(flat = matrix(1, 8, 8)), y), "flat.*no difference")
})
