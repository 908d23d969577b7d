incomplete_study <- function() {
  withr::local_seed(1)
  models <- lapply(model_kernels(stimuli = 10), name_kernel)
  full <- lapply(noisy_subjects(models$a), name_kernel)
  subjects <- full
  subjects$s1 <- double_centre(full$s1[c(9:3, 1), c(9:3, 1)])
  subjects$s3 <- full$s3[10:1, 10:1]
  subjects$s3["e", ] <- subjects$s3[, "e"] <- NA
  list(models = models, full = full, subjects = subjects)
}

test_that("subjects who lack stimuli need a choice", {
  study <- incomplete_study()
  expect_refused(rank_models(study$models, study$subjects), "stimuli", "s1.*8 of.*own.*shared")
  rank <- function(...) rank_models(..., incomplete = "own")
  expect_refused(rank(study$models, lapply(study$subjects, unname)), "stimuli", "no names")
  expect_refused(rank(lapply(study$models, unname), study$subjects), "stimuli", "s1 has fewer")
  expect_refused(rank(study$models, kernels_on(study$full, 1:2)), "stimuli", "3 or more")
  study$subjects$s2[1, 2] <- NA
  expect_refused(rank(study$models, study$subjects), "missing", "s2")
})

test_that("shared stimuli give the ranking of those alone", {
  study <- incomplete_study()
  shared <- c(1, 3, 4, 6:9)
  expect_equal(
    rank_models(study$models, study$subjects, incomplete = "shared"),
    rank_models(kernels_on(study$models, shared), kernels_on(study$full, shared))
  )
})

test_that("each subject can be scored on its own stimuli", {
  study <- incomplete_study()
  ranking <- rank_models(study$models, study$subjects, "rsa_distance", incomplete = "own")
  own <- list(c(1, 3:9), 1:10, -5, 1:10)
  expected <- mapply(function(kernel, rows) {
    compare_kernels(study$models$b[rows, rows], kernel[rows, rows], "rsa_distance")$estimate
  }, study$full, own)
  expect_equal(ranking$subjects$estimate[5:8], unname(expected))
  expect_output(print(ranking), "8 to 10 stimuli")

  rdms <- mapply(function(kernel, rows) {
    rdm <- matrix(NA, 10, 10)
    rdm[rows, rows] <- squared_distances(kernel[rows, rows])
    rdm[lower.tri(rdm)] / sqrt(mean(double_centre(kernel[rows, rows])^2))
  }, study$full, own)
  others <- rowMeans(rdms[, -3], na.rm = TRUE)
  expect_equal(ranking$subjects$ceiling[3], 1 - cor(rdms[, 3], others, use = "complete.obs"))
})

test_that("numbered stimuli find their places in models without names", {
  study <- incomplete_study()
  subjects <- kernels_on(lapply(study$full, name_kernel, 1:10), -2)
  expect_equal(
    rank_models(lapply(study$models, unname), subjects, incomplete = "own"),
    rank_models(kernels_on(study$models, -2), kernels_on(study$full, -2))
  )
})

test_that("fingers named in words are not matched to unnamed models", {
  set.seed(2)
  fingers <- c("thumb", "index", "middle", "ring", "little")
  models <- model_kernels(stimuli = 5)
  subjects <- function(labels) {
    scan <- \() crossvalidated_kernel(random_features(10, 9), rep(labels, 2), rep(1:2, each = 5))
    replicate(3, scan(), simplify = FALSE)
  }
  expect_refused(rank_models(models, subjects(fingers), over = "subjects"), "stimuli", "sorted")
  expect_silent(rank_models(models, subjects(factor(fingers, fingers)), over = "subjects"))
})
