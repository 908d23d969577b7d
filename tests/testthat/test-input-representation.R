four_groups <- function(member) setNames(rep_len(1:4, nrow(member)), rownames(member))

every_metric <- c(as.list(names(built_in_metrics())), list(first_entry_metric()))
moment_metrics <- names(which(metric_field(built_in_metrics(), "from_span")))

# `run` takes a named list of kernels or representations.
expect_same_result <- function(features, run, route = identity, tolerance = 1e-7) {
  expected <- withr::with_seed(1, run(lapply(features, linear_kernel)))
  actual <- withr::with_seed(1, route(run(lapply(features, as_representation))))
  expect_equal(actual, expected, tolerance = tolerance, ignore_attr = "advice")
}

shifted_layers <- function(stimuli, widths = c(3, 5, 4)) {
  base <- random_features(stimuli, 2)
  layers <- lapply(widths, function(width) {
    cbind(base, random_features(stimuli, width - 2) + runif(1, 0, 2))
  })
  labels <- paste0("s", seq_len(stimuli))
  layers <- lapply(layers, `rownames<-`, labels)
  layers[[2]] <- 3 * layers[[2]][sample(stimuli), ]
  setNames(layers, letters[seq_along(widths)])
}

every_function <- function(metrics, center) {
  list(
    \(x) compare_kernels(x, NULL, metrics, draws = 500, center = center, readouts = 2),
    \(x) compare_kernels(x[1:2], x[2:3], metrics, method = "exact", pairs = "matched"),
    \(x) jackknife(x, NULL, metrics, center = center, groups = four_groups(x$a)),
    \(x) jackknife_difference(x, 1:2, 2:3, metrics, groups = four_groups(x$a)),
    \(x) stability(x, NULL, nrow(x$a) - c(10, 3), 2, metrics, draws = 200, center = center),
    \(x) permutation_baseline(x, NULL, metrics, 3, draws = 200, center = center),
    \(x) permutation_baseline(x[1], x[-1], metrics, 3, method = "exact"),
    \(x) readout_power(x, readouts = c(1, 3), method = "paper", noise = 0.99, center = center),
    \(x) readouts_needed(x, noise = 0.999, center = center),
    \(x) select_stimuli(x, 4, center = center, starts = 1),
    \(x) plot_noise(x[1:2], sizes = c(3, nrow(x$a)), shares = 0.5, method = "exact")$data,
    \(x) plot_variance(x[1:2], draws = 100)$data
  )
}

test_that("features give their kernels' results in every function and metric", {
  set.seed(1)
  for (center in c(FALSE, TRUE)) {
    features <- shifted_layers(24, c(3, 30, 12))
    for (run in every_function(every_metric, center)) expect_same_result(features, run)
  }
})

test_that("so they do where no kernel may be formed", {
  set.seed(2)
  for (center in c(FALSE, TRUE)) {
    features <- shifted_layers(60)
    for (run in every_function(moment_metrics, center)) {
      expect_same_result(features, run, without_kernels, 1e-6)
    }
  }
})

test_that("small subsets of a pool too large for a kernel make their own", {
  set.seed(3)
  features <- shifted_layers(60, c(50, 70, 3))
  run <- function(x) stability(x, NULL, 14, 30, every_metric, method = "exact")
  expect_same_result(features, run, without_kernels)
  features$a <- scale(features$a)
  expect_refused(without_kernels(run(lapply(features, as_representation))), "center", "\"a\"")
})

test_that("features serve the functions that work on the kernel itself", {
  set.seed(4)
  features <- shifted_layers(9)
  expect_same_result(features, average_kernels)
  expect_same_result(features, \(x) nearest_kernel(x$a))
  expect_same_result(features, \(x) posterior_predictive(x$b, 1:3, 1:3))
  expect_same_result(features, \(x) plot_predictions(x)$data)
  expect_same_result(features, \(x) c(cka(x$a, x$b), rsa(x$a, x$b), tvd(x$a, x$b)$estimate))
})

