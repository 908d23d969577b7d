# Layers whose variances fall off as real ones do. With kernels forbidden they go by products.
decaying_layers <- function(count = 2, stimuli = 1000, width = 510) {
  shared <- random_features(stimuli, width) / rep(sqrt(seq_len(width)), each = stimuli)
  layer <- function(k) pmax(shared + 0.05 * k * random_features(stimuli, width), 0)
  stats::setNames(lapply(seq_len(count), layer), letters[seq_len(count)])
}

by_products_only <- function(code) without_kernels(withr::with_seed(1, code), 999)

route_of <- function(members, metrics = "tvd", ...) {
  prepare_comparison(members, NULL, find_metrics(metrics), comparison_settings(noise_weight, ...))
}

set.seed(1)
layers <- decaying_layers(3)
wide <- decaying_layers(2, 1500, 300)
kernels <- lapply(wide, linear_kernel)
integrals <- c("tvd", "jsd", "js_divergence")

test_that("only the default method leaves the cubic route, and only for large pairs", {
  expect_true(by_products(route_of(kernels)))
  expect_false(by_products(route_of(kernels, method = "exact")))
  expect_false(by_products(route_of(kernels, method = "paper")))
  expect_false(by_products(route_of(kernels_on(kernels, 1:500))))
  expect_false(by_products(route_of(lapply(wide, as_representation))))
})

test_that("sketches agree with the exact values, as precisely as the draws ask", {
  for (center in c(FALSE, TRUE)) {
    run <- function(...) compare_features(layers[1:2], integrals, center = center, ...)
    exact <- run(method = "exact", readouts = 1 + center)$estimate
    found <- by_products_only(run(readouts = 1 + center))
    expect_near((found$estimate - exact) / found$se, 0, 3.5)
    expect_lt(found$se[1], 0.002)
  }
  se <- function(draws) by_products_only(compare_features(layers[1:2], "tvd", draws = draws)$se)
  expect_lt(se(1e5), se(1e3) / 3)
})

test_that("an estimate does not depend on order, threads or the other members", {
  tvds <- function(...) by_products_only(compare_features(..., metrics = "tvd")$estimate)
  expect_identical(tvds(layers[2:1], threads = 1), tvds(layers, threads = 3)[1])
})

test_that("equal and nearly equal features keep their digits", {
  x <- layers$a
  change <- random_features(1000, 510)
  found <- by_products_only(compare_features(
    list(same = x, scaled = 1e200 * x[, 510:1], near = x + 1e-8 * change), "tvd", against = x
  ))
  expect_identical(found$estimate[1], 0)
  expect_lt(found$estimate[2], 1e-11)
  # So small a distance is in proportion to the change.
  exact <- tvd(linear_kernel(x), linear_kernel(x + 1e-5 * change), method = "exact")$estimate / 1e3
  expect_near(found$estimate[3], exact, 4 * found$se[3])
  expect_lt(found$se[3], exact / 100)
})

test_that("kernels, features and a mix give one table, with exact CKA and RSA", {
  run <- function(x, y) withr::with_seed(1, compare_kernels(list(a = x, b = y)))
  from_kernels <- run(kernels$a, kernels$b)
  expect_equal(run(1e-200 * kernels$a, as_representation(wide$b))$estimate, from_kernels$estimate)
  factored <- compare_kernels(kernels, method = "exact")
  expect_near(from_kernels$estimate[3:6], factored$estimate[3:6], 1e-12)
  expect_near(from_kernels$estimate[1], factored$estimate[1], 4 * from_kernels$se[1])
})

test_that("tiles of kernels and of Gram matrices give the values of plain R", {
  metrics <- c("cka_distance", "cka_angle", "rsa_distance", "rsa_angle", "debiased_cka_distance")
  pair <- list(x = layers$a + 1e3, y = layers$b)
  debiased <- compare_features(pair, c(metrics[5], "hellinger"))$estimate[1]
  expected <- c(oracle_baselines(pair$x, pair$y), debiased)
  expect_near(by_products_only(compare_features(pair, metrics))$estimate, expected, 1e-9)
  narrow <- lapply(pair, \(x) x[, 1:30])
  found <- without_kernels(compare_features(narrow, metrics[1:4]))
  expect_near(found$estimate, oracle_baselines(narrow$x, narrow$y), 1e-9)
  flat <- ignore_undefined(compare_kernels(list(kernels$a, diag(1500) + 1), metrics = metrics))
  expect_identical(is.na(flat$estimate), c(FALSE, FALSE, TRUE, FALSE, TRUE))
})

test_that("files and batches give the values of features in memory, and leave no files", {
  run <- function(features) by_products_only(compare_features(features))$estimate
  expected <- run(layers[1:2])
  files <- list(a = stream_of(layers$a, FALSE), b = stream_of(layers$b, TRUE))
  expect_equal(run(files), expected)
  starts <- c(1, 401, 801)
  next_batch <- function() {
    rows <- if (length(starts) > 0) starts[1]:min(starts[1] + 399, 1000)
    starts <<- starts[-1]
    if (!is.null(rows)) lapply(layers[1:2], \(x) x[rows, ])
  }
  expect_equal(run(next_batch), expected)
  expect_length(list.files(tempdir(), "^batches"), 0)
})

test_that("what sketches cannot serve is factored", {
  full <- lapply(kernels, \(kernel) kernel + diag(runif(1500, 0, 5)))
  metrics <- c("tvd", "hellinger", "cka_distance")
  found <- compare_kernels(full, metrics = metrics, noise = 0.3)
  exact <- compare_kernels(full, metrics = metrics, noise = 0.3, method = "exact")
  expect_near(found$estimate[1], exact$estimate[1], 4 * found$se[1] + 1e-12)
  expect_equal(found$estimate[-1], exact$estimate[-1])
})

test_that("products find what is wrong with a large input", {
  direction <- rnorm(1500)
  dented <- kernels$a - 1e-3 * norm(kernels$a, "F") * tcrossprod(direction) / sum(direction^2)
  expect_refused(tvd(dented, kernels$b), "indefinite", "not positive semi-definite")
  expect_true(is.finite(cka(dented, kernels$b)))
  holed <- list(a = replace(layers$a, 1002, NA), b = layers$b)
  expect_refused(by_products_only(compare_features(holed)), "missing", "row 2, column 2")
})

test_that("a call that cannot fit is refused before it starts", {
  expect_refused(by_products_only(compare_features(layers, c("tvd", "gulp"))), "size", "1,000")
  withr::local_options(repcompare.max_memory = 1e6)
  expect_refused(compare_kernels(kernels), "memory", "sketches of 2 representations")
})

test_that("workers sketch each member once, and give the results of a local run", {
  skip_on_cran()
  skip_if_not_installed("future")
  narrow <- lapply(layers, \(x) x[, 1:150])
  run <- function() without_kernels(withr::with_seed(1, compare_features(narrow)))
  local <- run()
  previous <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(previous))
  expect_identical(run(), local)
})
