procrustes_of <- function(x, y) distance_of(tcrossprod(x), tcrossprod(y), "procrustes_angle")

# Columns that shrink evenly, in their logarithms, to `least`.
graded <- function(features, least) {
  features * rep(least^seq(0, 1, length.out = ncol(features)), each = nrow(features))
}

test_that("the Procrustes angle matches singular values at any rank and spread", {
  for_each_instruction_set(function() {
    set.seed(1)
    for (widths in list(c(1, 7), c(70, 20), c(80, 80))) {
      for (least in c(1, 1e-4)) {
        x <- graded(random_features(60, widths[1]), least)
        y <- graded(random_features(60, widths[2]), least)
        expect_near(procrustes_of(x, y), oracle_procrustes(x, y), 1e-9)
      }
    }
  })
})

test_that("the Procrustes angle keeps its digits near zero and at right angles", {
  set.seed(2)
  axes <- qr.Q(qr(cbind(1, random_features(50, 40))))[, -1]
  for (least in c(1, 1e-4)) {
    x <- graded(axes[, 1:20], least)
    y <- graded(axes[, 21:40], least)
    for (angle in c(0, 1e-9, 1e-5, 0.01, pi / 2)) {
      turned <- (cos(angle) * x + sin(angle) * y) %*% random_rotation(20)
      expect_near(procrustes_of(x, turned), angle, 1e-11)
    }
  }
  expect_near(procrustes_of(axes[, 1:4], cbind(axes[, 1:4], 2e-4 * axes[, 5])), atan(1e-4), 1e-11)
})

test_that("coarsely rounded kernels of low rank keep their Procrustes angle", {
  set.seed(3)
  for (case in 1:20) {
    layers <- random_layers(40, 2, width = 6)
    kernels <- lapply(layers, function(features) signif(tcrossprod(features), 6))
    roots <- lapply(kernels, function(kernel) {
      parts <- eigen(double_centre(kernel), symmetric = TRUE)
      parts$vectors %*% diag(sqrt(pmax(parts$values, 0)))
    })
    expect_near(
      distance_of(kernels[[1]], kernels[[2]], "procrustes_angle"),
      oracle_procrustes(roots[[1]], roots[[2]]), 1e-8
    )
  }
})

test_that("the Wasserstein distance is that of the predictions", {
  set.seed(4)
  kernels <- lapply(random_layers(14, 2, width = 5), \(features) tcrossprod(features + 1))
  for (center in c(FALSE, TRUE)) {
    used <- if (center) lapply(kernels, double_centre) else kernels
    covariances <- lapply(used, oracle_covariance, 0.2)
    fit <- sum(sqrt(Re(eigen(covariances[[1]] %*% covariances[[2]])$values)))
    actual <- compare_kernels(kernels, NULL, "wasserstein", 0.2, center = center, readouts = 3)
    expect_near(actual$estimate, sqrt(3 * (28 - 2 * fit)), 1e-10)
  }
})

test_that("the aligned cosine rotates uncentred features, and leaves out zero patterns", {
  set.seed(5)
  for (width in c(3, 40)) {
    x <- graded(random_features(25, width) + 1, 1e-2)
    y <- cbind(x, 0, 0) + graded(random_features(25, width + 2), 1e-2)
    x[1, ] <- 100 * x[1, ]
    parts <- svd(crossprod(x, y))
    cosines <- rowSums(x %*% tcrossprod(parts$u, parts$v) * y) / sqrt(rowSums(x^2) * rowSums(y^2))
    kernels <- list(tcrossprod(rbind(x, 0)), tcrossprod(rbind(y, y[2, ])))
    expect_near(
      distance_of(kernels[[1]], kernels[[2]], "aligned_cosine_distance"),
      1 - mean(cosines), 1e-8
    )
  }
})

test_that("the aligned cosine follows `center`, and stops where only one side has a mean", {
  set.seed(9)
  x <- random_features(12, 4) + 3
  run <- function(...) {
    distance_of(tcrossprod(x), double_centre(tcrossprod(x)), "aligned_cosine_distance", ...)
  }
  expect_refused(run(), "center", "is centred")
  expect_near(run(center = TRUE), 0, 1e-10)
  expect_gt(run(center = FALSE), 0.5)
})
