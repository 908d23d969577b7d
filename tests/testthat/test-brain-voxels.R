stimuli <- rep(1:4, 5)
runs <- rep(1:5, each = 4)
estimate <- function(y, ...) unname(crossvalidated_kernel(y, stimuli, runs, ...))

# Noise that neighbouring voxels share.
smooth_noise <- function(rows, voxels) {
  noise <- random_features(rows, voxels + 1)
  (noise[, -1] + noise[, -1 - voxels]) * rep(seq_len(voxels), each = rows)
}

plain_shrunk <- function(residuals, freedom) {
  covariance <- crossprod(residuals) / freedom
  squares <- cov2cor(covariance)[lower.tri(covariance)]^2
  shrinkage <- min(1, sum(1 - squares) / (freedom - 1) / sum(squares))
  (1 - shrinkage) * covariance + shrinkage * diag(diag(covariance))
}

# Crossnobis distances as defined, with `covariance(run)` for the run that is left out.
plain_crossnobis <- function(y, covariance) {
  distance <- function(i, j) {
    differences <- y[stimuli == i, ] - y[stimuli == j, ]
    fold <- \(run) sum(differences[run, ] * solve(covariance(run), colMeans(differences[-run, ])))
    mean(sapply(1:5, fold)) / ncol(y)
  }
  outer(1:4, 1:4, Vectorize(distance))
}

test_that("whitening gives crossnobis distances, with few voxels and with many", {
  set.seed(1)
  for (voxels in c(6, 40)) {
    y <- smooth_noise(20, voxels) + random_features(4, voxels)[stimuli, ]
    distances <- function(whiten) squared_distances(estimate(y, whiten = whiten))
    covariance <- cov(smooth_noise(100, voxels))
    expect_near(distances(covariance), plain_crossnobis(y, \(run) covariance), 1e-11)

    residuals <- smooth_noise(30, voxels) + 5
    shrunk <- plain_shrunk(scale(residuals, scale = FALSE), 29)
    expect_gt(abs(shrunk[1, 2]), 0.01)
    expect_near(distances(residuals), plain_crossnobis(y, \(run) shrunk), 1e-11)

    of_others <- function(run) {
      fit <- lm(y ~ factor(stimuli) + factor(runs), subset = runs != run)
      plain_shrunk(residuals(fit), fit$df.residual)
    }
    expect_near(distances(TRUE), plain_crossnobis(y, of_others), 1e-11)
  }
})

test_that("whitening by the trials' own residuals finds nothing in noise", {
  set.seed(2)
  y <- smooth_noise(20, 30 * 300)
  kernels <- estimate(y, whiten = TRUE, sites = split(seq_len(ncol(y)), rep(1:300, each = 30)))
  traces <- apply(kernels, 3, \(kernel) sum(diag(kernel)))
  expect_lt(abs(t.test(traces)$statistic), 3)
})

test_that("whitened kernels ignore the voxels' units, and voxels without noise", {
  set.seed(3)
  y <- smooth_noise(20, 6)
  expected <- estimate(y, whiten = TRUE)
  expect_equal(estimate(y %*% diag(10^(-2:3)), whiten = TRUE), expected)
  expect_equal(estimate(cbind(y, stimuli / 3), whiten = TRUE), expected * 6 / 7)
  residuals <- smooth_noise(12, 6)
  expect_equal(
    estimate(cbind(y, y[, 1:2]), whiten = cbind(residuals, NA, 0.1)),
    estimate(y, whiten = residuals) * 6 / 8
  )
})

test_that("whitening that cannot work is refused", {
  y <- random_features(20, 6)
  expect_refused(estimate(y, whiten = cov(y - rowMeans(y))), "singular", "not positive definite")
  expect_refused(estimate(y, whiten = -diag(6), sites = list(1:2, 3:4)), "singular", "residuals")
  expect_bad_argument(estimate(y, whiten = diag(5)), "6 columns")
  expect_refused(estimate(y, whiten = y[1:3, ]), "runs", "2 degrees of freedom")
  expect_refused(estimate(y, whiten = rbind(y, NA)), "missing", "21 of `whiten`")
  expect_refused(
    crossvalidated_kernel(y[1:8, ], stimuli[1:8], runs[1:8], whiten = TRUE), "runs", "0 degrees"
  )
})

test_that("each site has the kernel of its own voxels, on any number of threads", {
  set.seed(4)
  y <- smooth_noise(20, 12)
  sites <- list(a = c(7, 2, 9), b = 1:12, c = 5L)
  covariance <- cov(smooth_noise(50, 12))
  nuisance <- rnorm(20)
  all_sites <- function(...) estimate(y, ..., sites = sites)
  for (k in seq_along(sites)) {
    own <- sites[[k]]
    alone <- function(...) estimate(y[, own, drop = FALSE], ...)
    expect_equal(all_sites(nuisance = nuisance)[, , k], alone(nuisance = nuisance))
    expect_equal(all_sites(whiten = TRUE)[, , k], alone(whiten = TRUE))
    part <- covariance[own, own, drop = FALSE]
    expect_equal(all_sites(whiten = covariance)[, , k], alone(whiten = part))
  }
  expect_identical(all_sites(threads = 1), all_sites(threads = 2))
  expect_equal(dimnames(crossvalidated_kernel(y, stimuli, runs, sites = sites))[[3]], names(sites))
})

test_that("each time has the kernel of its channels", {
  set.seed(5)
  y <- array(rnorm(20 * 3 * 4), c(20, 3, 4), list(NULL, NULL, c(-10, 0, 10, 20)))
  covariance <- cov(smooth_noise(50, 3))
  kernels <- crossvalidated_kernel(y, stimuli, runs, whiten = covariance, sites = "time")
  expect_equal(unname(kernels[, , "10"]), estimate(y[, , 3], whiten = covariance))
  expect_refused(estimate(y[, , 1], sites = "time"), "shape", "trials by channels by time")
})

test_that("a site without signal is NA and stops nothing", {
  set.seed(6)
  y <- cbind(NA, 0, runs / 7, random_features(20, 2))
  kernels <- expect_silent(estimate(y, sites = list(1:3, 1:5, integer(), 4:5)))
  expect_identical(c(kernels[, , c(1, 3)]), rep(NA_real_, 32))
  expect_equal(kernels[, , 2], kernels[, , 4])
  for (site in list(0:1, 6, c(4, 4), "a", NA)) {
    expect_bad_argument(estimate(y, sites = list(4, site)), "sites..2...*from 1 to 5")
  }
  expect_bad_argument(estimate(y, sites = 1:3), "list with each site")
})
