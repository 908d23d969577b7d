test_that("centred metrics stop where a large mean has left mostly rounding", {
  set.seed(1)
  for (width in c(4, 200)) {
    features <- random_layers(30, 2, width)
    kernels <- lapply(features, function(x) tcrossprod(x + 1500 / width^0.25))
    roundings <- list(\(x) signif(x, 6), \(x) round(x, -2), \(x) signif(x, 6) / 7)
    for (rounded in roundings) {
      for (metric in c("cka_distance", "rsa_distance", "debiased_cka_distance")) {
        run <- function() compare_kernels(lapply(kernels, rounded), NULL, metric)
        expect_refused(run(), "rounding", "mean of \"layer")
      }
    }
    expect_silent(compare_kernels(kernels, NULL, "cka_distance"))
    expect_silent(compare_features(lapply(features, `+`, 1e7), "cka_distance"))
  }
})

test_that("exact kernels with few digits pass", {
  categories <- outer(1:12 %% 3, 1:12 %% 3, "==")
  expect_silent(cka(1000 + categories, diag(1:12)))
  expect_silent(rsa(100 * diag(12) + categories, diag(1:12) + categories))
  expect_silent(cka(tcrossprod(1000 + outer(1:12, 1:3) %% 7), diag(1:12)))
})

test_that("centred predictions stop there, and name the mean", {
  set.seed(2)
  kernels <- lapply(random_layers(30, 2, 4), function(x) signif(tcrossprod(x + 3000), 6))
  expect_refused(compare_kernels(kernels, NULL, "tvd", center = TRUE), "singular", "large mean")
})

test_that("functions that would hide the rounding or build on it stop too", {
  set.seed(3)
  kernel <- signif(tcrossprod(random_features(30, 10) + 1000), 6)
  expect_refused(average_kernels(list(kernel, kernel)), "rounding", "makes up")
  expect_refused(nearest_kernel(kernel), "rounding", "makes up")
  expect_refused(describe_kernels(kernel), "rounding", "makes up")
  expect_refused(compare_evidence(kernel, random_features(30, 2)), "rounding", "makes up")
})

test_that("so does a kernel that rounding has left with few different entries", {
  set.seed(4)
  for (case in 1:20) {
    kernel <- signif(tcrossprod(random_features(8, 200) + 1e5), 6)
    expect_match(conditionMessage(rlang::catch_cnd(cka(kernel, diag(1:8)))), "makes up|undefined")
  }
})

test_that("however few digits a kernel has, its correlations are right or it is refused", {
  set.seed(5)
  for (mean in c(1, 2, 5, 20)) {
    x <- random_features(30, 400) + mean
    kernels <- lapply(list(x, x + 0.7 * random_features(30, 400)), tcrossprod)
    for (measure in list(rsa, cka, alignment)) {
      error <- vapply(2:8, function(digits) {
        rounded <- lapply(kernels, function(kernel) signif(kernel, digits) / 3)
        found <- tryCatch(suppressWarnings(do.call(measure, rounded)),
          repcompare_error_rounding = function(error) NA
        )
        abs(found - do.call(measure, kernels))
      }, 1)
      expect_lt(max(error, na.rm = TRUE), 0.03)
      expect_false(anyNA(error[6:7]))
    }
  }
})
