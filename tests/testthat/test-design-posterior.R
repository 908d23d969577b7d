posterior_case <- function(stimuli = 12, width = 5) {
  set.seed(1)
  matrix(rnorm(stimuli * width, 1), stimuli, dimnames = list(letters[seq_len(stimuli)], NULL))
}

test_that("the posterior predictive is Bayesian ridge regression on the features", {
  for (center in c(FALSE, TRUE)) {
    for (width in c(3, 30)) {
      raw <- posterior_case(12, width)
      features <- scale(raw, center = center, scale = FALSE)
      seen <- c(9, 2, 5, 7, 11)
      responses <- matrix(rnorm(10), 5, dimnames = list(NULL, c("v1", "v2")))
      penalty <- 0.3 / 0.7 * mean(rowSums(features^2))
      # The intercept has no penalty.
      if (center) features <- cbind(features, 1)
      inverse <- solve(crossprod(features[seen, ]) + diag(c(rep(penalty, width), if (center) 0)))
      weights <- inverse %*% crossprod(features[seen, ], responses)
      spread <- features[-seen, ] %*% inverse %*% t(features[-seen, ])

      result <- posterior_predictive(linear_kernel(raw), seen, responses, 0.3, center)
      expect_identical(result$stimuli, (1:12)[-seen])
      expect_equal(result$mean, features[-seen, ] %*% weights, tolerance = 1e-10)
      expect_equal(result$covariance, 0.3 * (spread + diag(7)), tolerance = 1e-10)
    }
  }
})

test_that("simulated readouts scatter around the mean with the predicted covariance", {
  features <- posterior_case(6, 3)
  weights <- matrix(rnorm(3 * 40000, sd = sqrt(0.8 / mean(rowSums(features^2)))), 3)
  responses <- features %*% weights + rnorm(6 * 40000, sd = sqrt(0.2))
  result <- posterior_predictive(linear_kernel(features), 1:3, responses[1:3, ], noise = 0.2)
  expect_equal(cov(t(responses[4:6, ] - result$mean)), result$covariance, tolerance = 0.03)
})

test_that("a baseline is fitted, or refused where the kernel cannot account for it", {
  features <- posterior_case(12, 3) - 1
  predicted <- function(baseline, kernel = tcrossprod(features), ...) {
    posterior_predictive(kernel, 1:9, unname(features[1:9, 1]) + baseline, ...)$mean
  }
  expect_equal(predicted(100, center = TRUE), predicted(0, center = TRUE) + 100)
  expect_refused(predicted(100), "center", "baseline")
  expect_equal(predicted(0), predicted(0, center = FALSE))
  expect_length(predicted(100, center = FALSE), 3)
  with_constant <- tcrossprod(cbind(features, 100))
  expect_near(predicted(100, with_constant, noise = 1e-6), 100 + features[10:12, 1], 0.1)
})

test_that("stimuli can be given in any way, and the kernel's scale does not matter", {
  kernel <- linear_kernel(posterior_case(4))
  expected <- posterior_predictive(kernel, c(1, 3), c(0.5, -1))
  expect_named(expected$mean, c("b", "d"))
  expect_equal(posterior_predictive(kernel, c("c", "a"), c(-1, 0.5)), expected)
  expect_equal(posterior_predictive(kernel, factor(c("c", "a")), c(-1, 0.5)), expected)
  expect_equal(posterior_predictive(kernel, c(TRUE, FALSE, TRUE, FALSE), c(0.5, -1)), expected)
  expect_equal(posterior_predictive(kernel, c(1, 3), c(c = -1, a = 0.5)), expected)
  for (scale in c(1e-150, 1e150)) {
    expect_equal(posterior_predictive(kernel * scale, c(1, 3), c(0.5, -1)), expected)
  }
  single <- posterior_predictive(kernel[1:2, 1:2], 1, 2)
  expect_named(single$mean, "b")
  expect_identical(dim(single$covariance), c(1L, 1L))
})

test_that("bad stimuli and responses are refused with their cause", {
  kernel <- linear_kernel(posterior_case(4, 2))
  expect_error(posterior_predictive(kernel, 5, 1), "from 1 to 4")
  expect_error(posterior_predictive(kernel, c(2, 2), 1:2), "repeats the stimulus 2")
  expect_error(posterior_predictive(kernel, c(TRUE, NA, FALSE, FALSE), 1), "observed")
  expect_error(posterior_predictive(kernel, "{z}", 1), "{z}", fixed = TRUE)
  expect_error(posterior_predictive(kernel[c(1, 1, 2), c(1, 1, 2)], "a", 1), "as positions")
  expect_error(posterior_predictive(kernel, 1:4, 1:4), "no stimulus to predict")
  expect_error(posterior_predictive(kernel, 1:2, 1:3), class = "repcompare_error_stimuli")
  expect_error(posterior_predictive(kernel, 1:2, c(a = 1, d = 2)), "different stimuli")
  expect_error(posterior_predictive(kernel, 1:2, c(1, NA)), class = "repcompare_error_missing")
  expect_error(posterior_predictive(kernel, 1, "1"), "numeric vector or matrix")
  expect_error(posterior_predictive(kernel, 1, 1, noise = 0), class = "repcompare_error_singular")
})
