core_metrics <- c(paper_metrics, "hellinger")

expect_like_kernels <- function(features, dense = features, metrics = core_metrics,
                                method = "exact", ...) {
  actual <- withr::with_seed(1, compare_features(features, metrics, method = method, ...))
  kernels <- lapply(dense, linear_kernel)
  expected <- withr::with_seed(1, compare_kernels(kernels, NULL, metrics, method = method, ...))
  expect_near(c(actual$estimate, actual$se), c(expected$estimate, expected$se), 1e-8)
  unlike <- if (identical(features, dense)) FALSE else "advice"
  expect_equal(actual[0, ], expected[0, ], ignore_attr = unlike)
}

in_batches <- function(features, ends) {
  starts <- c(1, ends + 1)
  batch <- 0
  function() {
    batch <<- batch + 1
    if (batch <= length(ends)) {
      lapply(features, function(x) x[starts[batch]:ends[batch], , drop = FALSE])
    }
  }
}

test_that("both routes agree with the kernels for every method, centred or not", {
  set.seed(1)
  for (stimuli in c(14, 200)) {
    features <- lapply(random_layers(stimuli, width = 9, step = 0.2), `+`, 0.5)
    for (center in c(FALSE, TRUE)) {
      for (method in c("exact", "monte_carlo", "paper")) {
        expect_like_kernels(features, method = method, center = center, readouts = 2, draws = 5000)
      }
    }
    expect_like_kernels(features, metrics = names(built_in_metrics()))
  }
})

test_that("moments are right across panels and tiles, whatever the threads", {
  set.seed(2)
  x <- random_features(4500, 70)
  y <- matrix(rpois(4500 * 40, 2), 4500) + (x[, 1] > 0)
  expected <- 1 - sum(cov(x, y)^2) / norm(cov(x), "F") / norm(cov(y), "F")
  for_each_instruction_set(function() {
    run <- \(threads) compare_features(list(x, y), "cka_distance", threads = threads)$estimate
    expect_equal(run(2), expected, tolerance = 1e-12)
    expect_identical(run(1), run(2))
  })
})

test_that("duplicate, constant and zero features and very different scales are ordinary", {
  set.seed(3)
  x <- random_features(200, 6)
  features <- list(
    odd = cbind(x, x[, 1:2], 0, 3),
    uneven = tanh(x) * rep(10^c(0, 0, -1, -4, -8, -12), each = 200),
    tiny = 1e-150 * pmax(x, 0), huge = 1e150 * x[, 1:4]^2
  )
  for (center in c(FALSE, TRUE)) expect_like_kernels(features, center = center)
  rotated <- compare_features(list(x, 7 * x %*% random_rotation(6)), method = "exact")
  expect_near(rotated$estimate, 0, 1e-7)
})

test_that("large means cost no digits on either route", {
  set.seed(4)
  for (stimuli in c(8, 200)) {
    features <- lapply(random_layers(stimuli, 2, width = 6), function(x) round(1024 * x) / 1024)
    shifted <- lapply(features, `+`, 1e8)
    expect_like_kernels(shifted, features, center = TRUE)
    expect_like_kernels(shifted, features, metrics = paper_metrics[3:6])
  }
})

test_that("containers, stimulus names and batches change nothing", {
  set.seed(5)
  for (stimuli in c(12, 200)) {
    features <- lapply(random_layers(stimuli, width = 8), function(x) {
      `rownames<-`(round(4 * x), paste0("s", seq_len(stimuli)))
    })
    expect_like_kernels(list(
      layer1 = as.data.frame(features$layer1),
      layer2 = array(as.integer(features$layer2), c(stimuli, 2, 4)), layer3 = features$layer3
    ), features)
    shuffled <- replace(features, "layer2", list(features$layer2[sample(stimuli), ]))
    expect_like_kernels(shuffled, features)
    batches <- in_batches(features, c(1, 5, stimuli - 3, stimuli))
    expect_like_kernels(batches, features, center = TRUE)
    if (requireNamespace("Matrix", quietly = TRUE)) {
      expect_like_kernels(lapply(features, Matrix::Matrix, sparse = TRUE), features)
    }
  }
})

