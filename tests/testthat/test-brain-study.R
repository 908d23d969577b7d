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
  expect_refused(rank(study$models, kernels_on(study$full, 1:2), "rsa_distance"), "stimuli", "3 or")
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
    known <- rdm[row(rdm) != col(rdm)]
    (rdm[lower.tri(rdm)] - mean(known, na.rm = TRUE)) / sd(known, na.rm = TRUE)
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

test_that("pairs that a model marks NA do not count", {
  study <- incomplete_study()
  within_run <- outer(1:10 %% 3, 1:10 %% 3, "==") & !diag(10)
  models <- lapply(study$models, replace, within_run, NA)
  models$b <- models$b[10:1, 10:1]
  spoilt <- lapply(study$full, function(kernel) kernel + 50 * within_run)
  used <- lower.tri(within_run) & !within_run
  for (metric in c("contrast", "rsa_distance", "rsa_spearman_distance")) {
    ranking <- rank_models(models, spoilt, metric)
    expect_equal(ranking, rank_models(models, study$full, metric))
    expect_false(anyNA(ranking$differences))
    expect_equal(compare_sites(models, spoilt, metric)$estimate, ranking$subjects$estimate)
  }
  rdms <- lapply(list(study$models$b, study$full$s1), \(kernel) squared_distances(kernel)[used])
  expect_equal(ranking$subjects$estimate[5], 1 - cor(rdms[[1]], rdms[[2]], method = "spearman"))
  expect_refused(rank_models(models, spoilt, "alignment_distance"), "missing", "every pair")

  mixed <- rank_models(c(models[1:2], study$models[3]), study$full)
  complete <- rank_models(study$models, study$full, "contrast")
  expect_equal(mixed$models[3, 2:6], complete$models[3, 2:6])
  expect_equal(is.na(mixed$differences$p_value), c(FALSE, TRUE, TRUE))
  expect_output(print(mixed), "different pairs")
})

test_that("a subject may lack pairs, and a model stimuli", {
  study <- incomplete_study()
  pair <- rbind(1:2, 2:1)
  subjects <- replace(study$full, "s2", list(replace(study$full$s2, pair, NA)))
  expect_refused(rank_models(study$models, subjects), "stimuli", "s2.*pairs")
  expect_equal(
    rank_models(study$models, subjects, incomplete = "shared"),
    rank_models(lapply(study$models, replace, pair, NA), study$full)
  )
  model <- study$models$a
  model[4, ] <- model[, 4] <- NA
  expected <- rank_models(model[-4, -4], kernels_on(study$full, -4))
  expect_equal(rank_models(model, study$full), expected)
})

test_that("a control is matched by name, and nothing unnamed follows several orders", {
  study <- incomplete_study()
  rank <- function(control) rank_models(study$models[1:2], study$full, control = control)
  expect_equal(rank(study$models$c[10:1, 10:1]), rank(study$models$c))
  study$models$b <- study$models$b[10:1, 10:1]
  expect_refused(rank(unname(study$models$c)), "stimuli", "control.*no names")
  expect_refused(rank_models(study$models, lapply(study$full, unname)), "stimuli", "s1.*no names")
})
