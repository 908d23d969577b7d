# The numbers that tools/make-fixtures.py writes.
saved <- local({
  features <- (matrix(0:14, 5, byrow = TRUE)^2 %% 17 - 6) / 8
  kernel <- tcrossprod(features)
  centring <- diag(5) - 1 / 5
  extremes <- function(least, greatest) matrix(c(least, 100, 1, greatest), 2)
  types <- list(f4 = features, f8 = features, b1 = (features > 0) + 0)
  for (size in c(1, 2, 4, 8)) {
    types[[paste0("i", size)]] <- extremes(-2^(8 * size - 1), 2^(8 * size - 1) - 1)
    types[[paste0("u", size)]] <- extremes(0, 2^(8 * size) - 1)
  }
  list(
    features = features, kernel = kernel, centred = centring %*% kernel %*% centring, types = types,
    block = aperm(array(as.double(0:23), 4:2)),
    stimuli = c("cat", "caf\u00e9 au lait", "dog, big", "{50%}", "\u732b")
  )
})

read_fixture <- function(...) testthat::test_path("fixtures", "read", ...)

file_bytes <- function(path) readBin(path, "raw", file.size(path))

local_file <- function(contents, extension, env = parent.frame()) {
  path <- withr::local_tempfile(fileext = extension, .local_envir = env)
  if (is.character(contents)) contents <- charToRaw(paste0(enc2utf8(contents), "\n", collapse = ""))
  writeBin(contents, path)
  path
}

npy_bytes <- function(data, descr, shape, fortran = FALSE) {
  header <- sprintf(
    "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n",
    descr, if (fortran) "True" else "False", paste(sprintf("%.0f,", shape), collapse = " ")
  )
  start <- c(as.raw(0x93), charToRaw("NUMPY"), as.raw(c(1, 0, nchar(header), 0)))
  c(start, charToRaw(header), data)
}

local_npy <- function(values, fortran = TRUE, env = parent.frame()) {
  data <- writeBin(c(if (fortran) values else aperm(values)), raw(), endian = "little")
  local_file(npy_bytes(data, "<f8", dim(values), fortran), ".npy", env)
}

# Takes named arrays of doubles, or vectors of ASCII strings.
local_npz <- function(..., env = parent.frame()) {
  members <- list(...)
  files <- file.path(withr::local_tempdir(), paste0(names(members), ".npy"))
  Map(function(values, file) {
    shape <- dim(values) %||% length(values)
    writeBin(con = file, if (is.character(values)) {
      padded <- lapply(values, function(text) c(charToRaw(text), raw(20 - nchar(text))))
      npy_bytes(unlist(padded), "|S20", shape, TRUE)
    } else {
      npy_bytes(writeBin(as.double(values), raw(), endian = "little"), "<f8", shape, TRUE)
    })
  }, members, files)
  zip::zipr(withr::local_tempfile(fileext = ".npz", .local_envir = env), files)
}

local_rds <- function(value, env = parent.frame()) {
  path <- withr::local_tempfile(fileext = ".rds", .local_envir = env)
  saveRDS(value, path)
  path
}

local_safetensors <- function(header, data, env = parent.frame()) {
  size <- writeBin(c(nchar(header), 0L), raw(), endian = "little")
  local_file(c(size, charToRaw(header), data), ".safetensors", env)
}

# The parts of a MATLAB file.
mat_element <- function(type, bytes, padding = -length(bytes) %% 8) {
  c(writeBin(as.integer(c(type, length(bytes))), raw(), endian = "little"), bytes, raw(padding))
}

mat_integers <- function(...) mat_element(5, writeBin(as.integer(c(...)), raw(), endian = "little"))

mat_array <- function(flags, shape, name, ...) {
  start <- c(mat_integers(flags, 0), mat_integers(shape), mat_element(1, charToRaw(name)))
  mat_element(14, c(start, ...))
}

mat_doubles <- function(name, values) {
  mat_array(6, dim(values), name, mat_element(9, writeBin(c(values), raw(), endian = "little")))
}

mat_compressed <- function(element) mat_element(15, memCompress(element), padding = 0)

local_mat <- function(..., env = parent.frame()) {
  local_file(c(file_bytes(read_fixture("v6.mat"))[1:128], ...), ".mat", env)
}

stream_of <- function(values, fortran, env = parent.frame()) {
  read_features(local_npy(values, fortran, env), stream = TRUE)[[1]]
}

# Reads an array through a .npy file, and leaves the file's name out of the result's.
read_array <- function(values, read = read_rdms) {
  kernels <- read(local_npy(values))
  rlang::set_names(kernels, sub("^[^/]*/?", "", names(kernels)))
}

read_rdms <- function(path, ...) read_kernels(path, ..., distance = "squared_euclidean")

# The entries must be the first few multiples of `kernel`.
expect_multiples <- function(kernels, kernel, names) {
  testthat::expect_named(kernels, names)
  bare <- unname(lapply(kernels, function(x) matrix(x, nrow(x))))
  testthat::expect_equal(bare, lapply(seq_along(names), `*`, kernel))
}

# Changing any one byte must give an error that names the file, or leave the numbers as they were.
expect_damage_noticed <- function(path, read, times = 15) {
  bytes <- file_bytes(path)
  expected <- read(path)
  withr::local_seed(1)
  for (at in sample(length(bytes), times)) {
    damaged <- replace(bytes, at, xor(bytes[at], as.raw(sample(255, 1))))
    copy <- local_file(damaged, paste0(".", tools::file_ext(path)))
    result <- tryCatch(read(copy), repcompare_error_file = conditionMessage)
    if (is.character(result)) {
      testthat::expect_match(result, basename(copy), fixed = TRUE)
    } else {
      testthat::expect_identical(unname(result), unname(expected))
    }
  }
}

text_features <- function(lines, ...) read_features(local_file(lines, ".csv"), ...)[[1]]
quiet_features <- function(...) suppressMessages(text_features(...))
text_kernel <- function(lines, ...) read_kernels(local_file(lines, ".csv"), ...)[[1]]
