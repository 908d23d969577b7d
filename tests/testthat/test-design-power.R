test_that("the predicted accuracy is that of a likelihood-ratio classifier", {
  set.seed(1)
  features <- related_features(8)
  signal <- lapply(features, function(x) x * sqrt(0.3 / mean(rowSums(x^2))))
  log_density <- function(x, responses) {
    covariance <- tcrossprod(x) + diag(0.7, 8)
    -(colSums(responses * solve(covariance, responses)) + log(det(covariance))) / 2
  }
  share_right <- function(truth, other, readouts, trials = 10000) {
    count <- readouts * trials
    responses <- truth %*% matrix(rnorm(ncol(truth) * count), ncol = count) +
      rnorm(8 * count, sd = sqrt(0.7))
    evidence <- log_density(truth, responses) - log_density(other, responses)
    mean(colSums(matrix(evidence, readouts)) > 0)
  }
  power <- readout_power(lapply(features, tcrossprod), noise = 0.7, readouts = c(1, 4, 20))
  simulated <- vapply(power$readouts, function(readouts) {
    (share_right(signal$x, signal$y, readouts) + share_right(signal$y, signal$x, readouts)) / 2
  }, 1)
  expect_lt(max(abs(simulated - power$accuracy)), 0.012)
})

test_that("each row is (1 + TVD) / 2 of its pair and number of readouts", {
  set.seed(2)
  kernels <- c(related_kernels(10), z = list(diag(10)))
  for (method in c("monte_carlo", "paper", "exact")) {
    set.seed(3)
    power <- readout_power(kernels, noise = 0.8, method = method, readouts = c(5, 2))
    expect_identical(power$readouts, rep(c(5, 2), 3))
    set.seed(3)
    distances <- compare_kernels(kernels, NULL, "tvd", 0.8, method, readouts = 2)
    rows <- power[power$readouts == 2, ]
    expect_identical(paste(rows$from, rows$to), paste(distances$from, distances$to))
    expect_equal(rows$accuracy, (1 + distances$estimate) / 2)
    expect_equal(rows$se, distances$se / 2)
  }
})

test_that("the readouts needed are enough, and one fewer is not", {
  set.seed(4)
  kernels <- related_kernels(10)
  for (noise in c(0.1, 0.9, 0.999)) {
    needed <- readouts_needed(kernels$x, kernels$y, c(0.51, 0.8, 0.95, 0.9999), noise, TRUE)
    accuracy <- function(readouts) {
      if (readouts == 0) {
        return(0.5)
      }
      distance <- tvd(kernels$x, kernels$y, noise, "exact", center = TRUE, readouts = readouts)
      (1 + distance$estimate) / 2
    }
    expect_true(all(vapply(needed$readouts, accuracy, 1) >= needed$accuracy))
    expect_true(all(vapply(needed$readouts - 1, accuracy, 1) < needed$accuracy))
  }
})

test_that("no number of readouts tells equivalent representations apart", {
  set.seed(5)
  kernels <- related_kernels(6)
  needed <- readouts_needed(kernels$x, list(same = kernels$x, scaled = kernels$x * pi, kernels$y))
  expect_identical(is.finite(needed$readouts), c(FALSE, FALSE, TRUE))
  expect_identical(readouts_needed(kernels, noise = 1)$readouts, Inf)
  expect_output(print(needed), "Inf")
})

test_that("printing names the settings and the kind of error", {
  set.seed(6)
  kernels <- related_kernels(6)
  power <- readout_power(kernels, noise = 0.99, readouts = c(1, 20000))
  expect_output(print(power), "6 stimuli, noise 0.99, 10,000 draws.*20,000.*Monte Carlo error")
  expect_output(print(readouts_needed(kernels, noise = 0.5)), "noise 0.5, exact")
})

test_that("bad arguments are refused, and the paper's sampler warns near certainty", {
  set.seed(7)
  kernels <- related_kernels(6)
  for (accuracy in list(0.5, 1, 95, NA_real_, "0.9", numeric())) {
    expect_error(readouts_needed(kernels, accuracy = accuracy), "above 0.5 and below 1")
  }
  expect_error(readout_power(kernels, readouts = c(1, 2.5)), "whole numbers")
  expect_warning(
    readout_power(kernels, method = "paper", readouts = 100),
    class = "repcompare_warning_sampler"
  )
})
