test_that("stability() is a loop over shared subsets with the noise of their size", {
  set.seed(1)
  kernels <- random_kernels(40)
  metrics <- c("tvd", "rsa_distance", "procrustes_angle")
  run <- function(...) {
    withr::with_seed(2, stability(kernels, NULL, c(8, 5), 12, metrics, method = "exact", ...))
  }
  set.seed(2)
  expected <- lapply(c(8, 5), function(size) {
    replicate(12, {
      rows <- sample.int(40, size)
      subsets <- lapply(kernels, function(kernel) kernel[rows, rows])
      compare_kernels(subsets, NULL, metrics, size / (100 + size), "exact", center = TRUE)$estimate
    })
  })
  expected <- do.call(rbind, expected)
  plain <- run(correct = FALSE, center = TRUE)
  expect_named(plain, c("size", "from", "to", "metric", "mean", "sd"))
  expect_identical(plain$size, rep(c(8L, 5L), each = 9))
  expect_identical(plain$metric, rep(metrics, 6))
  expect_near(plain$mean, rowMeans(expected), 1e-9)
  expect_near(plain$sd, apply(expected, 1, sd), 1e-9)
  expect_output(print(plain), "12 subsets of a pool of 40.*not corrected")
})

test_that("sd is that of fresh samples, up to half the pool", {
  set.seed(3)
  # Unrelated layers, whose CKA varies through pairs of stimuli, and related ones.
  draw <- function(count) {
    x <- random_features(count, 3)
    lapply(list(x = x, y = x + rnorm(x), z = random_features(count, 3)), tcrossprod)
  }
  cka_to_x <- \(all) vapply(all[-1], \(k) cor(c(double_centre(all$x)), c(double_centre(k))), 1)
  fresh <- apply(replicate(4000, cka_to_x(draw(12))), 1, sd)
  pooled <- function(pool) {
    variances <- replicate(150, {
      kernels <- draw(pool)
      stability(kernels[1], kernels[-1], 12, 20, "cka_distance")$sd^2
    })
    sqrt(rowMeans(variances))
  }
  expect_near(pooled(24) / fresh, 1, 0.07)
  expect_gt(min(pooled(18) / fresh), 1)
})

test_that("subsets of centred kernels are centred again, whatever the method", {
  set.seed(7)
  kernels <- lapply(random_kernels(30, 2), double_centre)
  run <- \(...) withr::with_seed(1, stability(kernels, NULL, 6, 4, c("tvd", "hellinger"), ...))
  expect_identical(run(), run(center = TRUE))
  expect_equal(run(method = "exact")$mean[2], run()$mean[2])
})

test_that("sizes that the pool cannot serve are dropped by default and refused if asked for", {
  set.seed(4)
  kernels <- random_kernels(50, 2)
  expect_message(result <- stability(kernels, repeats = 2), "50 and 100.*50 stimuli")
  expect_identical(unique(result$size), 25L)
  expect_refused(stability(kernels, sizes = c(10, 50)), "argument", "below the pool's 50")
  default_sizes <- function(pool, ...) {
    unique(suppressMessages(stability(random_kernels(pool, 2), repeats = 2, ...))$size)
  }
  expect_identical(default_sizes(60), 25L)
  expect_identical(default_sizes(60, correct = FALSE), c(25L, 50L))
  expect_identical(default_sizes(31), 15L)
  expect_refused(stability(kernels, repeats = 1), "argument", "repeats")
})

test_that("results follow the seed, not the threads", {
  set.seed(5)
  kernels <- random_kernels(30)
  run <- function(threads) {
    withr::with_seed(1, stability(kernels[1:2], kernels[3], 10, 9, draws = 500, threads = threads))
  }
  expect_identical(run(1), run(2))
})

test_that("a subset without variance makes its pairs NA", {
  set.seed(6)
  kernels <- c(random_kernels(20, 2), list(sparse = diag(c(1, numeric(19)))))
  expect_warning(result <- stability(kernels, NULL, 4, 10, "tvd"), "undefined")
  expect_identical(is.na(result$sd), result$to == "sparse")
})
