# Programs written for a release keep running, and find the same classes, parts and columns. A value
# or a default may be corrected, so those are held to independent references in the other tests.

# `before` may lack parts that were added since.
expect_same_shape <- function(now, before, label) {
  if (!is.list(before) || is.null(names(before))) {
    return(testthat::expect_identical(mode(now), mode(before), label = label))
  }
  testthat::expect_identical(class(now)[1], class(before)[1], label = label)
  for (part in names(before)) expect_same_shape(now[[part]], before[[part]], paste(label, part))
}

test_that("released arguments keep their names and places, and optional ones stay optional", {
  is_optional <- function(fun) {
    arguments <- as.list(formals(fun))
    !vapply(arguments[names(arguments) != "..."], rlang::is_missing, NA)
  }
  released <- c(released_functions(1), released_functions(2), released_functions(3))
  names(released)[names(released) == "representation"] <- "as_representation"
  expect_length(released, 33 + 43 + 48)
  for (k in seq_along(released)) {
    before <- is_optional(released[[k]])
    now <- is_optional(getExportedValue("repcompare", names(released)[k]))[seq_along(before)]
    expect_identical(now | before, now, label = names(released)[k])
    expect_named(now, names(before), label = names(released)[k])
  }
})

test_that("the calls that made the stored results give results of the same shape", {
  expect_same_shape(release_results(), stored_results(1), "1.0")
  results <- Filter(function(x) !inherits(x, "repcompare_representation"), stored_results(2))
  expect_same_shape(release_2_results(), results, "2.0")
  expect_same_shape(release_3_results(), stored_results(3), "3.0")
})

test_that("the paper's distances, and their intervals, can be set beside the stored ones", {
  kernels <- lapply(release_features(), tcrossprod)
  metrics <- c("tvd", "cka_distance")
  stored <- stored_results(1)
  distances <- compare_kernels(kernels, metrics = metrics, method = "exact")
  expect_near(distances$estimate, stored$distances$estimate, 1e-7)
  expect_near(jackknife(kernels, NULL, metrics)$upper, stored$jackknife$upper, 1e-6)
})
