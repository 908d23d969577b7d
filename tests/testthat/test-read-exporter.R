# The fixture is frozen: every release must open what the exporter of release 1.0 wrote.
test_that("a file from the first release's exporter opens whole", {
  inputs <- rbind(c(1, 2), c(3, -1), c(-2, 0.25))
  rownames(inputs) <- c("cat", "caf\u00e9 au lait", "007")
  linear <- inputs %*% cbind(c(1, -1), c(0.5, 2))
  features <- list(pixels = inputs, "net/linear" = linear, "net/after.relu" = pmax(linear, 0))

  kernels <- expect_silent(read_kernels(release_fixture("exporter.npz")))
  expect_identical(kernels, lapply(features, tcrossprod))
})

# Frozen too. With `features=True`, the exporter kept the narrow layer's features.
test_that("a file of format 2, with features and a kernel, opens whole", {
  inputs <- rbind(c(1, 2), c(3, -1), c(-2, 0.25))
  rownames(inputs) <- c("cat", "caf\u00e9 au lait", "007")
  narrow <- inputs %*% cbind(c(3, 1), c(2, -2))
  wide <- narrow %*% cbind(c(0, 0), c(1, -2), c(0, -3), c(-2, 0))
  file <- release_fixture("exporter.npz", release = 2)

  kernels <- expect_silent(read_kernels(file))
  expect_equal(kernels, lapply(list("net/narrow" = narrow, "net/wide" = wide), tcrossprod))
  expect_identical(read_features(file, variable = "net/narrow"), list("net/narrow" = narrow))
})

# Frozen too. Two of its layers saw the inputs as they are, and one saw them doubled.
test_that("a file of format 3 keeps each layer's preprocessing", {
  file <- release_fixture("exporter.npz", release = 3)
  kernels <- expect_silent(read_kernels(file))
  expected <- tcrossprod(rbind(c(1, 2), c(3, -1), c(-2, 0.25)))
  expect_equal(unname(kernels), list(expected, expected, 4 * expected), ignore_attr = TRUE)
  expect_identical(attr(kernels[["doubled/kernel"]], "preprocessing")[["transform"]], "doubled")
})

test_that("a comparison says when its two sides were preprocessed differently", {
  file <- release_fixture("exporter.npz", release = 3)
  kernels <- read_kernels(file)
  compare <- function(...) compare_kernels(..., metrics = "cka_distance")
  differ <- "repcompare_message_preprocessing"
  expect_message(compare(kernels), "sd 1.698, against 2, mean 1.083", class = differ)
  features <- read_features(file, variable = "plain/features")[[1]]
  expect_message(compare(as_representation(features), kernels[3]), class = differ)

  expect_silent(compare(kernels[1:2])) # Only the words for their transform differ.
  expect_silent(compare(kernels, pairs = cbind(1, 2)))
  expect_silent(compare(kernels[3], list(unrecorded = kernels[[1]][, ])))
})
