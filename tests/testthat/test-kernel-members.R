# The members of a comparison, with the kernels that the core forms for them.
with_kernels <- function(features, threads = 2) {
  settings <- comparison_settings(center = FALSE, threads = threads)
  entries <- find_metrics("dcor_distance")
  validate_members(align_members(lapply(features, as_representation)), entries, settings)$kernels
}

test_that("kernels match R's products for every container, shape and number of threads", {
  skip_if_not_installed("Matrix")
  set.seed(1)
  for (shape in list(c(1, 1), c(9, 4), c(30, 5000), c(780, 30))) {
    x <- matrix(sample(1:19, prod(shape), replace = TRUE), shape[1])
    containers <- list(x, x * 1, array(x, c(shape, 1)), as.data.frame(x), Matrix::Matrix(x * 1))
    for (features in containers) expect_true(all(linear_kernel(features) == tcrossprod(x)))
    for (member in with_kernels(containers)) expect_true(all(member$kernel == tcrossprod(x)))
  }
})

test_that("a large mean costs the centred kernel no digits, and a constant leaves exactly zero", {
  set.seed(2)
  x <- matrix(sample(-9:9, 70, replace = TRUE), 7)
  members <- with_kernels(list(x + 1e9, matrix(0.1, 7, 3)))
  expect_equal(double_centre(members[[1]]$centred), double_centre(tcrossprod(x)), tolerance = 1e-14)
  expect_identical(members[[2]]$centred, matrix(0, 7, 7))
})

test_that("features whose squares leave the range of a double are rescaled", {
  set.seed(3)
  x <- matrix(rnorm(70), 7)
  for (member in with_kernels(lapply(c(1e-300, 1e-160, 1e160, 1e300), `*`, x))) {
    expect_equal(member$kernel / member$kernel[1], tcrossprod(x) / sum(x[1, ]^2))
  }
  expect_refused(linear_kernel(1e160 * x), "range", "overflows")
  expect_refused(linear_kernel(1e-170 * x), "range", "underflows")
})

test_that("a value that is not finite is named, also where features are read in place", {
  for (bad in list(NA_integer_, NaN, Inf)) {
    x <- replace(matrix(1:12, 3), 11, bad)
    expect_refused(linear_kernel(x), "missing", "row 2, column 4")
    expect_refused(with_kernels(list(layer = x)), "missing", "layer.*row 2, column 4")
  }
})

test_that("kernels formed many at a time are those formed alone, on any number of threads", {
  set.seed(9)
  features <- lapply(c(1, 3, 40, 700, 1500, 9, 20, 600), \(width) matrix(rnorm(30 * width, 5), 30))
  features[[2]] <- features[[2]] * 1e200
  features[[9]] <- as_representation(features[[3]], standardize = TRUE)
  together <- with_kernels(features, 2)
  for (k in 1:9) expect_identical(with_kernels(features[k], 3), together[k])
})

test_that("ties and constant features give the same values from kernels as from features", {
  set.seed(4)
  other <- random_features(20, 5)
  line <- rnorm(20)
  groups <- diag(4)[rep(1:4, 5), ] + 3
  metrics <- names(built_in_metrics())
  for (x in list(cbind(line), outer(line, rnorm(200)), groups, matrix(0.3, 20, 3))) {
    run <- function(members) ignore_undefined(compare_kernels(members, NULL, metrics, 0.5, "exact"))
    from_features <- run(lapply(list(x, other), as_representation))
    expect_equal(from_features$estimate, run(lapply(list(x, other), tcrossprod))$estimate)
  }
})
