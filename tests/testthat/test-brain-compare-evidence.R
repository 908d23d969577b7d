# The log Bayes factor against noise alone, from the trials' full covariance and with the scale
# integrated numerically.
plain_evidence <- function(y, kernel, stimuli, runs, noise, nuisance = 0, rho = 0) {
  in_run <- outer(runs, unique(runs), "==")
  regressors <- qr(cbind(in_run, in_run * nuisance))
  basis <- qr.Q(regressors, TRUE)[, -seq_len(regressors$rank)]
  correlations <- rho^abs(outer(seq_along(y), seq_along(y), "-")) * outer(runs, runs, "==")
  basis <- basis %*% solve(chol(crossprod(basis, correlations %*% basis)))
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

test_that("under a prior, the noise share is the mean of the voxels' posterior means", {
  set.seed(7)
  data <- uneven_experiment()
  prior <- c(0.2, 0.6, 0.99)
  odds <- exp(sapply(prior, function(noise) {
    apply(data$responses, 2, plain_evidence, data$kernels$b, data$stimuli, data$runs, noise)
  }))
  result <- do.call(compare_evidence, c(data, list(noise_prior = prior)))
  expect_equal(result$pooled$noise[2], mean(proportions(odds, 1) %*% prior))
})

test_that("nuisance is projected out of responses and kernels", {
  set.seed(8)
  data <- c(uneven_experiment(), list(noise_prior = 0.7, nuisance = rnorm(16)))
  expected <- apply(
    data$responses, 2, plain_evidence, data$kernels$a, data$stimuli, data$runs, 0.7, data$nuisance
  )
  data$responses <- data$responses + 50 * data$nuisance
  expect_equal(do.call(compare_evidence, data)$log_evidence["a", ], expected)
  data$nuisance <- 1e-200 * data$nuisance
  expect_equal(do.call(compare_evidence, data)$log_evidence["a", ], expected)
})

test_that("several subjects are weighed apart and then summed", {
  set.seed(9)
  kernels <- model_kernels()
  stimuli <- list(x = rep(1:8, 2), y = rep(1:6, 3), z = rep(8:1, 2))
  responses <- Map(simulate_trials, kernels[c(1, 1, 2)], stimuli, c(40, 30, 10), c(0.3, 0.6, 0.5))
  names(responses) <- names(stimuli)
  alone <- Map(compare_evidence, list(kernels), responses, stimuli)
  totals <- sapply(alone, \(result) result$pooled$log_evidence)
  group <- compare_evidence(kernels, responses, rev(stimuli))
  expect_equal(group$subjects$subject, rep(c("x", "y", "z"), each = 3))
  expect_equal(group$subjects$log_evidence, c(totals))
  expect_equal(group$pooled$log_evidence, rowSums(totals))
  expect_equal(group$pooled$behind[2], mean(totals[1, ] - totals[2, ]))
  expect_equal(group$pooled$behind_se[2], sd(totals[1, ] - totals[2, ]) / sqrt(3))
  expect_equal(group$pooled$best_in, c(2, 1, 0))
  expect_equal(group$pooled$noise, rowMeans(sapply(alone, \(result) result$pooled$noise)))
  expect_equal(group$posterior[, 41:70], alone[[2]]$posterior)
  expect_output(print(group), "80 voxels, 3 subjects.*behind_se")

  expect_refused(compare_evidence(kernels, responses, stimuli[1:2]), "shape", "3 subjects")
  expect_refused(compare_evidence(kernels, responses, stimuli$x), "shape", "Subject y.*16 labels")
})

test_that("permutations see through voxels that are copies of one another", {
  set.seed(10)
  kernels <- model_kernels(stimuli = 4)
  stimuli <- rep(1:4, 3)
  runs <- rep(1:3, each = 4)
  test <- function(y, ...) compare_evidence(kernels, y, stimuli, runs, 0.8, permutations = 19, ...)
  nulls <- replicate(30, simplify = FALSE, test(matrix(rnorm(12) + 9 * runs, 12, 50))$pooled)
  expect_gt(mean(sapply(nulls, \(pooled) max(pooled$log_evidence) > 3)), 0.1)
  expect_near(mean(sapply(nulls, \(pooled) pooled$p_value)), 0.525, 0.12)
  expect_true(all(sapply(nulls, \(pooled) pooled$p_adjusted >= pooled$p_value)))
  expect_true(any(sapply(nulls, \(pooled) pooled$p_adjusted > pooled$p_value)))

  signal <- function() simulate_trials(kernels$a, stimuli, 50, 0.5)
  group <- test(list(signal(), signal(), signal()))
  expect_equal(c(group$pooled$p_adjusted[1], group$subjects$p_value[1]), c(0.05, 0.05))
  expect_output(print(group), "19 permutations")
})

test_that("autocorrelated noise is whitened out of responses, kernels and nuisance", {
  set.seed(11)
  data <- c(uneven_experiment(), list(noise_prior = 0.7, nuisance = rnorm(16)))
  expected <- apply(
    data$responses, 2, plain_evidence, data$kernels$a, data$stimuli, data$runs, 0.7, data$nuisance,
    rho = 0.6
  )
  result <- do.call(compare_evidence, c(data, autocorrelation = 0.6))
  expect_equal(result$log_evidence["a", ], expected)
  expect_output(print(result), "Autocorrelation of the noise: 0.6")
  expect_bad_argument(do.call(compare_evidence, c(data, autocorrelation = 1)), "autocorrelation")
})

test_that("the autocorrelation is told from a signal, with and without repeats", {
  set.seed(12)
  runs <- rep(1:4, each = 12)
  for (stimuli in list(rep(1:12, 4), 1:48)) {
    category <- rep(c(1, -1), each = 6, length.out = max(stimuli))
    kernels <- list(other = diag(seq_along(category)), category = tcrossprod(category))
    weigh <- function(rho, effect) {
      responses <- smooth_noise(runs, 500, rho) + effect * outer(category[stimuli], rnorm(500))
      compare_evidence(kernels, responses, stimuli, runs)
    }
    expect_near(weigh(0.4, 0.5)$autocorrelation, 0.4, 0.03)
    expect_near(weigh(0, 0.5)$autocorrelation, 0, 0.03)
    null <- weigh(0.4, 0)
    expect_near(null$autocorrelation, 0.4, 0.03)
    expect_lt(null$pooled$log_evidence[2], 5)
  }
})

test_that("with six runs the test is that of all flips of whole runs", {
  set.seed(13)
  kernel <- model_kernels(stimuli = 5)$a
  stimuli <- c(replicate(6, sample(5)))
  runs <- rep(1:6, each = 5)
  responses <- random_features(30, 8)
  centred <- residuals(lm(responses ~ factor(runs)))
  outputs <- tcrossprod(scale(centred, FALSE)) * outer(runs, runs, "!=")
  signs <- as.matrix(expand.grid(rep(list(c(1, -1)), 6)))[, runs]
  scores <- rowSums(signs %*% (outputs * kernel[stimuli, stimuli]) * signs)
  result <- compare_evidence(
    kernel, responses, stimuli, runs,
    permutations = 99, autocorrelation = 0
  )
  expect_equal(result$pooled$p_value, mean(scores >= scores[1] - 1e-9))
})

test_that("smooth and uneven noise in a fixed order passes no test, and an effect does", {
  set.seed(14)
  category <- rep(c(1, -1), each = 6)
  for (count in c(3, 6)) {
    stimuli <- rep(c(1:12, 1:3), count)
    runs <- rep(seq_len(count), each = 15)
    p_value <- function(effect) {
      noise <- smooth_noise(runs, 60, 0.5) * (1 + (stimuli <= 4))
      responses <- noise + effect * outer(category[stimuli], rnorm(60))
      result <- compare_evidence(tcrossprod(category), responses, stimuli, runs, permutations = 39)
      result$pooled$p_value
    }
    expect_lte(mean(replicate(50, p_value(0)) <= 0.05), 0.12)
    expect_lte(p_value(1), 0.05)
  }
})
