stimuli <- rep(1:8, 3)
unit_spread <- function(kernel) kernel / mean(diag(double_centre(kernel)))

mixed_study <- function(subjects = 3, voxels = 300) {
  kernels <- model_kernels(features = 2)
  truth <- 0.7 * unit_spread(kernels$a) + 0.3 * unit_spread(kernels$b)
  noise <- seq(0.5, 0.8, length.out = subjects)
  list(
    kernels = Map(\(kernel, scale) scale * (kernel + 3), kernels, c(1e-8, 1, 1e8)),
    responses = lapply(noise, \(share) simulate_trials(truth, stimuli, voxels, share))
  )
}

test_that("the mixture recovers the models' shares and beats each of them", {
  set.seed(1)
  study <- mixed_study()
  result <- compare_evidence(study$kernels, study$responses, stimuli, mixture = TRUE)
  expect_near(colMeans(result$weights), c(0.7, 0.3, 0), 0.05)
  expect_gte(min(result$weights), 0)
  expect_equal(result$pooled$best_in, c(0, 0, 0, 3))
  expect_output(print(result), "Mixture: 0.\\d+ a, 0.\\d+ b, 0.0\\d c")
})

test_that("each subject is judged by the weights that are best for the others", {
  set.seed(2)
  study <- mixed_study(voxels = 30)
  kernels <- lapply(study$kernels[1:2], unit_spread)
  evidence <- function(weight, subjects) {
    kernel <- weight * kernels$a + (1 - weight) * kernels$b
    compare_evidence(kernel, study$responses[subjects], stimuli)$pooled$log_evidence
  }
  best <- optimize(evidence, 0:1, subjects = 2:3, maximum = TRUE)$maximum
  result <- compare_evidence(kernels, study$responses, stimuli, mixture = TRUE, permutations = 1)
  expect_near(result$weights[1, ], c(best, 1 - best), 1e-3)
  expect_equal(result$subjects$log_evidence[3], evidence(result$weights[1, 1], 1))
  expect_equal(is.na(result$pooled$p_value), c(FALSE, FALSE, TRUE))
})

test_that("a mixture needs several models and subjects, and survives pure noise", {
  set.seed(3)
  kernels <- model_kernels()
  noise <- replicate(2, random_features(24, 20), simplify = FALSE)
  mixture <- function(...) compare_evidence(..., stimuli, mixture = TRUE)
  expect_equal(unname(rowSums(mixture(kernels, noise)$weights)), c(1, 1))
  expect_bad_argument(mixture(kernels, noise[[1]]), "two subjects")
  expect_bad_argument(mixture(kernels$a, noise), "two kernels")
  expect_refused(mixture(c(kernels, list(mixture = diag(8))), noise), "names", "rename")
})

test_that("a mixture that is one model shares its first places", {
  totals <- rbind(truth = c(50, 60, 0), other = c(1, 2, 0), mixture = c(50 + 1e-6, 60 - 1e-6, 0))
  expect_identical(agreement(totals)$best_in, c(2L, 0L, 2L))
})
