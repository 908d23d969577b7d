test_that("the exporter's format keeps its layers' order and names, and the stimuli's", {
  kernels <- read_kernels(read_fixture("layers.npz"))
  expect_multiples(kernels, saved$kernel, c("net/layer2.0", "net/layer1:0", "net/\u00e9cart"))
  expect_identical(dimnames(kernels[[3]]), list(saved$stimuli, saved$stimuli))
  expect_file_error(read_kernels(read_fixture("newer.npz")), "Update the package")
})

test_that("the exporter's features stand among its kernels", {
  path <- local_npz(
    wide = saved$kernel, narrow = saved$features, `__stimuli__` = letters[1:5],
    `__features__` = "narrow", `__repcompare_format__` = 2
  )
  narrow <- structure(saved$features, dimnames = list(letters[1:5], NULL))
  expect_identical(suppressMessages(read_features(path)), list(narrow = narrow))
  kernels <- expect_silent(read_kernels(path))
  expect_named(kernels, c("wide", "narrow"))
  expect_equal(as.matrix(kernels$narrow), kernels$wide)
  newer <- local_npz(a = saved$features, `__features__` = "a", `__repcompare_format__` = 3)
  expect_file_error(read_kernels(newer), "Update the package")
})

test_that("members may have names that Windows allows no file", {
  path <- local_npz(a_b_c_d_e = saved$kernel)
  bytes <- file_bytes(path)
  for (at in grepRaw("a_b_c_d_e", bytes, all = TRUE)) bytes[at + 0:8] <- charToRaw("a:b*c?d|e")
  expect_identical(read_kernels(local_file(bytes, ".npz")), list(`a:b*c?d|e` = saved$kernel))
})

test_that("pickles and other shapes are skipped with a message", {
  expect_message(
    kernels <- read_kernels(read_fixture("mixed.npz")), "zero diagonal.*5 x 3.*[{]meta[}].*pickled",
    class = "repcompare_message_skipped"
  )
  expect_identical(kernels, list(kernel = saved$kernel))
  expect_silent(read_kernels(read_fixture("mixed.npz"), variable = "kernel"))
})

test_that("Net2Brain's RDM files give their stimulus names", {
  kernels <- read_rdms(read_fixture("RDM_fc.npz"), variable = "rdm")
  expect_multiples(kernels, saved$centred, "rdm")
  expect_identical(rownames(kernels$rdm), saved$stimuli)
})

test_that("damage is noticed, compressed or not", {
  expect_damage_noticed(read_fixture("unnamed.npz"), read_kernels)
  expect_damage_noticed(read_fixture("by-layer", "consolidated_fc.npz"), function(path) {
    read_features(path, along = 1)
  })
  cut <- local_file(head(file_bytes(read_fixture("layers.npz")), -30), ".npz")
  expect_file_error(read_kernels(cut), "truncated")
})

test_that("members whose names differ only in case are told apart", {
  path <- local_npz(K = diag(2), q = diag(3))
  bytes <- file_bytes(path)
  bytes[grepRaw("q.npy", bytes, all = TRUE, fixed = TRUE)] <- charToRaw("k")
  expect_identical(read_kernels(local_file(bytes, ".npz")), list(K = diag(2), k = diag(3)))
})

test_that("SciPy's sparse matrices are one matrix", {
  for (format in c("csr", "csc")) {
    features <- read_features(read_fixture(paste0(format, ".npz")))
    expect_identical(unname(features), list(pmax(saved$features, 0)))
  }
  coo <- local_npz(format = "coo", shape = c(2, 2), data = 1, row = 0, col = 0)
  expect_file_error(read_features(coo), "sparse.*tocsr")
})
