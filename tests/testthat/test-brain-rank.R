small_study <- function(subjects = 5, stimuli = 10, noise = 0.7) {
  models <- lapply(model_kernels(stimuli = stimuli), name_kernel)
  list(models = models, subjects = lapply(noisy_subjects(models$a, subjects, noise), name_kernel))
}

rdm_of <- function(kernel) squared_distances(kernel)[lower.tri(kernel)]
plain_rsa <- function(x, y, rows) 1 - cor(rdm_of(x[rows, rows]), rdm_of(y[rows, rows]))

# `score(s, rows)` is subject s's value on the stimuli `rows`. The variances of its mean.
plain_variances <- function(score, subjects = 5, n = 10) {
  without <- sapply(1:n, \(i) sapply(1:subjects, score, -i))
  means <- colMeans(without)
  c(
    subjects = var(sapply(1:subjects, score, 1:n)) / subjects,
    stimuli = (n - 1) / n * sum((means - mean(means))^2),
    interaction = (n - 1) / n * sum(apply(without - rowMeans(without), 2, var)) / subjects
  )
}

test_that("scores, intervals and tests follow the two-factor rule", {
  branches <- sapply(1:6, function(seed) {
    set.seed(seed)
    study <- small_study(noise = c(0.7, 0.99)[seed %% 2 + 1])
    score <- function(s, rows, model) plain_rsa(study$models[[model]], study$subjects[[s]], rows)
    gap <- function(s, rows) score(s, rows, "a") - score(s, rows, "c")
    parts <- plain_variances(gap)
    candidates <- c(parts[[1]] + parts[[2]] - parts[[3]], parts[1:2])
    estimate <- mean(sapply(1:5, gap, 1:10))
    expected <- c(both = max(candidates), subjects = parts[[1]])
    for (over in names(expected)) {
      ranking <- rank_models(study$models, study$subjects, "rsa_distance", over = over, level = 0.9)
      row <- ranking$differences[2, ]
      se <- sqrt(expected[[over]])
      expect_equal(c(row$first, row$second), c("a", "c"))
      expect_equal(row$upper, estimate + qt(0.95, 4) * se)
      expect_equal(row$p_value, 2 * pt(-abs(estimate) / se, 4))
    }
    which.max(candidates)
  })
  expect_gt(length(unique(branches)), 1)
})

test_that("fewer stimuli than subjects limit the degrees of freedom", {
  set.seed(1)
  study <- small_study(subjects = 9, stimuli = 6)
  differences <- rank_models(study$models, study$subjects)$differences
  expect_equal(differences$upper - differences$estimate, qt(0.975, 5) * differences$se)
})

test_that("over subjects alone the test against chance is the t-test", {
  set.seed(1)
  study <- small_study()
  ranking <- rank_models(study$models, study$subjects, over = "subjects", adjust = "fdr")
  distances <- compare_kernels(study$models, study$subjects, "alignment_distance")
  expect_equal(ranking$subjects$estimate, distances$estimate)
  expect_equal(ranking$subjects$subject, distances$to)
  own <- distances$estimate[distances$from == "b"]
  expect_equal(ranking$models$p_value[2], t.test(own, mu = 1, alternative = "less")$p.value)
  expect_equal(c(ranking$models$lower[2], ranking$models$upper[2]), c(t.test(own)$conf.int))
  expect_equal(ranking$models$p_adjusted, p.adjust(ranking$models$p_value, "fdr"))
  expect_equal(ranking$differences$p_adjusted, p.adjust(ranking$differences$p_value, "fdr"))
  expect_identical(as.data.frame(ranking), ranking$models)
})

test_that("the ceiling weighs subjects alike, and its error allows for their overlap", {
  set.seed(2)
  study <- small_study()
  unit <- lapply(study$subjects, \(kernel) kernel / norm(double_centre(kernel), "F"))
  ceilings <- function(used) {
    sapply(used, \(s) plain_rsa(unit[[s]], Reduce(`+`, unit[setdiff(used, s)]), 1:10))
  }
  subjects <- Map(`*`, study$subjects, 10^c(0, 150, -150, 3, 0))
  ranking <- rank_models(study$models, subjects, "rsa_distance", over = "subjects")
  expect_equal(ranking$subjects$ceiling[1:5], ceilings(1:5))
  expect_equal(ranking$ceiling$estimate, mean(ceilings(1:5)))

  jackknife_se <- function(values) sqrt(4 * mean((values - mean(values))^2))
  without <- sapply(1:5, \(s) mean(ceilings(setdiff(1:5, s))))
  expect_equal(ranking$ceiling$se, jackknife_se(without))
  own <- ranking$subjects$estimate[6:10]
  t <- (mean(own) - mean(ceilings(1:5))) / jackknife_se((sum(own) - own) / 4 - without)
  expect_equal(ranking$models$p_ceiling[2], pt(-t, 4))
})

