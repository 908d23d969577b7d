skip_if_not_installed("hdf5r")
path <- read_fixture("plain.h5")

local_hdf5 <- function(fill, env = parent.frame()) {
  path <- withr::local_tempfile(fileext = ".h5", .local_envir = env)
  file <- hdf5r::H5File$new(path, mode = "w")
  fill(file)
  file$close_all()
  path
}

test_that("h5py's arrays keep their indices and values", {
  arrays <- suppressMessages(read_features(path, variable = c("block", "row", "types")))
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
  expect_file_error(read_kernels(path, variable = "complex"), "\"complex\" holds complex numbers")
  records <- local_hdf5(function(file) file[["table"]] <- data.frame(a = 1:2, b = 3:4))
  expect_file_error(read_kernels(records), "\"table\" holds .*records")
  expect_file_error(read_kernels(local_file(head(file_bytes(path), -9), ".h5")), "truncated")
  expect_file_error(read_kernels(local_file("text", ".h5")), "damaged.*HDF5 says")
})

test_that("rsatoolbox's distance is used, and one that contradicts it is refused", {
  path <- local_hdf5(function(file) {
    file[["dissimilarities"]] <- cbind(c(dist(saved$features)^2))
    file$create_group("rdm_descriptors")
    patterns <- file$create_group("pattern_descriptors")
    patterns[["animate"]] <- c(1L, 1L, 0L, 0L, 1L)
    patterns[["conds"]] <- c(50L, 3L, 2L, 1L, 4L)
    patterns[["index"]] <- 0:4
    file$create_attr("dissimilarity_measure", "squared euclidean")
  })
  expect_equal(read_kernels(path)[[1]], name_kernel(saved$centred, c(50, 3, 2, 1, 4)))
  expect_identical(read_kernels(path, distance = "crossnobis"), read_kernels(path))
  expect_refused(read_kernels(path, distance = "euclidean"), "distances", "squared euclidean")
})

test_that("a data set's descriptors and attributes name its stimuli", {
  path <- local_hdf5(function(file) {
    file[["measurements"]] <- t(saved$features)
    file$create_group("channel_descriptors")$create_dataset("name", LETTERS[1:5])
    trials <- file$create_group("obs_descriptors")
    trials[["onset"]] <- 1:5 / 2
    trials[["shown"]] <- letters[5:1]
  })
  expected <- list(measurements = structure(saved$features, dimnames = list(letters[5:1], NULL)))
  expect_message(features <- read_features(path), "onset")
  expect_identical(features, expected)
  expect_identical(read_features(path, variable = "measurements"), expected)
  path <- local_hdf5(function(file) {
    file$create_dataset("k", saved$kernel)$create_attr("labels", letters[5:1])
  })
  expect_identical(rownames(read_kernels(path)$k), letters[5:1])
})

test_that("circles are skipped, and numbers that cannot be read are an error", {
  path <- local_hdf5(function(file) {
    file[["K\u00e4se"]] <- saved$kernel
    file$link_create_soft("/gone", "latest")
    file$create_group("loop")$link_create_soft("/loop", "back")
    file$create_dataset("vast", dtype = hdf5r::h5types$double, dims = c(1e5, 1e5))
  })
  expect_file_error(read_kernels(path), "vast.*80 GB.*variable")
  chosen <- c("K\u00e4se", "loop")
  expect_message(kernels <- read_kernels(path, variable = chosen), "another link")
  expect_file_error(read_kernels(path, variable = "latest"), "not there")
  expect_identical(kernels, rlang::set_names(list(saved$kernel), "K\u00e4se"))
  expect_file_error(read_kernels(read_fixture("lzf.h5")), "needs a filter.*gzip")
})

test_that("the file is closed afterwards", {
  copy <- local_file(file_bytes(read_fixture("v73.mat")), ".mat")
  read_rdms(copy, variable = "layers")
  file <- hdf5r::H5File$new(copy, mode = "r+")
  withr::defer(file$close_all())
  expect_true(file$is_valid)
})

test_that("a searchlight from rsatoolbox keeps its sites, and its word for distances is doubted", {
  path <- read_fixture("searchlight.h5")
  expect_refused(read_kernels(path), "distances", "squared_euclidean.*set `distance`")
  kernels <- read_rdms(path)
  expect_multiples(kernels, saved$centred, c("100000", "7"))
  expect_identical(attr(kernels, "sites"), "voxel_index")
  expect_refused(read_kernels(path, distance = "correlation"), "distances", "euclidean")
})

test_that("a NetCDF assembly is unpacked, turned to its presentations and named by them", {
  expected <- structure(saved$features, dimnames = list(saved$stimuli, NULL))
  expected[1, 1] <- NA
  features <- expect_silent(read_features(read_fixture("assembly.nc")))
  expect_length(features, 1)
  expect_equal(features[[1]][, , 1], expected)
})

test_that("a MATLAB file is known by its contents", {
  copy <- local_file(file_bytes(read_fixture("v73.mat")), ".h5")
  expect_identical(read_features(copy, variable = "block")$block, saved$block)
})
