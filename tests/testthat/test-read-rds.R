test_that("lists, data frames, arrays and dists are read", {
  stack <- array(c(3 * saved$kernel, 4 * saved$kernel), c(5, 5, 2), list(NULL, NULL, c("x", "y")))
  path <- local_rds(list(a = saved$kernel, as.data.frame(2 * saved$kernel), b = stack))
  expect_multiples(read_kernels(path), saved$kernel, c("a", "2", "b/x", "b/y"))
  kernels <- read_kernels(local_rds(list(d = dist(saved$features))), distance = "euclidean")
  expect_multiples(kernels, saved$centred, "d")
})

test_that("Matrix objects are matrices", {
  skip_if_not_installed("Matrix")
  path <- local_rds(list(k = Matrix::Matrix(saved$kernel, sparse = TRUE)))
  expect_multiples(read_kernels(path), saved$kernel, "k")
})

test_that("an object from a package that is not here is left alone", {
  space <- asS4(structure(list(1), class = structure("Space", package = "absent")))
  expect_message(kernels <- read_kernels(local_rds(list(k = saved$kernel, space))), "S4.*Space")
  expect_identical(kernels, list(k = saved$kernel))
})

test_that("other contents and damaged files are errors", {
  expect_file_error(read_features(local_rds(data.frame(a = "x", b = 1))), "not numeric")
  expect_file_error(read_kernels(local_rds(list())), "no numeric arrays")
  expect_file_error(read_kernels(local_file("text", ".rds")), "saveRDS")
  expect_damage_noticed(local_rds(sin(diag(5) + 1:25)), read_features)
})