test_that("features, streamed ones too, mix with kernels", {
  set.seed(5)
  features <- lapply(shifted_layers(50), unname)
  kernels <- lapply(features, linear_kernel)
  streamed <- stream_of(features$c, fortran = FALSE)
  run <- function(x, metrics) jackknife(x, NULL, metrics, groups = rep(1:5, 10))
  mixed <- list(a = as_representation(features$a), b = kernels$b, c = streamed)
  expect_equal(run(mixed, every_metric), run(kernels, every_metric), tolerance = 1e-7)
  mixed$b <- as_representation(features$b)
  expect_equal(without_kernels(run(mixed, "tvd")), run(kernels, "tvd"), tolerance = 1e-7)
})

test_that("a grouped jackknife runs on 100,000 stimuli", {
  set.seed(6)
  features <- related_features(1e5)
  groups <- rep_len(1:5, 1e5)
  result <- jackknife(lapply(features, as_representation), NULL, "cka_distance", groups = groups)
  without <- vapply(1:5, function(group) {
    covariance <- cov(cbind(features$x, features$y)[groups != group, ])
    1 - sum(covariance[1:4, 5:10]^2) / norm(covariance[1:4, 1:4], "F") /
      norm(covariance[5:10, 5:10], "F")
  }, 1)
  expect_equal(result$stimulus_se, sqrt(4 * mean((without - mean(without))^2)))
})

test_that("leaving out a stimulus that held nearly everything keeps the digits", {
  set.seed(7)
  features <- shifted_layers(45)
  features$a[7, ] <- 1e7
  metrics <- c("tvd", "cka_distance")
  result <- without_kernels(jackknife(lapply(features, as_representation), NULL, metrics))
  rest <- lapply(features, function(x) linear_kernel(x[rownames(x) != "s7", ]))
  expected <- compare_kernels(rest, NULL, metrics, method = "exact")$estimate
  expect_equal(unname(attr(result, "replicates")[, 7]), expected, tolerance = 1e-7)
})

test_that("features are standardised as by scale(), and then normalised", {
  set.seed(8)
  for (stimuli in c(5, 60)) {
    x <- random_features(stimuli, 8) * rep(10^(-3:4), each = stimuli) + 100
    standard <- scale(x)
    with_constant <- cbind(x, 0.1)
    expect_equal(linear_kernel(with_constant, standardize = TRUE), tcrossprod(standard))
    expect_equal(linear_kernel(x, "correlation", TRUE), cor(t(standard)))
    expect_equal(linear_kernel(as_representation(x, "cosine", TRUE)), cov2cor(tcrossprod(standard)))
    expect_equal(linear_kernel(as_representation(x, "correlation")), cor(t(x)))
    both <- list(as_representation(with_constant, standardize = TRUE), as_representation(standard))
    expect_near(without_kernels(compare_kernels(both, method = "exact"))$estimate, 0, 1e-7)
  }
})

test_that("a representation says what it is, and bad ones are refused by cause", {
  x <- as_representation(array(1:24, c(4, 2, 3), list(letters[1:4])))
  expect_output(print(x), "4 stimuli x 6 features")
  expect_identical(rownames(x), letters[1:4])
  expect_refused(as_representation("x"), "type", "numeric matrix")
  expect_refused(as_representation(diag(0:1), "cosine"), "zero", "Stimulus 1.*all-zero")
  expect_refused(as_representation(c(1, NA), standardize = TRUE), "missing", "row 2")
  expect_bad_argument(as_representation(diag(2), standardize = "yes"), "TRUE or FALSE")
  expect_refused(tvd(x, matrix(1, 4, 3)), "shape", "representation")
  expect_refused(tvd(x, as_representation(c(1, 2, Inf, 4))), "missing", "\"y\" has Inf in row 3")
})

test_that("attaching the package masks nothing of R's own", {
  own <- c("base", "methods", "stats", "utils", "graphics", "grDevices")
  masked <- intersect(getNamespaceExports("repcompare"), unlist(lapply(own, getNamespaceExports)))
  expect_identical(masked, character())
})
