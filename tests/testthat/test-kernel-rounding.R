test_that("centred metrics warn when a large mean has left mostly rounding", {
  set.seed(1)
  for (width in c(4, 200)) {
    features <- random_layers(30, 2, width)
    kernels <- lapply(features, function(x) tcrossprod(x + 500 / width^0.25))
    roundings <- list(\(x) signif(x, 6), \(x) round(x, -1), \(x) signif(x, 6) / 7)
    for (rounded in roundings[seq_len(if (width == 4) 3 else 2)]) {
      for (metric in c("cka_distance", "rsa_distance", "debiased_cka_distance")) {
        expect_warning(compare_kernels(lapply(kernels, rounded), NULL, metric), "mean of \"layer")
      }
    }
    expect_silent(compare_kernels(kernels, NULL, "cka_distance"))
    expect_silent(compare_features(lapply(features, `+`, 1e7), "cka_distance"))
  }
})

test_that("exact kernels with few digits pass", {
  categories <- outer(1:12 %% 3, 1:12 %% 3, "==")
  expect_silent(cka(1e6 + categories, 1000 + diag(1:12)))
})

test_that("centred predictions stop there, and name the mean", {
  set.seed(2)
  kernels <- lapply(random_layers(30, 2, 4), function(x) signif(tcrossprod(x + 3000), 6))
  expect_refused(compare_kernels(kernels, NULL, "tvd", center = TRUE), "singular", "large mean")
})
