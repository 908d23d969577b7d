test_that("the exporter's format keeps its layers' order and names, and the stimuli's", {
  kernels <- read_kernels(read_fixture("layers.npz"))
  expect_multiples(kernels, saved$kernel, c("net/layer2.0", "net/layer1:0", "net/\u00e9cart"))
  expect_identical(dimnames(kernels[[3]]), list(saved$stimuli, saved$stimuli))
  expect_file_error(read_kernels(read_fixture("newer.npz")), "Update the package")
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
