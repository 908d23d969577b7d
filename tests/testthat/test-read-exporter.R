# The fixture is frozen: every release must open what the exporter of release 1.0 wrote.
test_that("a file from the first release's exporter opens whole", {
  inputs <- rbind(c(1, 2), c(3, -1), c(-2, 0.25))
  rownames(inputs) <- c("cat", "caf\u00e9 au lait", "007")
  linear <- inputs %*% cbind(c(1, -1), c(0.5, 2))
  features <- list(pixels = inputs, "net/linear" = linear, "net/after.relu" = pmax(linear, 0))

  kernels <- expect_silent(read_kernels(release_fixture("exporter.npz")))
  expect_identical(kernels, lapply(features, tcrossprod))
})

test_that("the exporter is installed where the manual says", {
  expect_true(file.exists(system.file("python", "export_kernels.py", package = "repcompare")))
})
