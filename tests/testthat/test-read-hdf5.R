skip_if_not_installed("hdf5r")
path <- read_fixture("plain.h5")

test_that("h5py's arrays keep their indices and values", {
  arrays <- read_features(path, variable = c("block", "row", "types"))
  expect_identical(arrays$block, saved$block)
  expect_identical(arrays$row, saved$features[1, , drop = FALSE])
  types <- c(saved$types, list(f2 = saved$features, f8_big = saved$features))
  expect_identical(unname(arrays[paste0("types/", names(types))]), unname(types))
})

test_that("groups are read in natural order, and stacks along their first dimension", {
  layers <- read_kernels(path, variable = "net")
  expect_multiples(layers, saved$kernel, paste0("net/layer", c(2, 10)))
  expect_multiples(read_kernels(path, variable = "stack"), saved$kernel, paste0("stack/", 1:5))
})

test_that("rsatoolbox's RDMs are named by their descriptors", {
  kernels <- expect_silent(read_rdms(read_fixture("rsatoolbox.h5")))
  expect_multiples(kernels, saved$centred, c("s1", "s2"))
  expect_identical(rownames(kernels$s1), letters[1:5])
  expect_identical(read_rdms(read_fixture("rsatoolbox.h5"), where = list(session = 2)), kernels[2])
})

test_that("unknown types and damaged files are errors", {
  expect_file_error(read_kernels(path), "\"complex\" holds complex numbers")
  records <- withr::local_tempfile(fileext = ".h5")
  file <- hdf5r::H5File$new(records, mode = "w")
  file[["table"]] <- data.frame(a = 1:2, b = 3:4)
  file$close_all()
  expect_file_error(read_kernels(records), "\"table\" has the unsupported HDF5 type")
  expect_file_error(read_kernels(local_file(head(file_bytes(path), -9), ".h5")), "truncated")
  expect_file_error(read_kernels(local_file("text", ".h5")), "damaged.*HDF5 says")
})

test_that("the file is closed afterwards", {
  copy <- local_file(file_bytes(read_fixture("v73.mat")), ".mat")
  read_rdms(copy, variable = "layers")
  file <- hdf5r::H5File$new(copy, mode = "r+")
  withr::defer(file$close_all())
  expect_true(file$is_valid)
})