test_that("the true model wins on cross-validated kernels, and nothing on shuffled ones", {
  set.seed(3)
  # Their spectra differ, which sets them apart in TVD whatever the subjects.
  models <- list(narrow = model_kernels("a", 12, 2)$a, wide = model_kernels("a", 12, 30)$a)
  stimuli <- rep(1:12, 3)
  scan <- function() {
    trials <- simulate_trials(models$narrow, stimuli, 40, 0.8)
    crossvalidated_kernel(trials, stimuli, rep(1:3, each = 12))
  }
  subjects <- replicate(6, scan(), simplify = FALSE)
  ranking <- rank_models(models, subjects)
  expect_lt(ranking$differences$upper, 0)
  expect_lt(ranking$ceiling$p_value, 0.01)
  expect_output(print(ranking), "6 subjects on 12 stimuli.*narrow.* 1 *\n wide.*and stimuli")

  shuffled <- replicate(40, simplify = FALSE, {
    rank_models(models, lapply(subjects, \(k) unname(kernels_on(list(k), sample(12))[[1]])))
  })
  expect_lte(sum(sapply(shuffled, \(x) x$differences$p_adjusted) < 0.05), 3)
  expect_near(mean(sapply(shuffled, \(x) x$ceiling$estimate)), 1, 0.05)
  expect_output(print(shuffled[[1]]), "ceiling is not clearly better than chance")
})

test_that("groups of stimuli are left out together", {
  set.seed(4)
  study <- small_study(1)
  groups <- rep(1:5, 2)
  ranking <- rank_models(study$models$b, study$subjects, over = "stimuli", groups = groups)
  expected <- jackknife(study$models$b, study$subjects, "alignment_distance", groups = groups)
  expect_equal(ranking$models$se, expected$stimulus_se)
  expect_equal(nrow(ranking$differences), 0)
  two <- rank_models(study$models[1:2], study$subjects, over = "stimuli")$differences
  expected <- jackknife_difference(
    c(study$models, study$subjects), c("a", "s1"), c("b", "s1"), "alignment_distance"
  )
  expect_equal(c(two$lower, two$upper), c(expected$lower, expected$upper))
  expect_output(print(ranking), "1 subject on.*these subjects only")
})

test_that("metrics without a chance level are refused, and one's own is taken", {
  set.seed(5)
  study <- small_study()
  rank <- function(...) rank_models(study$models, study$subjects, ...)
  expect_refused(rank("tvd"), "metric", "shuffled brains.*alignment_distance")
  compare <- function(x, y) -10 * cor(rdm_of(x), rdm_of(y))
  expect_refused(rank(new_metric("mine", compare)), "metric", "as `chance`")
  own <- rank(new_metric("mine", compare, chance = 0))
  expect_equal(own$models$p_value, rank("rsa_distance")$models$p_value)
  expect_bad_argument(rank(over = "trials"), "over")
  expect_bad_argument(rank_models(study$models, study$subjects[1]), "one subject")
})

test_that("equivalent models do not differ, and an undefined one spoils no other", {
  set.seed(6)
  study <- small_study()
  models <- with(study$models, list(a = a, same = a / 3 + 1, flat = diag(10)))
  expect_warning(ranking <- rank_models(models, study$subjects), "flat")
  expect_gt(ranking$differences$p_value[1], 0.99)
  expect_equal(ranking$models$p_value[1], rank_models(models$a, study$subjects)$models$p_value)
  expect_true(is.na(ranking$models$estimate[3]))
})

test_that("features stand for their kernels", {
  set.seed(7)
  features <- random_layers(10)
  subjects <- noisy_subjects(tcrossprod(features[[1]]))
  expected <- rank_models(lapply(features, linear_kernel), subjects)
  expect_equal(rank_models(lapply(features, as_representation), subjects), expected)
})
