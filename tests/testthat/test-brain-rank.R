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
    # Over subjects alone, kernels of means must differ by debiased CKA too.
    debiased <- compare_kernels(study$models[c("a", "c")], study$subjects, "debiased_cka_distance")
    debiased <- t.test(debiased$estimate[1:5], debiased$estimate[6:10], paired = TRUE)
    least_p <- c(both = 0, subjects = debiased$p.value)
    for (over in names(expected)) {
      ranking <- rank_models(study$models, study$subjects, "rsa_distance", over = over, level = 0.9)
      row <- ranking$differences[2, ]
      se <- sqrt(expected[[over]])
      expect_equal(c(row$first, row$second), c("a", "c"))
      expect_equal(row$upper, estimate + qt(0.95, 4) * se)
      expect_equal(row$p_value, max(2 * pt(-abs(estimate) / se, 4), least_p[[over]]))
    }
    which.max(candidates)
  })
  expect_gt(length(unique(branches)), 1)
})

test_that("cross-validated kernels get the plain t-test of a difference, over either factor", {
  set.seed(14)
  study <- small_study()
  # Without a multiple of the identity, they pass for cross-validated.
  subjects <- lapply(study$subjects, \(x) x - diag(mean(diag(x)), nrow(x)))
  score <- function(s, rows, model) plain_rsa(study$models[[model]], subjects[[s]], rows)
  gaps <- function(rows) sapply(1:5, \(s) score(s, rows, "b") - score(s, rows, "c"))
  p_value <- function(over) {
    rank_models(study$models, subjects, "rsa_distance", over = over)$differences$p_value[3]
  }
  expect_equal(p_value("subjects"), t.test(gaps(1:10))$p.value)

  without <- sapply(1:10, \(i) mean(gaps(-i)))
  squares <- (without - mean(without))^2
  freedom <- min(9, 20 / mean((squares / mean(squares) - 1)^2))
  se <- sqrt(9 * mean(squares))
  expect_equal(p_value("stimuli"), 2 * pt(-abs(mean(gaps(1:10))) / se, freedom))
})

test_that("fewer stimuli than subjects limit the degrees of freedom", {
  set.seed(1)
  study <- small_study(subjects = 9, stimuli = 6)
  differences <- rank_models(study$models, study$subjects)$differences
  expect_equal(differences$upper - differences$estimate, qt(0.975, 5) * differences$se)
})

