test_that("the baseline matches a plain loop over shuffles, for every metric", {
  set.seed(1)
  kernels <- model_kernels(stimuli = 14)
  metrics <- names(built_in_metrics())
  set.seed(2)
  result <- permutation_baseline(kernels[1:2], kernels[3], metrics, 9, method = "exact")
  set.seed(2)
  distances <- sapply(c(list(1:14), replicate(9, sample(14), FALSE)), function(order) {
    compare_kernels(kernels[1:2], kernels$c[order, order], metrics, method = "exact")$estimate
  })
  expect_equal(result$estimate, distances[, 1])
  expect_equal(result$chance, rowMeans(distances[, -1]))
  expect_equal(result$chance_sd, apply(distances[, -1], 1, sd))
  expect_equal(result$p_value, rowMeans(distances <= distances[, 1]))
})

test_that("a pair's row depends neither on the other kernels nor on the threads", {
  set.seed(3)
  kernels <- model_kernels()
  run <- function(...) {
    set.seed(4)
    as.data.frame(permutation_baseline(..., metrics = "tvd", permutations = 19, draws = 200))[1:8]
  }
  all_pairs <- run(kernels, threads = 2)
  expect_equal(all_pairs[3, ], run(kernels["b"], kernels["c"], threads = 1), ignore_attr = TRUE)
  set.seed(4)
  expect_equal(all_pairs[1:5], as.data.frame(compare_kernels(kernels, NULL, "tvd", draws = 200)))
})

test_that("p-values are uniform under the null, even with very few draws", {
  set.seed(5)
  for (method in c("exact", "monte_carlo")) {
    p <- replicate(200, {
      kernels <- model_kernels(c("a", "b"))
      permutation_baseline(kernels, NULL, "tvd", 4, method = method, draws = 5, threads = 1)$p_value
    })
    expect_gt(chisq.test(tabulate(round(5 * p), 5))$p.value, 0.01)
  }
})

test_that("a real match is significant, and a kernel that ignores order never is", {
  set.seed(6)
  kernel <- model_kernels(stimuli = 20)$a
  models <- list(right = kernel, white = diag(20))
  for (method in c("exact", "monte_carlo")) {
    result <- permutation_baseline(
      models, noisy_subjects(kernel, 1), c("tvd", "jsd", "cka_angle"), 99,
      method = method, draws = 500
    )
    expect_equal(result$p_value, rep(c(0.01, 1), each = 3))
  }
  expect_output(print(result[1:2, ]), "99 shuffles")
})

test_that("undefined and saturated distances are pointed out", {
  set.seed(7)
  kernels <- list(a = model_kernels()$a, white = diag(8))
  expect_warning(
    result <- permutation_baseline(kernels, NULL, c("rsa_distance", "cka_angle"), 9),
    class = "repcompare_warning_undefined"
  )
  expect_equal(is.na(result$p_value), c(TRUE, FALSE))
  expect_warning(
    permutation_baseline(kernels, NULL, "tvd", 9, method = "exact", readouts = 1000),
    class = "repcompare_warning_saturated"
  )
  expect_error(permutation_baseline(kernels, permutations = 0), "permutations")
})

test_that("the shuffled distances come back on request, and follow their rows", {
  set.seed(8)
  metrics <- c("tvd", "cka_angle")
  result <- permutation_baseline(random_kernels(9), NULL, metrics, 19, keep_null = TRUE)
  expect_identical(lengths(result$null), rep(19L, 6))
  result <- result[c(4, 1), ]
  expect_equal(vapply(result$null, mean, 1), result$chance)
  nearer <- mapply(\(null, x) sum(null <= x), result$null, result$estimate)
  expect_equal((1 + nearer) / 20, result$p_value)
  expect_output(print(result), "p_adjusted")
})

test_that("the best of many unrelated pairs is significant no more often than it should be", {
  set.seed(9)
  smallest <- replicate(60, {
    result <- permutation_baseline(
      model_kernels(letters[1:4], 10), model_kernels(LETTERS[1:4], 10, 1), "cka_distance", 39
    )
    c(min(result$p_value), min(result$p_adjusted))
  })
  expect_gt(mean(smallest[1, ] <= 0.1), 0.5)
  expect_lt(mean(smallest[2, ] <= 0.1), 0.22)
  expect_gt(mean(smallest[2, ] <= 0.5), 0.3)

  kernels <- c(random_kernels(15, 2, 3, 0.1), model_kernels(stimuli = 15))
  result <- permutation_baseline(kernels[-1], kernels[1], "cka_distance", 199)
  expect_identical(result$p_adjusted <= 0.01, c(TRUE, FALSE, FALSE, FALSE))
  single <- permutation_baseline(kernels[3:4], NULL, "cka_distance", 199)
  expect_identical(single$p_adjusted, single$p_value)
})

test_that("pairs compete for the best in their own standard deviations", {
  set.seed(10)
  kernels <- c(model_kernels(c("a", "b"), 12, 1), model_kernels(c("c", "d"), 12, 40))
  result <- permutation_baseline(kernels, NULL, "cka_angle", 49, keep_null = TRUE)
  scores <- scale(rbind(result$estimate, do.call(cbind, result$null)))
  expect_equal(result$p_adjusted, colMeans(outer(apply(scores, 1, min), scores[1, ], "<=")))
})

test_that("with blocks, what the stimuli of a block share is part of chance", {
  set.seed(11)
  blocks <- setNames(rep(1:3, 5), letters[1:15])
  shared <- function() random_features(3, 20)[blocks, ] + random_features(15, 20) / 3
  kernels <- replicate(2, name_kernel(tcrossprod(shared())), simplify = FALSE)
  run <- function(kernels, ...) permutation_baseline(kernels, NULL, "cka_distance", 99, ...)
  expect_identical(run(kernels)$p_value, 0.01)
  within <- run(kernels, blocks = blocks[sample(15)], keep_null = TRUE)
  expect_gt(within$p_value, 0.05)
  expect_near(within$null[[1]], within$estimate, 0.02)
  expect_identical(run(kernels[c(1, 1)], blocks = blocks)$p_value, 0.01)
  expect_output(print(within), "99 shuffles of the stimuli within blocks")
  expect_bad_argument(run(kernels, blocks = 1:15), "two stimuli to swap")
})
