test_that("TVD matches the probabilities of the decision region on every instruction set", {
  for_each_instruction_set(function() {
    set.seed(1)
    for (counts in list(c(1, 1), c(1, 4), c(1, 140), c(3, 30), c(20, 21), c(60, 1))) {
      for (spread in c(1.01, 1.6, 12, 3e5)) {
        pair <- two_level_pair(spread, counts)
        for (readouts in c(1, 3)) {
          actual <- tvd(pair$kernels$x, pair$kernels$y, 0, "exact", readouts = readouts)
          expect_near(actual$estimate, oracle_two_level_tvd(pair$lambdas, counts * readouts), 1e-9)
        }
      }
    }
  })
})

test_that("both distances match integration over the plane", {
  kernels <- list(x = matrix(c(1, 0.8, 0.8, 1), 2), y = matrix(c(2, -0.3, -0.3, 0.5), 2))
  axis <- seq(-9, 9, by = 0.02)
  points <- as.matrix(expand.grid(axis, axis))
  masses <- lapply(kernels, function(kernel) {
    exp(oracle_log_density(points, oracle_covariance(kernel, 0.3))) * 0.02^2 / (2 * pi)
  })
  mixture <- (masses$x + masses$y) / 2
  divergence <- sum(masses$x * log2(masses$x / mixture) + masses$y * log2(masses$y / mixture)) / 2
  expect_near(jsd(kernels$x, kernels$y, 0.3, "exact")$estimate, sqrt(divergence), 1e-9)
  expect_near(tvd(kernels$x, kernels$y, 0.3, "exact")$estimate, sum(abs(masses$x - mixture)), 1e-5)
})

test_that("tiny distances keep their digits", {
  set.seed(3)
  features <- random_features(20, 30)
  change <- random_features(20, 30)
  per_step <- function(step) {
    kernels <- list(tcrossprod(features), tcrossprod(features + step * change))
    compare_kernels(kernels, NULL, c("tvd", "jsd", "cka_angle"), method = "exact")$estimate / step
  }
  expect_equal(per_step(1e-10), per_step(1e-6), tolerance = 1e-4)
})

test_that("equal kernels and pure noise give exactly zero by every method", {
  set.seed(4)
  kernels <- random_kernels(12, 2)
  for (method in c("exact", "monte_carlo", "paper")) {
    same <- compare_kernels(list(kernels[[1]], kernels[[1]]), method = method)
    expect_identical(c(same$estimate, same$se), numeric(12))
    expect_identical(jsd(kernels[[1]], kernels[[2]], noise = 1, method = method)$estimate, 0)
  }
  expect_identical(tvd(matrix(2), matrix(5))$estimate, 0)
})
