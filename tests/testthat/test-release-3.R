# What users stored with release 3.0 must open, print and plot. The fixtures are frozen.
stored <- stored_results(3)

test_that("stored results print and plot", {
  expect_length(stored, 10)
  for (result in stored) expect_output(print(result), "net/")
  for (result in stored[!names(stored) %in% c("matches", "readouts")]) {
    expect_gt(nrow(ggplot2::layer_data(plot(result))), 0)
  }
})

test_that("a stored readout still predicts, and a stored alignment binds with a new one", {
  now <- release_3_results()
  expect_equal(predict(stored$readout, 1:3, "other"), predict(now$readout, 1:3, "other"),
    tolerance = 1e-4
  )
  expect_identical(unique(rbind(stored$aligned, now$aligned)$metric), "alignment_distance")
})

test_that("a stored stability run keeps the errors of its means", {
  errors <- plotted_distances(stored$stability)$se
  expect_equal(errors, unname(attr(stored$stability, "mean_errors")))
})

test_that("stored evidence keeps its discount", {
  expect_output(print(stored$discounted), "discounted.*voxels as one")
  expect_equal(plot(stored$discounted)$data$value[1:3], stored$discounted$pooled$discounted)
})
