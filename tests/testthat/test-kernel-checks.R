single_precision <- function(kernel) {
  kernel[] <- readBin(writeBin(c(kernel), raw(), size = 4), "double", length(kernel), size = 4)
  kernel
}

test_that("rounding is accepted, then warned about, then refused as the noise shrinks", {
  set.seed(1)
  kernels <- random_kernels(40, 2, width = 4)
  expected <- compare_kernels(kernels, method = "exact")$estimate
  jitter <- function(kernel) kernel * (1 + 1e-7 * random_features(40, 40))
  for (round in list(single_precision, function(kernel) signif(kernel, 6), jitter)) {
    expect_silent(actual <- compare_kernels(lapply(kernels, round), method = "exact"))
    expect_near(actual$estimate, expected, 1e-4)
  }
  printed <- lapply(kernels, signif, 6)
  expect_warning(compare_kernels(printed, noise = 1e-3), class = "repcompare_warning_rounding")
  expect_refused(compare_kernels(printed, noise = 1e-6), "singular", "add noise")
})

test_that("rounding is judged before centring, and weighed after it", {
  set.seed(2)
  kernels <- lapply(random_layers(30, 2, width = 3), function(x) signif(tcrossprod(x + 30), 6))
  expect_silent(compare_kernels(kernels))
  expect_warning(compare_kernels(kernels, center = TRUE), class = "repcompare_warning_rounding")
})

test_that("no noise needs kernels of full rank", {
  set.seed(3)
  full <- random_kernels(8, 2)
  expect_silent(compare_kernels(full, noise = 0))
  expect_refused(compare_kernels(full, noise = 0, center = TRUE), "singular", "add noise")
  for (repetition in 1:20) {
    singular <- tcrossprod(random_features(8, 7))
    expect_refused(tvd(full[[1]], singular, noise = 0), "singular", "\"y\".*add noise")
  }
})

test_that("repeated and all-zero stimuli are ordinary", {
  set.seed(4)
  kernels <- lapply(random_layers(6, 2), function(x) tcrossprod(rbind(x, x[1:2, ], 0)))
  expected <- oracle_sampler(kernels[[1]], kernels[[2]], 0.2)
  actual <- tvd(kernels[[1]], kernels[[2]], 0.2, "exact")$estimate
  expect_near(actual, expected$estimate[["tvd"]], 4 * expected$se[["tvd"]])
})

test_that("invalid numbers are refused by kernel and cause", {
  good <- diag(4)
  for (value in c(NA, NaN, Inf, -Inf)) {
    expect_refused(tvd(good, replace(good, c(7, 10), value)), "missing", paste(
      "\"y\" has", if (is.na(value)) "a missing value" else value, "in row 3, column 2"
    ))
  }
  expect_refused(tvd(good, 0 * good), "zero", "\"y\" is all zero")
  expect_refused(tvd(diag(c(4, 3, 2, -0.01)), good, noise = 0.9), "indefinite", "\"x\".*-0.01")
  expect_refused(tvd(-good, good), "indefinite", "eigenvalue\\s-1")
  expect_refused(tvd(good, matrix(1, 4, 4), center = TRUE), "zero", "centring")
})

test_that("a mix of centred and uncentred kernels needs a decision", {
  set.seed(5)
  kernels <- random_kernels(9, 2)
  kernels$layer2 <- double_centre(kernels$layer2)
  expect_refused(compare_kernels(kernels), "center", "\"layer2\" is centred but \"layer1\" is not")
  choices <- lapply(c(TRUE, FALSE), function(center) compare_kernels(kernels, center = center))
  expect_lt(choices[[1]]$estimate[1], choices[[2]]$estimate[1])
  expect_silent(cka(kernels$layer1, kernels$layer2))
  expect_silent(compare_kernels(lapply(kernels, double_centre)))
})

test_that("dropping stimuli does not hide that a kernel was centred", {
  for (layer in example_kernels()[c("resnet18/layer1.0", "resnet18/layer3.0", "resnet18/fc")]) {
    centred <- double_centre(layer)
    for (dropped in list(1, 1:10)) {
      pair <- kernels_on(list(x = layer, y = centred), -dropped)
      expect_refused(compare_kernels(pair), "center", "\"y\" is part of a centred set")
      expect_near(tvd(pair$x, pair$y, method = "exact", center = TRUE)$estimate, 0, 1e-6)
    }
  }
})

test_that("features that merely have no mean go with those that have one", {
  set.seed(6)
  for (width in rep(c(1, 3, 20, 200), 10)) {
    x <- random_features(30, width)
    expect_silent(compare_features(list(x, pmax(x, 0) + 1), "hellinger"))
  }
})

test_that("kernels that are all centred stay centred on subsets", {
  set.seed(7)
  kernels <- related_kernels(20)
  run <- function(x, ...) withr::with_seed(1, stability(x, NULL, 8, 5, "hellinger", ...))$mean
  expect_equal(run(lapply(kernels, double_centre)), run(kernels, center = TRUE))
})
