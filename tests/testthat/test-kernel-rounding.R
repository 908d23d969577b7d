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
  expect_silent(cka(1000 + categories, 1000 + diag(1:12)))
  expect_silent(cka(tcrossprod(1000 + outer(1:12, 1:3) %% 7), diag(1:12)))
})

test_that("centred predictions stop there, and name the mean", {
  set.seed(2)
  kernels <- lapply(random_layers(30, 2, 4), function(x) signif(tcrossprod(x + 3000), 6))
  expect_refused(compare_kernels(kernels, NULL, "tvd", center = TRUE), "singular", "large mean")
})

test_that("functions that would hide the rounding or build on it warn too", {
  set.seed(3)
  kernel <- signif(tcrossprod(random_features(30, 10) + 1000), 6)
  expect_warning(average_kernels(list(kernel, kernel)), "rounding makes up")
  expect_warning(nearest_kernel(kernel), "rounding makes up")
  expect_warning(describe_kernels(kernel), "rounding makes up")
  expect_warning(compare_evidence(kernel, random_features(30, 2)), "rounding makes up")
})

test_that("so does a kernel that rounding has left with few different entries", {
  set.seed(4)
  for (case in 1:20) {
    kernel <- signif(tcrossprod(random_features(8, 200) + 1e5), 6)
    expect_warning(cka(kernel, diag(1:8)), "rounding makes up|undefined")
  }
})
