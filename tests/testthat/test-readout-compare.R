test_that("for one stimulus the distances are those of the two predicted densities", {
  set.seed(1)
  features <- feature_models(30, c(a = 3, b = 3))
  responses <- do.call(cbind, Map(simulate_outputs, features[c(1, 2, 1)], 2, c(0.01, 0.5, 1)))
  fit <- fit_readout(as_models(features), responses[-1, ], 2:30, folds = 0)
  both <- lapply(c("a", "b"), \(model) predict(fit, 1, model))
  grid <- seq(-15, 15, by = 1e-4)
  each <- sapply(1:6, function(output) {
    density <- \(k) pmax(dnorm(grid, both[[k]]$mean[output], both[[k]]$sd[output]), 1e-300)
    p <- density(1)
    q <- density(2)
    divergence <- sum(p * log2(2 * p / (p + q)) + q * log2(2 * q / (p + q))) * 1e-4 / 2
    c(sum(abs(p - q)) * 1e-4 / 2, sqrt(divergence), divergence)
  })
  result <- compare_readouts(fit, metrics = c("tvd", "jsd", "js_divergence"))
  expect_equal(result$estimate, rowMeans(each), tolerance = 1e-6)
  expect_equal(unlist(result[2, 1:3], use.names = FALSE), c("a", "b", "jsd"))
})

test_that("joint predictions are as far apart as sampling finds", {
  set.seed(2)
  kernels <- lapply(feature_models(66, c(a = 30, b = 30)), tcrossprod)
  kernels$b <- kernels$b + 2 * kernels$a
  y <- simulate_trials(kernels$a, 1:60, 300, 0.2)
  fit <- fit_readout(kernels, y, 1:60, folds = 0)
  # The outputs share their noise, so each model's covariance follows from the mean share.
  roots <- Map(function(kernel, noise) {
    scaled <- (1 - noise) / mean(diag(double_centre(kernel[1:60, 1:60]))) * kernel + 1e4
    sigma <- scaled + diag(noise, 66)
    chol(solve(solve(sigma)[61:66, 61:66]))
  }, kernels, colMeans(fit$noise))
  predicted <- lapply(c("a", "b"), \(model) predict(fit, model = model))
  sampled <- sapply(1:300, function(output) {
    root <- \(k) roots[[k]] * sqrt(sum(predicted[[k]]$sd[, output]^2) / sum(roots[[k]]^2))
    x <- predicted[[1]]$mean[, output] + crossprod(root(1), random_features(6, 1000))
    log_density <- function(k) {
      z <- backsolve(root(k), x - predicted[[k]]$mean[, output], transpose = TRUE)
      -colSums(z^2) / 2 - sum(log(diag(root(k))))
    }
    mean(pmax(0, 1 - exp(log_density(2) - log_density(1))))
  })
  expect_near(compare_readouts(fit, metrics = "tvd")$estimate, mean(sampled), 0.005)
})

test_that("a model and its copy agree, and bad requests are refused", {
  set.seed(3)
  features <- random_features(20, 3)
  models <- list(a = tcrossprod(features), copy = as_representation(features + 1), b = diag(20))
  fit <- fit_readout(models, simulate_outputs(features, 4, 0.1), folds = 0, combine = TRUE)
  result <- compare_readouts(fit, 1:5, "tvd")
  expect_equal(result$to, c("copy", "b", "combined", "b", "combined", "combined"))
  expect_lt(result$estimate[1], 1e-8)
  expect_equal(result$estimate[2], result$estimate[4])
  expect_bad_argument(compare_readouts(fit, metrics = "cka_distance"), "tvd")
  expect_bad_argument(compare_readouts(models), "fit_readout")
  expect_bad_argument(compare_readouts(fit_readout(models$a, features[, 1])), "one model")
})
