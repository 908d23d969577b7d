test_that("pure noise has no variance explained and passes no test", {
  set.seed(1)
  models <- as_models(feature_models(40, c(a = 2, b = 30)))
  nulls <- replicate(40, {
    copies <- random_features(40, 3) %*% random_features(3, 30)
    fit <- fit_readout(models, copies, folds = 3, combine = TRUE)
    c(mean(fit$r2), mean(fit$models$p_value < 0.05), mean(fit$differences$p_value < 0.05))
  })
  expect_lt(mean(nulls[1, ]), 0)
  expect_lte(max(rowMeans(nulls[2:3, ])), 0.075)
})

test_that("noise that carries over between trials in a fixed order is no effect", {
  set.seed(2)
  model <- tcrossprod(rep(c(1, -1), each = 12))
  runs <- rep(1:4, each = 24)
  p_value <- function(effect) {
    responses <- smooth_noise(runs, 100, 0.5) + effect * outer(model[rep(1:24, 4), 1], rnorm(100))
    fit_readout(model, responses, rep(1:24, 4), runs)$models$p_value
  }
  expect_lte(mean(replicate(30, p_value(0)) < 0.05), 0.1)
  expect_lt(p_value(0.5), 0.05)
})

test_that("the error of a mean is the jackknife's with its variance doubled", {
  values <- c(1, 4, 2, 8, 5)
  scores <- t(left_out_ratios(cbind(1, values), c(1:5)))
  expect_equal(infer_scores(list(scores))$se, sqrt(2 * var(values) / 5))
  expect_equal(left_out_ratios(cbind(1, values), c(NA, 1))[1:2], c(4, 4))
})
