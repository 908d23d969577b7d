integrals <- c("tvd", "js_divergence")

test_that("every method agrees with the paper's formulas in plain R", {
  set.seed(1)
  kernels <- random_kernels(9, 2, step = 0.6)
  for (readouts in c(1, 3)) {
    expected <- oracle_sampler(kernels[[1]], kernels[[2]], 0.3, readouts = readouts)
    for (method in c("exact", "monte_carlo", "paper")) {
      actual <- compare_kernels(kernels, NULL, integrals, 0.3, method, 40000, readouts = readouts)
      expect_near((actual$estimate - expected$estimate) / sqrt(actual$se^2 + expected$se^2), 0, 4)
    }
    expect_equal(actual$se, unname(expected$se), tolerance = 0.05)
  }
})

test_that("the samplers converge to the closed form", {
  set.seed(2)
  for (counts in list(c(1, 1), c(2, 9))) {
    pair <- two_level_pair(9, counts)
    for (method in c("monte_carlo", "paper")) {
      actual <- tvd(pair$kernels$x, pair$kernels$y, 0, method, draws = 2e6 + 1)
      expect_near(actual$estimate, oracle_two_level_tvd(pair$lambdas, counts), 4 * actual$se)
    }
  }
})

# The share of seeds for which the 95% interval of each metric holds the exact value.
coverage <- function(kernels, noise, seeds = 1000, ...) {
  entries <- find_metrics(c("tvd", "jsd", "js_divergence"))
  exact <- compare_kernels(kernels, NULL, names(entries), noise, "exact", ...)$estimate
  settings <- comparison_settings(noise, draws = 2000, ...)
  comparison <- prepare_comparison(kernels, NULL, entries, settings)
  values <- evaluate(comparison, make_samples(comparison, vector("list", seeds)))
  covered <- abs(t(values$estimate[1, , ]) - exact) <= stats::qnorm(0.975) * t(values$se[1, , ])
  list(tvd = exact[1], shares = rowMeans(covered))
}

test_that("the default's 95% intervals cover 92-98% from 1e-6 to 1 - 1e-6", {
  set.seed(3)
  start <- random_features(30, 40)
  change <- random_features(30, 40)
  steps <- c(2e-7, 1e-3, 0.1, 0.5, 3, 30)
  results <- Map(function(step, noise) {
    coverage(list(tcrossprod(start[, 1:15]), tcrossprod((start + step * change)[, 1:15])), noise)
  }, steps, c(0.3, 0.3, 0.3, 0.3, 0.1, 0.01))
  distances <- vapply(results, `[[`, 1, "tvd")
  expect_lt(min(distances), 1e-6)
  expect_gt(max(distances), 1 - 1e-6)
  for (result in results) expect_near(result$shares, 0.95, 0.03)
})

test_that("intervals also hold for lopsided spectra and many readouts", {
  set.seed(4)
  lopsided <- list(tcrossprod(random_features(25, 1)), diag(25))
  for (noise in c(0.3, 0.02)) expect_near(coverage(lopsided, noise)$shares, 0.95, 0.03)
  expect_near(coverage(random_kernels(4, 2), 0.5, readouts = 300)$shares, 0.95, 0.03)
})

test_that("the paper's sampler warns near 0 and near 1, and only there", {
  set.seed(5)
  near <- random_kernels(30, 2, step = 1e-4)
  far <- lapply(1:2, function(k) tcrossprod(random_features(30, 15)))
  middling <- random_kernels(30, 2)
  expect_warning(jsd(near[[1]], near[[2]], method = "paper"), class = "repcompare_warning_sampler")
  expect_warning(tvd(far[[1]], far[[2]], 0.02, "paper"), class = "repcompare_warning_sampler")
  expect_silent(compare_kernels(middling, method = "paper"))
})

seeded <- function(...) withr::with_seed(1, compare_kernels(...))

test_that("a pair's estimate depends on the seed and nothing else in the call", {
  set.seed(6)
  kernels <- random_kernels(21, 7)
  for (method in c("monte_carlo", "paper", "exact")) {
    all <- seeded(kernels, method = method, threads = 2)
    expect_identical(seeded(kernels, method = method, threads = 1), all)
    pair <- all[all$from == "layer3" & all$to == "layer6", ]
    swapped <- seeded(kernels[c(6, 3)], method = method)
    expect_identical(c(swapped$estimate, swapped$se), c(pair$estimate, pair$se))
    alone <- seeded(kernels[c(3, 6)], NULL, "jsd", method = method)
    expect_identical(alone$estimate, pair$estimate[2])
  }
  expect_false(tvd(kernels[[1]], kernels[[2]])$estimate == tvd(kernels[[1]], kernels[[2]])$estimate)
})

test_that("every instruction set sees the same draws", {
  set.seed(7)
  kernels <- random_kernels(13, 4)
  for (method in c("monte_carlo", "paper")) {
    results <- for_each_instruction_set(function() seeded(kernels, method = method, draws = 1003))
    for (result in results) expect_equal(result, results[[1]], tolerance = 1e-10)
  }
})

test_that("what is not sampled draws no random numbers", {
  set.seed(8)
  kernels <- random_kernels(6)
  before <- .Random.seed
  compare_kernels(kernels, method = "exact")
  compare_kernels(kernels, metrics = c("cka_angle", "hellinger"))
  expect_identical(.Random.seed, before)
})
