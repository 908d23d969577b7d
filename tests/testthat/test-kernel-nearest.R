test_that("negative eigenvalues are removed and reported", {
  set.seed(1)
  axes <- qr.Q(qr(matrix(rnorm(16), 4)))
  with_values <- function(values) name_kernel(axes %*% (values * t(axes)))
  for (scale in c(1e-150, 1, 1e150)) {
    expect_message(
      kernel <- nearest_kernel(scale * with_values(c(5, 3, -0.5, -1.5))), "2 negative.*20%",
      class = "repcompare_message_projected"
    )
    expect_equal(kernel / scale, structure(with_values(c(5, 3, 0, 0)), removed = 0.2))
  }
})

test_that("a valid kernel passes in silence", {
  kernel <- model_kernels()$a
  expect_equal(expect_silent(nearest_kernel(kernel)), structure(kernel, removed = 0))
})

test_that("a crossnobis kernel stays centred and can then be compared", {
  indefinite <- rdm_to_kernel(c(1.2, 0.9, 2.1, -0.2, 0.8, 1.1), "crossnobis")
  expect_error(tvd(indefinite, diag(4), center = TRUE), "nearest_kernel")
  kernel <- suppressMessages(nearest_kernel(indefinite))
  expect_equal(rowSums(kernel), numeric(4))
  expect_gt(tvd(kernel, diag(4) - 1 / 4, method = "exact")$estimate, 0)
})

test_that("what projecting cannot mend is refused", {
  set.seed(2)
  correlation_rdm <- 1 - cor(matrix(rnorm(200), 20))
  expect_error(nearest_kernel(rdm_to_kernel(correlation_rdm, "euclidean")), "squared again")
  expect_error(nearest_kernel(correlation_rdm), class = "repcompare_error_distances")
  expect_error(nearest_kernel(-diag(3)), class = "repcompare_error_zero")
  expect_error(nearest_kernel(matrix(1:4, 2)), class = "repcompare_error_asymmetric")
})
