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
  expect_equal(run(center = TRUE)$sd, plain$sd / sqrt(1 - plain$size / 40))
  expect_output(print(plain), "12 subsets of a pool of 40.*not corrected")
})

test_that("the correction recovers the spread of fresh samples to 10% at a fifth of the pool", {
  set.seed(3)
  population <- lapply(random_layers(1000, 3, width = 12, step = 0.5), tanh)
  spread <- function(rows, repeats, ...) {
    kernels <- lapply(population, function(features) tcrossprod(features[rows, ]))
    stability(kernels, NULL, 25, repeats, method = "exact", ...)$sd
  }
  fresh <- spread(1:1000, 2000)
  pooled <- sqrt(rowMeans(replicate(30, spread(sample(1000, 125), 100))^2))
  expect_near(pooled / fresh, 1, 0.1)
})

test_that("sizes that the pool cannot serve are dropped by default and refused if asked for", {
  set.seed(4)
  kernels <- random_kernels(50, 2)
  expect_message(result <- stability(kernels, repeats = 2), "50 and 100.*50 stimuli")
  expect_identical(unique(result$size), 25L)
  expect_refused(stability(kernels, sizes = c(10, 50)), "argument", "below the pool's 50")
  expect_refused(stability(random_kernels(9, 2)), "argument", "sizes")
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
