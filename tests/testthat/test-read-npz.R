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
  expect_damage_noticed(read_fixture("by-layer", "consolidated_fc.npz"), read_features)
  cut <- local_file(head(file_bytes(read_fixture("layers.npz")), -30), ".npz")
  expect_file_error(read_kernels(cut), "truncated")
})
