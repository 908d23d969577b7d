test_that("the example kernels are named by network and layer, in order", {
  kernels <- example_kernels()
  networks <- rle(sub("/.*", "", names(kernels)))
  expect_identical(networks$values, c("pixels", "resnet18", "resnet50", "vit_b_16"))
  expect_identical(networks$lengths, c(1L, 14L, 11L, 12L))
  expect_identical(names(kernels)[c(2, 6, 15)], paste0("resnet18/", c("conv1", "layer1.0", "fc")))
  expect_identical(names(kernels)[27:38], paste0("vit_b_16/block", 1:12))
})

test_that("each example kernel is a plain positive definite matrix of the same photographs", {
  kernels <- example_kernels()
  ids <- rownames(kernels$pixels)
  expect_length(unique(ids), 200)
  expect_match(ids, "^[1-9][0-9]*$")
  for (kernel in kernels) {
    expect_identical(attributes(kernel), list(dim = c(200L, 200L), dimnames = list(ids, ids)))
    expect_identical(kernel, t(kernel))
    expect_gt(min(eigen(kernel, symmetric = TRUE, only.values = TRUE)$values), 0)
  }
})

test_that("the example kernels of batch normalisation were taken before the in-place ReLU", {
  kernels <- example_kernels()
  expect_true(all(diag(kernels[["resnet18/bn1"]]) > diag(kernels[["resnet18/relu"]])))
})
