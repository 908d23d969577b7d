test_that("a small pool gives the best of all subsets", {
  set.seed(1)
  kernels <- related_kernels(9)
  subsets <- combn(9, 3, simplify = FALSE)
  for (metric in c("tvd", "cka_angle", "procrustes_angle")) {
    distances <- vapply(subsets, \(s) least_distance(kernels, s, metric, center = TRUE), 1)
    chosen <- select_stimuli(kernels, 3, metric = metric, center = TRUE, starts = 10)
    expect_identical(chosen$stimuli, subsets[[which.max(distances)]])
    expect_equal(chosen$distance, max(distances))
  }
})

test_that("no single exchange separates the closest of several pairs further", {
  set.seed(2)
  kernels <- replicate(5, tcrossprod(matrix(rnorm(14 * 4), 14)), simplify = FALSE)
  chosen <- select_stimuli(kernels, 4, readouts = 2, starts = 1)
  expect_equal(chosen$distance, least_distance(kernels, chosen$stimuli, readouts = 2))
  exchanged <- outer(1:4, setdiff(1:14, chosen$stimuli), Vectorize(function(place, other) {
    least_distance(kernels, replace(chosen$stimuli, place, other), readouts = 2)
  }))
  expect_lte(max(exchanged), chosen$distance)
})

test_that("the selection beats the best of 1,000 random subsets of the example stimuli", {
  set.seed(3)
  kernels <- example_kernels()[c("resnet18/layer1.0", "resnet18/layer1.1", "resnet18/layer2.0")]
  settings <- comparison_settings(method = "exact")
  comparison <- prepare_comparison(kernels, NULL, find_metrics("tvd"), settings)
  subsets <- replicate(1000, sample(comparison$size, 10), simplify = FALSE)
  random <- evaluate(comparison, make_samples(comparison, subsets))$estimate
  expect_gt(select_stimuli(kernels, 10, starts = 1)$distance, max(apply(random, 2, min)))
})

test_that("the result names the stimuli and tabulates the chosen pairs", {
  set.seed(4)
  kernels <- lapply(related_kernels(8), `dimnames<-`, list(letters[1:8], letters[1:8]))
  against <- list(y = kernels$y[8:1, 8:1], noisy = kernels$y + diag(8))
  chosen <- select_stimuli(kernels["x"], 4, against, "jsd")
  expect_identical(chosen$names, letters[chosen$stimuli])
  expect_equal(chosen$distances, compare_kernels(
    kernels_on(kernels["x"], chosen$names), kernels_on(against, chosen$names), "jsd",
    method = "exact"
  ), ignore_attr = "sides")
  expect_output(print(chosen), "4 of 8 stimuli.*Their names.*4 stimuli, noise 0.0385, exact")
})

test_that("the search follows the seed and not the threads", {
  set.seed(5)
  kernels <- related_kernels(30)
  on_threads <- function(threads) {
    set.seed(6)
    select_stimuli(kernels, 5, threads = threads, starts = 1)
  }
  expect_identical(on_threads(1), on_threads(2))
})

test_that("the whole pool, equal kernels and blank stimuli are ordinary", {
  set.seed(7)
  features <- related_features(8)
  kernels <- lapply(features, tcrossprod)
  expect_identical(select_stimuli(kernels, 8)$stimuli, 1:8)
  expect_identical(select_stimuli(kernels$x, kernels$x, size = 3)$distance, 0)
  features$x[1:6, ] <- 0
  expect_true(any(select_stimuli(lapply(features, tcrossprod), 2)$stimuli > 6))
})

test_that("impossible requests are refused", {
  set.seed(8)
  kernels <- related_kernels(6)
  expect_error(select_stimuli(kernels), "how many stimuli")
  expect_error(select_stimuli(kernels, 7), "from 2 to 6")
  expect_error(select_stimuli(kernels, 3, metric = c("tvd", "jsd")), "single metric")
  expect_error(select_stimuli(kernels, 3, starts = 0), "starts")
  expect_error(select_stimuli(kernels, 2, metric = "rsa_distance"), "undefined for some pair")
})

test_that("a selection converts to a table of its stimuli", {
  set.seed(1)
  chosen <- select_stimuli(lapply(related_kernels(8), name_kernel), 3)
  expected <- data.frame(stimulus = chosen$stimuli, name = letters[chosen$stimuli])
  expect_identical(as.data.frame(chosen), expected)
})
