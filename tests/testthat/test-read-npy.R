test_that("every version of the format is read, and named after the file", {
  for (name in c("kernel", "version2", "version3")) {
    kernels <- read_kernels(read_fixture(paste0(name, ".npy")))
    expect_identical(kernels, rlang::set_names(list(saved$kernel), name))
  }
  expect_identical(read_features(read_fixture("features.npy"))$features, saved$features)
})

test_that("every type is exact in either byte order, up to its extremes", {
  arrays <- suppressMessages(read_features(read_fixture("types.npz")))
  types <- c(saved$types, list(f2 = saved$features))
  expect_identical(arrays[names(types)], types)
  expect_identical(unname(arrays[paste0(names(types), "_big")]), unname(types))
  expect_identical(c(arrays$halves), c(2^-24, 2^-14, 65504, -1365 / 4096, Inf, -Inf, NaN))
})

test_that("C and Fortran order give NumPy's indices", {
  chosen <- c("c", "fortran", "vector")
  arrays <- suppressMessages(read_features(read_fixture("types.npz"), variable = chosen))
  expect_identical(arrays, list(c = saved$block, fortran = saved$block, vector = cbind(0:3 + 0)))
})

test_that("random arrays survive, and any truncation is refused", {
  withr::local_seed(1)
  for (trial in 1:24) {
    shape <- sample(4, sample(2:5, 1), replace = TRUE)
    values <- array(sample(-100:100, prod(shape), replace = TRUE) + 0, shape)
    code <- sample(c("f4", "f8", "i1", "i2", "i4", "i8"), 1)
    endian <- sample(c("<" = "little", ">" = "big"), 1)
    fortran <- trial %% 2 == 0
    stored <- c(if (fortran) values else aperm(values))
    if (startsWith(code, "i")) stored <- as.integer(stored)
    data <- writeBin(stored, raw(), as.integer(substring(code, 2)), endian)
    bytes <- npy_bytes(data, paste0(names(endian), code), shape, fortran)
    expect_identical(suppressMessages(read_features(local_file(bytes, ".npy")))[[1]], values)
    cut <- local_file(head(bytes, sample(length(bytes) - 1, 1)), ".npy")
    expect_file_error(read_features(cut), "truncated|does not start")
  }
})

test_that("a long array is read across its pieces", {
  values <- as.double(seq_len(2^20 + 3))
  path <- local_file(npy_bytes(writeBin(values, raw(), 4, "little"), "<f4", length(values)), ".npy")
  expect_identical(c(read_features(path)[[1]]), values)
})

test_that("a header that disagrees with the data is refused before memory is taken", {
  claim <- function(shape) read_features(local_file(npy_bytes(raw(32), "<f8", shape), ".npy"))
  expect_file_error(claim(c(1e6, 1e6)), "8,000,000,000,000 bytes of data, but it holds 32")
  expect_file_error(claim(3), "24 bytes of data")
  expect_file_error(claim(-4), "no valid shape")
  expect_file_error(claim(c(0, 4)), "0 bytes")
  expect_file_error(read_features(local_file(npy_bytes(raw(), "<U0", 1e9), ".npy")), "<U0")
  bytes <- file_bytes(read_fixture("version2.npy"))
  expect_file_error(read_features(local_file(replace(bytes, 12, as.raw(255)), ".npy")), "header")
  expect_file_error(read_features(local_file(replace(bytes, 7, as.raw(9)), ".npy")), "version 9")
})

test_that("types that are not real numbers are refused by name", {
  expect_file_error(read_kernels(read_fixture("complex.npy")), "complex.npy.*<c16")
  expect_file_error(read_features(read_fixture("record.npy")), "unsupported NumPy type")
  expect_file_error(read_kernels(read_fixture("pickle.npy")), "pickled")
  expect_file_error(read_features(local_file(npy_bytes(raw(16), "<f16", 1), ".npy")), "<f16")
})
