test_that("features with few columns give what their kernels give", {
  metrics <- names(which(metric_field(built_in_metrics(), "from_span")))
  set.seed(1)
  for (case in 1:12) {
    widths <- sample(8, 2, replace = TRUE)
    stimuli <- sum(widths) + sample(c(6, 12, 80), 1)
    x <- matrix(rexp(stimuli * widths[1]), stimuli)
    y <- random_features(stimuli, widths[2]) + x[, 1] - 2
    if (case %% 3 == 0) y[, 1] <- x[, 1]
    center <- case %% 2 == 0
    without_kernels <- withr::with_options(
      list(repcompare.max_stimuli = stimuli - 1),
      compare_features(list(x = x, y = y), metrics, method = "exact", center = center)$estimate
    )
    kernels <- lapply(list(x, y), tcrossprod)
    expected <- compare_kernels(kernels, NULL, metrics, method = "exact", center = center)$estimate
    expect_near(without_kernels, expected, 1e-7)
  }
})

test_that("the alignment of 200,000 stimuli spans its scale", {
  set.seed(2)
  x <- random_features(2e5, 3) %*% diag(3:1)
  features <- list(x = x, turned = x %*% random_rotation(3) + 7, other = random_features(2e5, 4))
  expect_near(compare_features(features, "alignment_distance")$estimate, c(0, 1, 1), 1e-4)
})

test_that("one odd stimulus among equal ones has no debiased CKA from features either", {
  features <- list(x = cbind(c(1, numeric(99))), y = cbind(1:100))
  result <- ignore_undefined(compare_features(features, "debiased_cka_distance"))
  expect_identical(result$estimate, NA_real_)
})
