condensed <- c(dist(saved$features)^2)

test_that("a NumPy stack runs along its first dimensions, unless only the last fit", {
  expect_multiples(read_kernels(read_fixture("stack.npy")), saved$kernel, paste0("stack/", 1:5))
  grid <- read_array(matrix(1:4, 2) %o% saved$kernel, read_kernels)
  expect_multiples(grid, saved$kernel, c("1/1", "2/1", "1/2", "2/2"))
  expect_multiples(read_array(saved$kernel %o% 1:2, read_kernels), saved$kernel, c("1", "2"))
})

test_that("condensed RDMs are found in rows, in columns and in the toolbox's 1 x pairs x RDMs", {
  rows <- read_rdms(read_fixture("condensed.npy"))
  expect_multiples(rows, saved$centred, paste0("condensed/", 1:2))
  expect_multiples(read_array(condensed %o% 1:2), saved$centred, c("1", "2"))
  expect_multiples(read_array(1:3 %o% condensed), saved$centred, c("1", "2", "3"))
  expect_multiples(read_array(1 %o% condensed %o% 1:3), saved$centred, c("1", "2", "3"))
  expect_file_error(read_array(condensed %o% 1:3), "either way")
  expect_file_error(read_array(array(1, 7)), "neither square nor")
})

test_that("an array that can be read two ways is refused until `stack` says which", {
  by_time <- local_npy(condensed %o% 1:15)
  expect_file_error(read_rdms(by_time), "10 x 15.*either way.*stack")
  expect_equal(unname(read_rdms(by_time, stack = 2)), lapply(1:15, `*`, saved$centred))
  square <- local_npy(1:10 %o% condensed)
  expect_refused(read_rdms(square), "asymmetric", "not symmetric")
  expect_equal(unname(read_rdms(square, stack = 1)), lapply(1:10, `*`, saved$centred))
  expect_file_error(read_kernels(local_npy(diag(2) %o% saved$kernel)), "either way")
  named <- local_npz(rdm = condensed %o% 1:15, stimuli = letters[1:5])
  expect_equal(read_rdms(named)[[2]], name_kernel(2 * saved$centred, letters[1:5]))
})

test_that("a cube is cut where its slices are symmetric", {
  expect_multiples(read_array(saved$kernel %o% 1:5, read_kernels), saved$kernel, paste(1:5))
})

test_that("features and RDMs are not taken for kernels", {
  expect_file_error(read_kernels(read_fixture("features.npy")), "5 x 3, not square.*read_features")
  expect_file_error(read_kernels(read_fixture("mixed.npz"), variable = "rdm"), "zero.*distance")
})

test_that("with a distance, the RDMs are picked from among other arrays", {
  expect_message(kernels <- read_rdms(read_fixture("mixed.npz")), "kernel.*not look like an RDM")
  expect_multiples(kernels, saved$centred, "rdm")
})

test_that("an RDM with a row too many or too few is no stack of small ones", {
  withr::local_seed(1)
  rdm <- unname(as.matrix(dist(matrix(rnorm(100), 10))))
  for (odd in list(rbind(rdm, 1), rbind(1, rdm), cbind(rdm, 1), rdm[-7, ])) {
    expect_file_error(read_array(odd), "too many or too few.*stack")
  }
})
