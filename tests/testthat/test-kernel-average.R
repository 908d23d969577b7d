test_that("scans count equally whatever their units, and are aligned by name", {
  set.seed(1)
  scans <- lapply(model_kernels(), name_kernel)
  expected <- with(scans, (a / mean(diag(a)) + b / mean(diag(b))) / 2)
  expect_equal(average_kernels(list(1e-150 * scans$a, 1e150 * scans$b[8:1, 8:1])), expected)
  expect_equal(average_kernels(list(unname(scans$a), scans$b)), expected)
  expect_equal(
    average_kernels(scans[c("a", "c", "b")], by = c("z", "y", "z")),
    list(z = expected, y = scans$c / mean(diag(scans$c)))
  )
})

test_that("cross-validated kernels are not scaled by their noisy diagonals", {
  scans <- list(good = diag(c(3, 1)), noisy = diag(c(-2, 1)))
  expect_equal(average_kernels(scans), diag(c(0.5, 1)))
  expect_equal(average_kernels(list(diag(3), diag(c(-1, -1, 2.02)))), diag(c(0, 0, 1.51)))
  expect_refused(average_kernels(scans, rescale = TRUE), "zero", "noisy.*rescale")
  ratings <- rdm_to_kernel(c(1, 1, 9), "squared_euclidean")
  expect_equal(average_kernels(list(ratings, 7 * ratings)), ratings / mean(diag(ratings)))
})

test_that("centred and uncentred kernels are mixed only on request", {
  kernel <- model_kernels()$a + 3
  centred <- double_centre(kernel)
  expect_error(average_kernels(list(kernel, centred)), class = "repcompare_error_center")
  expect_equal(average_kernels(list(kernel, centred), center = TRUE), centred / mean(diag(centred)))
  expect_equal(average_kernels(list(kernel, centred), center = TRUE, rescale = FALSE), centred)
})

test_that("`by` needs a label per kernel", {
  expect_error(average_kernels(model_kernels(), by = 1:2), "each of the 3 kernels")
  expect_error(average_kernels(model_kernels(), by = c(1, NA, 1)), "each of the 3 kernels")
})

test_that("numbers as labels are written out", {
  expect_named(average_kernels(list(diag(2), diag(2)), by = c(100000, 2)), c("100000", "2"))
})
