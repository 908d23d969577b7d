# The header's dimensions, and the values.
read_map <- function(path) {
  input <- gzfile(path, "rb")
  on.exit(close(input))
  size <- readBin(readBin(input, raw(), 352)[41:56], "integer", 8, size = 2, endian = "little")
  array(readBin(input, "double", 1e4, endian = "little"), size[1 + seq_len(size[1])])
}

test_that("a column goes back to its voxels, with a volume per model", {
  set.seed(1)
  map <- small_map(c(5, 4, 1), used = c(20, 3, 9))
  path <- withr::local_tempfile(fileext = ".nii.gz")
  expected <- matrix(NaN, 20, 2)
  expected[c(20, 3, 9), ] <- map$estimate
  expect_identical(read_map(write_map(map, path)), array(expected, c(5, 4, 1, 2)))
  written <- read_map(write_map(map[map$model == "b" & map$y < 0, ], path, "x"))
  expect_identical(written, array(replace(rep(NaN, 20), c(3, 9), c(6, 4)), c(5, 4, 1)))
})

test_that("what has no place, or cannot be written, is refused", {
  map <- small_map()
  path <- withr::local_tempfile(fileext = ".nii")
  expect_refused(write_map(as.data.frame(map), path), "space", "where its voxels lie")
  expect_bad_argument(write_map(map, path, "p_adjusted"), "estimate")
  expect_bad_argument(write_map(map, "map.csv"), "ends in .nii")
  expect_file_error(write_map(map, file.path(path, "absent", "map.nii")), "Cannot write")
  expect_false(file.exists(path))
})

test_that("a readout's held-out scores go back to their voxels", {
  set.seed(2)
  fit <- fit_readout(model_kernels(stimuli = 20), as_volumes(random_features(20, 60))[, 60:31])
  path <- withr::local_tempfile(fileext = ".nii")
  expect_equal(matrix(read_map(write_map(fit, path)), 60)[60:31, ], unname(fit$r2))
  expect_bad_argument(write_map(fit, path, "unique"), "r2")
})

test_that("a map prints its best sites first", {
  map <- small_map()
  map$estimate[map$site == "4_3_2" & map$model == "b"] <- 100
  expect_output(print(map, n = 1), "best first.*4_3_2 .* b ")
})