test_that("bad features are refused alike on both routes", {
  set.seed(6)
  for (stimuli in c(6, 200)) {
    x <- random_features(stimuli, 4)
    with_second <- function(second, ...) compare_features(list(a = x, b = second), ...)
    expect_refused(with_second(replace(x, stimuli + 2, NaN)), "missing", "\"b\".*row 2, column 2")
    expect_refused(with_second(x[-1, ]), "stimuli", "\"a\" has.*\"b\" has")
    expect_refused(with_second(0 * x), "zero", "\"b\" is all zero")
    expect_refused(with_second(0 * x + 0.1, center = TRUE), "zero", "\"b\"")
    expect_refused(with_second(scale(x)), "center", "\"b\" is centred")
    expect_refused(with_second(x + 1, noise = 0), "singular", "add noise")
    expect_warning(constant <- with_second(0 * x + 0.1), "undefined")
    expect_identical(is.na(constant$estimate), rep(c(FALSE, TRUE), c(2, 4)))
  }
  expect_refused(compare_features(x), "argument", "named list")
  expect_refused(compare_features(function() NULL), "argument", "named list")
  expect_refused(compare_features(list(a = x)), "argument", "needs two")
})

test_that("faults in later stimuli are found", {
  late <- matrix(1L, 3e5, 2)
  late[299999, 2] <- NA
  expect_refused(compare_features(list(a = 1:3e5, b = late)), "missing", "row 299999, column 2")
  widths <- c(2, 3)
  widening <- function() {
    on.exit(widths <<- widths + 1)
    list(a = random_features(50, widths[1]), b = random_features(50, widths[2]))
  }
  expect_refused(compare_features(widening), "shape", "a \\(2\\).*a \\(3\\)")
})

test_that("stimuli beyond the limit for kernels are fine unless a metric needs kernels", {
  set.seed(7)
  features <- random_layers(25000, 2, width = 3)
  expected <- 1 - sum(cov(features[[1]], features[[2]])^2) /
    norm(cov(features[[1]]), "F") / norm(cov(features[[2]]), "F")
  expect_equal(compare_features(features, "cka_distance")$estimate, expected)
  expect_refused(compare_features(features, "dcor_distance"), "size", "dcor_distance")
})

test_that("a batch with its columns in another order is refused", {
  set.seed(1)
  frame <- data.frame(random_features(20, 3))
  orders <- list(1:3, 1:3, 3:1)
  next_batch <- function() {
    order <- orders[[1]]
    orders <<- orders[-1]
    list(a = frame, b = frame[order])
  }
  expect_refused(compare_features(next_batch), "shape", 'columns of "b" in another order')
  expect_length(orders, 0)
})

test_that("batches without stimuli are passed over", {
  set.seed(8)
  features <- random_layers(60, 2, width = 3)
  batches <- list(integer(), 1:40, integer(), 41:60)
  next_batch <- function() {
    on.exit(batches <<- batches[-1])
    if (length(batches) > 0) lapply(features, function(x) x[batches[[1]], ])
  }
  expect_like_kernels(next_batch, features)
})

test_that("features go against a second set, in batches too", {
  set.seed(9)
  for (stimuli in c(12, 300)) {
    features <- random_layers(stimuli, 2, width = 5)
    others <- random_layers(stimuli, 2, width = 3)
    ends <- c(3, stimuli - 2, stimuli)
    for (pairs in c("all", "matched")) {
      expected <- compare_kernels(lapply(features, tcrossprod), lapply(others, tcrossprod),
        method = "exact", pairs = pairs
      )
      run <- function(x, y) compare_features(x, method = "exact", against = y, pairs = pairs)
      expect_equal(run(features, others), expected, ignore_attr = "sides")
      batched <- run(in_batches(features, ends), in_batches(others, ends))
      expect_equal(batched, expected, ignore_attr = "sides")
    }
    expect_identical(compare_features(features, "tvd", against = others[[1]])$to, rep("against", 2))
    short <- in_batches(others, ends[-3])
    expect_refused(run(in_batches(features, ends), short), "stimuli", "batches")
    expect_bad_argument(run(in_batches(features, ends), others), "both")
  }
})
