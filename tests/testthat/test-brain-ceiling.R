test_that("the ceiling's chance level is the ceiling of subjects shuffled apart", {
  set.seed(1)
  model <- model_kernels("a", 10)
  subjects <- noisy_subjects(model$a, noise = 0.3)
  run <- function(subjects, permutations) {
    metrics <- c("tvd", "cka_distance")
    compare_group(model, subjects, metrics, permutations, method = "exact", identity = FALSE)
  }
  group <- run(subjects, 199)
  shuffled <- replicate(30, simplify = FALSE, {
    run(lapply(subjects, \(kernel) take_stimuli(kernel, sample(10))), 19)
  })
  expect_near(group$ceiling_chance, rowMeans(sapply(shuffled, `[[`, "ceiling")), 0.03)
  expect_equal(group$ceiling_p_value, c(0.005, 0.005))
  expect_near(mean(sapply(shuffled, `[[`, "ceiling_p_value")), 0.525, 0.15)
  expect_output(print(shuffled[[1]]), "ceiling is not clearly below.*rank_models")
  expect_no_match(capture.output(print(group)), "not clearly")
})

test_that("a subject with a negative trace does not enter the average upside down", {
  set.seed(2)
  kernel <- double_centre(model_kernels("a")$a)
  subjects <- list(kernel, kernel - 20 * double_centre(diag(8)))
  expect_equal(compare_group(kernel, subjects, "rsa_distance", 1)$ceiling, 0)
  ranking <- rank_models(kernel, subjects, "rsa_distance", over = "stimuli")
  expect_equal(ranking$ceiling$estimate, 0)
})

test_that("the RSA ceilings are those of standardised RDMs, whatever the metric ignores", {
  set.seed(3)
  model <- model_kernels("a", 10)
  subjects <- noisy_subjects(model$a, 5)
  changes <- list(0, 100, diag(500, 10), 0, 0)
  altered <- Map(`*`, Map(`+`, subjects, changes), 10^c(0, 99, -99, 3, 0))
  rdms <- sapply(subjects, function(kernel) squared_distances(kernel)[lower.tri(kernel)])
  methods <- c(rsa_distance = "pearson", rsa_spearman_distance = "spearman")
  for (metric in names(methods)) {
    standard <- scale(if (metric == "rsa_distance") rdms else apply(rdms, 2, rank))
    ceiling <- function(s, but) {
      1 - cor(rdms[, s], rowSums(standard[, setdiff(1:5, but)]), method = methods[[metric]])
    }
    # Sums of ranks tie, and rounding orders them.
    tolerance <- if (metric == "rsa_distance") 1e-8 else 0.01
    ranking <- rank_models(model, altered, metric)
    expect_near(ranking$subjects$ceiling, mapply(ceiling, 1:5, 1:5), tolerance)
    expect_near(ranking$subjects$upper_ceiling, mapply(ceiling, 1:5, 0), tolerance)
    expect_equal(compare_group(model, altered, metric, 1)$ceiling, ranking$ceiling$estimate)
  }
})

test_that("the subjects' mean is the model that reaches the contrast's upper ceiling", {
  set.seed(4)
  subjects <- Map(`*`, noisy_subjects(model_kernels("a")$a), 1:4)
  unit <- lapply(subjects, function(kernel) kernel / norm(kernel, "F"))
  models <- list(mean = Reduce(`+`, subjects), other = Reduce(`+`, unit))
  ranking <- rank_models(models, subjects, "contrast")
  expect_equal(ranking$models$estimate[1], ranking$ceiling$upper_ceiling)
  expect_lt(ranking$models$estimate[2], ranking$ceiling$upper_ceiling)
})

test_that("the ceiling's error is close to that of a jackknife over subjects", {
  set.seed(5)
  model <- model_kernels("a", 12)
  for (noise in c(0.5, 0.93)) {
    subjects <- noisy_subjects(model$a, 12, noise)
    ceiling <- function(used) {
      rank_models(model, subjects[used], "rsa_distance", over = "subjects")$ceiling
    }
    without <- vapply(1:12, function(s) ceiling(-s)$estimate, 1)
    expect_near(ceiling(TRUE)$se / sqrt(11 * mean((without - mean(without))^2)), 1, 0.15)
  }
})

test_that("subjects who share only their noisy conditions share nothing", {
  set.seed(6)
  spread <- rep(c(3, 1), c(3, 7))
  model <- list(noisy = tcrossprod(spread))
  scan <- function() unname(tcrossprod(spread * random_features(10, 200)))
  expect_lt(permutation_baseline(model, scan(), "rsa_distance", 99)$p_value, 0.05)
  p_values <- replicate(20, {
    subjects <- replicate(6, scan(), simplify = FALSE)
    group <- compare_group(model, subjects, "rsa_distance", 19)
    c(group$p_value, group$ceiling_p_value, rank_models(model, subjects)$ceiling$p_value)
  })
  expect_near(rowMeans(p_values), rep(0.5, 3), 0.2)
})

test_that("a model of few directions stays below the alignment's upper ceiling", {
  set.seed(7)
  category <- tcrossprod(rep(c(1, -1), 15))
  subjects <- noisy_subjects(category, 6, 0.8)
  ranking <- rank_models(category, subjects, over = "subjects")
  average <- compare_kernels(Reduce(`+`, subjects), subjects, "alignment_distance")
  expect_lt(ranking$models$estimate, mean(average$estimate))
  expect_gt(ranking$models$estimate, ranking$ceiling$upper_ceiling)
})
