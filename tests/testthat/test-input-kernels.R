distance_of <- function(kernels, ...) {
  compare_kernels(kernels, metrics = "tvd", method = "exact", ...)$estimate
}

test_that("kernels may come in any ordinary container", {
  set.seed(1)
  kernels <- lapply(random_layers(6), function(features) tcrossprod(round(3 * features)))
  expected <- distance_of(kernels)
  stacked <- simplify2array(kernels)
  expect_identical(distance_of(stacked), expected)
  expect_identical(unique(compare_kernels(stacked)$from), c("layer1", "layer2"))
  expect_identical(distance_of(lapply(kernels, `storage.mode<-`, "integer")), expected)
  expect_identical(distance_of(lapply(kernels, as.data.frame)), expected)
  expect_identical(distance_of(lapply(kernels, as.table)), expected)
  expect_identical(unique(compare_kernels(unname(kernels))$to), c("kernels2", "kernels3"))
  skip_if_not_installed("Matrix")
  expect_identical(distance_of(lapply(kernels, Matrix::Matrix, sparse = TRUE)), expected)
})

test_that("what is not a kernel is refused with a pointer to what it needs", {
  set.seed(2)
  features <- random_features(5, 5)
  good <- diag(5)
  expect_refused(tvd(good, features[, 1:3]), "shape", "\"y\" is 5 x 3.*linear_kernel")
  expect_refused(tvd(features, good), "asymmetric", "\"x\".*linear_kernel")
  expect_refused(tvd(dist(features), good), "distances", "rdm_to_kernel")
  expect_refused(tvd(as.matrix(dist(features)), good), "distances", "rdm_to_kernel")
  expect_refused(tvd(1:5, good), "type", "numeric matrix")
  expect_refused(tvd(NULL, good), "type", "NULL")
  expect_refused(tvd(matrix("1", 5, 5), good), "type", "character")
  expect_refused(tvd(good + 0i, good), "type", "complex")
  expect_refused(tvd(data.frame(id = letters[1:5], good), good), "type", "column \"id\"")
  expect_refused(compare_kernels(array(1, c(2, 5, 5))), "shape", "aperm")
  expect_refused(compare_kernels(list()), "argument", "named list")
  expect_refused(compare_kernels(list(a = good, a = good)), "names", "\"a\" is repeated")
})

test_that("too many stimuli are refused at once, with the memory they would take", {
  withr::local_options(repcompare.max_stimuli = 100)
  expect_refused(tvd(diag(500), diag(500)), "size", "500 stimuli takes 0.002 GB")
  expect_refused(linear_kernel(1:500), "size", "repcompare.max_stimuli")
  withr::local_options(repcompare.max_stimuli = NULL)
  expect_refused(linear_kernel(1:30000), "size", "7.2 GB")
})

test_that("names with special characters stay text", {
  kernels <- list(diag(2), matrix(NA_real_, 2, 2))
  names(kernels) <- c("fine", "{stop('no')} 100%")
  expect_refused(compare_kernels(kernels), "missing", "\\{stop\\('no'\\)\\} 100%")
})

test_that("a vector may be a condensed RDM, and is told so", {
  expect_refused(tvd(diag(4), c(dist(1:4))), "type", "rdm_to_kernel")
})
