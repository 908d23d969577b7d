feature_gradient <- function(x, y, ..., method = "exact") {
  distance_gradient(x, y, ..., method = method, input = "features")
}

test_that("gradients match central differences with few stimuli and with many", {
  set.seed(1)
  for (stimuli in c(6, 11, 12, 40)) {
    features <- related_features(stimuli)
    for (center in c(FALSE, TRUE)) {
      for (metric in c("tvd", "jsd", "cka_distance")) {
        gradient <- feature_gradient(features$x, features$y, metric, center = center, readouts = 2)
        for (side in c("x", "y")) {
          distance <- function(values) {
            kernels <- lapply(replace(features, side, list(values)), tcrossprod)
            compare_kernels(kernels, NULL, metric, method = "exact", center = center, readouts = 2)
          }
          at <- features[[side]]
          change <- rnorm(length(at))
          expected <- central_difference(\(values) distance(values)$estimate, at, change)
          expect_equal(sum(gradient[[side]] * change), expected, tolerance = 1e-5)
        }
        expect_equal(gradient$estimate, distance(at)$estimate)
      }
    }
  }
})

test_that("sampling gives what the kernels give, also for repeated and constant features", {
  set.seed(2)
  features <- related_features(30)
  features$x <- cbind(features$x, features$x[, 1], 0, 1)
  for (method in c("monte_carlo", "paper")) {
    set.seed(3)
    direct <- feature_gradient(features$x, features$y, noise = 0.7, method = method)
    set.seed(3)
    kernels <- distance_gradient(tcrossprod(features$x), tcrossprod(features$y), "tvd", 0.7, method)
    expect_equal(direct[1:2], kernels[1:2])
    expect_equal(direct$x, 2 * kernels$x %*% features$x)
  }
})

test_that("optim() pulls one feature matrix onto another", {
  set.seed(4)
  target <- matrix(rnorm(45), 15)
  start <- rnorm(45)
  for (metric in c("tvd", "jsd", "js_divergence")) {
    at <- function(values) feature_gradient(matrix(values, 15), target, metric, noise = 0.5)
    fit <- optim(start, \(x) at(x)$estimate, \(x) at(x)$x, method = "L-BFGS-B")
    unit_kernel <- function(x) tcrossprod(matrix(x, 15)) / sum(x^2)
    expect_equal(unit_kernel(fit$par), unit_kernel(target), tolerance = 1e-3)
  }
})

test_that("gradients follow each input's shape, order, scale and mean", {
  set.seed(5)
  for (stimuli in c(8, 20)) {
    features <- lapply(related_features(stimuli), `rownames<-`, letters[seq_len(stimuli)])
    expected <- feature_gradient(features$x, features$y, center = TRUE)
    rows <- c(3:stimuli, 1:2)
    moved <- feature_gradient(features$x * 1e200, features$y[rows, ] * 1e-200, center = TRUE)
    expect_equal(moved$x * 1e200, expected$x)
    expect_equal(moved$y * 1e-200, expected$y[rows, ])

    shaped <- feature_gradient(
      array(features$x + 1e7, c(stimuli, 2, 2)), as.data.frame(features$y),
      center = TRUE
    )
    expect_equal(shaped$x, array(expected$x, c(stimuli, 2, 2)), tolerance = 1e-6)
    expect_equal(unname(shaped$y), unname(expected$y), tolerance = 1e-6)
  }
})

test_that("many stimuli need no kernel, and a rotated copy has no gradient", {
  set.seed(6)
  x <- matrix(rnorm(3 * 30000), ncol = 3)
  gradient <- feature_gradient(x, x %*% qr.Q(qr(matrix(rnorm(9), 3))))
  expect_lt(gradient$estimate, 1e-10)
  expect_identical(gradient$x, 0 * x)
})

test_that("bad features are refused as kernels would be", {
  set.seed(7)
  for (stimuli in c(5, 30)) {
    x <- related_features(stimuli)$x
    expect_error(feature_gradient(x, scale(x)), class = "repcompare_error_center")
    expect_error(feature_gradient(x, x[-1, ]), class = "repcompare_error_stimuli")
    expect_error(feature_gradient(x, 0 * x), class = "repcompare_error_zero")
    expect_error(feature_gradient(x, 0 * x + 3, center = TRUE), "once centred")
    expect_error(feature_gradient(x, replace(x, 2, NA)), "row 2, column 1")
    expect_error(feature_gradient(x, x^2, noise = 0), class = "repcompare_error_singular")
  }
})

test_that("features given as kernels point to the argument that takes them", {
  for (features in list(matrix(1:12, 4), array(1:32, c(4, 4, 2)))) {
    expect_error(distance_gradient(diag(4), features), "input = \"features\"", fixed = TRUE)
  }
})

test_that("a representation has the gradient of its features, also against a kernel", {
  set.seed(9)
  features <- related_features(20)
  kernels <- distance_gradient(tcrossprod(features$x), tcrossprod(features$y), "hellinger")
  mixed <- distance_gradient(as_representation(features$x), tcrossprod(features$y), "hellinger")
  expect_equal(mixed, replace(kernels, "x", list(2 * kernels$x %*% features$x)))
  normalized <- as_representation(features$x, "cosine")
  expect_bad_argument(distance_gradient(normalized, diag(20)), "normalize")
})