test_that("over subjects alone the test against chance is the t-test, if debiased CKA agrees", {
  set.seed(1)
  study <- small_study()
  ranking <- rank_models(study$models, study$subjects, over = "subjects", adjust = "fdr")
  distances <- compare_kernels(study$models, study$subjects, "alignment_distance")
  expect_equal(ranking$subjects$estimate, distances$estimate)
  expect_equal(ranking$subjects$subject, distances$to)
  own <- distances$estimate[distances$from == "b"]
  debiased <- compare_kernels(study$models["b"], study$subjects, "debiased_cka_distance")$estimate
  p_values <- lapply(list(own, debiased), \(x) t.test(x, mu = 1, alternative = "less")$p.value)
  expect_equal(ranking$models$p_value[2], do.call(max, p_values))
  expect_equal(c(ranking$models$lower[2], ranking$models$upper[2]), c(t.test(own)$conf.int))
  expect_equal(ranking$models$p_adjusted, p.adjust(ranking$models$p_value, "fdr"))
  expect_equal(ranking$differences$p_adjusted, p.adjust(ranking$differences$p_value, "fdr"))
  expect_identical(as.data.frame(ranking), ranking$models)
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
  rank <- function(...) rank_models(..., over = "stimuli")
  ranking <- rank(study$models$b, study$subjects, groups = groups)
  expected <- jackknife(study$models$b, study$subjects, "alignment_distance", groups = groups)
  expect_equal(ranking$models$se, expected$stimulus_se)
  expect_equal(nrow(ranking$differences), 0)
  two <- rank(study$models[1:2], study$subjects)$differences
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

test_that("the contrast's tests are t-tests in any units, and larger is better", {
  set.seed(8)
  study <- small_study()
  # Without a multiple of the identity, they pass for cross-validated.
  study$subjects <- lapply(study$subjects, \(x) x - diag(mean(diag(x)), nrow(x)))
  ranking <- rank_models(study$models, study$subjects, "contrast", over = "subjects")
  scores <- unname(as.matrix(compare_sites(study$models, study$subjects)))
  expect_equal(ranking$subjects$estimate, c(scores))
  expect_equal(ranking$models$p_value[2], t.test(scores[, 2], alternative = "greater")$p.value)
  expect_equal(ranking$differences$p_value[1], t.test(scores[, 1] - scores[, 2])$p.value)
  expect_output(print(ranking), "larger is better.*\n a .* 2 *\n.*lower.*upper")
  tiny <- lapply(study$subjects, `*`, 1e-26)
  tiny <- rank_models(study$models, tiny, "contrast", over = "subjects")
  expect_equal(tiny$models[6:8], ranking$models[6:8])
})

test_that("two conditions are tested over subjects", {
  set.seed(9)
  subjects <- replicate(6, simplify = FALSE, {
    crossvalidated_kernel(random_features(8, 20) + c(0, 1), rep(1:2, 4), rep(1:4, each = 2))
  })
  ranking <- expect_silent(rank_models(diag(2), subjects))
  distances <- vapply(subjects, \(kernel) squared_distances(kernel)[1, 2], 1)
  expect_equal(ranking$models$p_value, t.test(distances, alternative = "greater")$p.value)
  expect_refused(rank_models(diag(2), subjects, over = "both"), "stimuli", "3 stimuli")
})

test_that("a control takes away what a model owes to it, and no more", {
  set.seed(10)
  parts <- model_kernels(stimuli = 12)
  models <- list(blend = parts$a + parts$b)
  rank <- function(truth, ...) rank_models(models, noisy_subjects(truth, 10), ...)
  expect_lt(rank(parts$a, over = "subjects")$models$p_value, 0.001)
  null <- replicate(20, rank(parts$a, over = "subjects", control = parts$a)$models$p_value)
  expect_near(mean(null), 0.5, 0.15)
  beyond <- rank(models$blend, over = "subjects", control = parts["a"])
  expect_lt(beyond$models$p_value, 0.001)
  expect_output(print(beyond), "Contrast beyond a")
  expect_warning(rank(parts$a, control = models), "control")
  expect_refused(rank(parts$a, "rsa_distance", control = parts$a), "metric", "contrast")
})

test_that("structured noise does not give the alignment an effect", {
  set.seed(11)
  category <- rep(c(1, -1), each = 4)
  smooth <- chol(0.9^as.matrix(dist(1:8)))
  subjects <- replicate(150, simplify = FALSE, {
    halves <- replicate(2, crossprod(smooth, random_features(8, 30)), simplify = FALSE)
    unname(tcrossprod(halves[[1]], halves[[2]]) + tcrossprod(halves[[2]], halves[[1]]))
  })
  models <- list(blocks = tcrossprod(category), turns = tcrossprod(rep(c(1, -1), 4)))
  ranking <- rank_models(models, subjects, over = "subjects")
  expect_gt(abs(ranking$differences$estimate) / ranking$differences$se, 3)
  expect_lte(ranking$differences$lower * ranking$differences$upper, 0)
  expect_gt(min(ranking$models$p_value, ranking$differences$p_value, ranking$ceiling$p_value), 0.05)
})

test_that("noisier conditions do not give kernels of means an effect over subjects", {
  set.seed(13)
  spread <- rep(1:2, each = 6)
  models <- list(category = tcrossprod(spread))
  found <- replicate(20, {
    subjects <- replicate(12, tcrossprod(spread * random_features(12, 30)), simplify = FALSE)
    vapply(c("alignment_distance", "contrast"), function(metric) {
      table <- rank_models(models, subjects, metric, over = "subjects")$models
      chance <- chance_metric(metric)[[1]]$chance
      table$p_value < 0.05 || table$lower > chance || table$upper < chance
    }, NA)
  })
  expect_lt(max(rowMeans(found)), 0.25)
})

test_that("the kernels are checked once, and each subject adds the same work", {
  set.seed(12)
  calls <- 0
  counted <- new_metric("counted", chance = 0, function(x, y) {
    calls <<- calls + 1
    -cor(rdm_of(x), rdm_of(y))
  })
  checks <- 0
  package <- asNamespace("repcompare")
  count_check <- function() checks <<- checks + 1
  suppressMessages(trace("prepare_comparison", as.call(list(count_check)),
    print = FALSE, where = package
  ))
  withr::defer(suppressMessages(untrace("prepare_comparison", where = package)))
  work <- vapply(c(3, 6), function(count) {
    study <- small_study(count)
    subjects <- Map(take_stimuli, study$subjects, -seq_len(count))
    calls <<- 0
    rank_models(study$models, subjects, counted, over = "subjects", incomplete = "own")
    calls
  }, 1)
  expect_equal(work[2], 2 * work[1])
  expect_equal(checks, 2)
})
