test_that("the plot holds the pooled results and the used voxels' posteriors", {
  set.seed(1)
  kernels <- model_kernels()
  responses <- cbind(simulate_trials(kernels$a, 1:8, 30, 0.5), 0)
  evidence <- suppressWarnings(compare_evidence(kernels, responses))
  picture <- plot(evidence)
  voxels <- evidence$posterior[, 1:30]
  expected <- c(evidence$pooled$log_evidence, evidence$pooled$posterior, rowMeans(voxels))
  expect_equal(picture$data$value, unname(expected))
  expect_equal(picture$data$upper[7], unname(quantile(voxels["a", ], 0.95)))
  expect_equal(ggplot2::layer_data(picture, 2)$x, picture$data$value)
  withr::local_pdf(NULL)
  expect_silent(print(picture))
})
