contrast_of <- function(kernel, model, control = NULL) {
  compare_sites(model, list(kernel), incomplete = "own", control = control)$estimate
}

random_gram <- function(size, features = 3) tcrossprod(matrix(rnorm(size * features), size))

# Generalised least squares on the distances of the `used` pairs, under white noise.
pairwise_contrast <- function(kernel, model, control, used) {
  pairs <- which(lower.tri(kernel) & used, arr.ind = TRUE)
  differences <- diag(nrow(kernel))[pairs[, 1], ] - diag(nrow(kernel))[pairs[, 2], ]
  root <- t(chol(tcrossprod(differences)^2))
  whitened <- function(k) forwardsolve(root, rowSums(differences %*% k * differences))
  others <- vapply(c(list(diag(nrow(kernel))), control), whitened, numeric(nrow(pairs)))
  residual <- qr.resid(qr(others), whitened(model))
  sum(residual * whitened(kernel)) / sqrt(sum(residual^2))
}

test_that("the contrast is the inner product with the model's centred kernel less its mean", {
  withr::local_seed(1)
  kernel <- random_gram(9) - random_gram(9) + 5
  model <- random_gram(9) + 2
  centring <- diag(9) - 1 / 9
  weights <- centring %*% model %*% centring
  weights <- weights - sum(diag(weights)) / 8 * centring
  expected <- sum(kernel * weights) / norm(weights, "F")
  for (scale in c(1e-200, 1, 1e200)) expect_equal(contrast_of(kernel, scale * model), expected)
})

test_that("two conditions and an identity model ask for any difference", {
  withr::local_seed(2)
  kernel <- random_gram(6)
  expect_equal(contrast_of(kernel, diag(6)), sum(kernel * (diag(6) - 1 / 6)) / sqrt(5))
  expect_equal(contrast_of(kernel[1:2, 1:2], random_gram(2)), squared_distances(kernel)[1, 2] / 2)
  expect_identical(contrast_of(kernel, matrix(3, 6, 6)), NA_real_)
})

test_that("controls and missing pairs agree with a regression of the distances", {
  withr::local_seed(3)
  for (share in c(0, 0.2, 0.6)) {
    kernels <- replicate(4, random_gram(12), simplify = FALSE)
    gaps <- as.matrix(dist(1:12)) > 0 & lower.tri(diag(12)) & runif(144) < share
    gaps <- gaps | t(gaps)
    expected <- pairwise_contrast(kernels[[1]], kernels[[2]], kernels[3:4], !gaps)
    for (k in 1:3) {
      marked <- replace(kernels, k, list(replace(kernels[[k]], gaps, NA)))
      expect_equal(contrast_of(marked[[1]], marked[[2]], marked[3:4]), expected)
    }
  }
})

test_that("a kernel made of the controls scores nothing", {
  withr::local_seed(4)
  control <- list(random_gram(8), random_gram(8))
  kernel <- 2 * control[[1]] + control[[2]]
  model <- control[[1]] + random_gram(8)
  expect_equal(contrast_of(kernel + diag(8), model, c(control, list(kernel, diag(8)))), 0)
  expect_equal(contrast_of(kernel, diag(8), control), 0)
  expect_identical(contrast_of(model, kernel, control), NA_real_)
})

test_that("a missing stimulus is one that was never shown", {
  withr::local_seed(5)
  kernel <- lacking <- random_gram(7)
  lacking[3, ] <- lacking[, 3] <- NA
  models <- list(random_gram(7), random_gram(7))
  without <- function(rows) {
    vapply(models, function(model) contrast_of(kernel[-rows, -rows], model[-rows, -rows]), 1)
  }
  kernels <- list(lacking, 2 * lacking)
  job <- list(kernels = kernels, models = models, controls = list(), absent = list(NULL, 5:6))
  scores <- in_core(no_progress, 2, core_contrast_scores, job)
  expect_equal(scores, outer(1:2, c(without(3), without(c(3, 5:6)))))
})
