condensed <- c(dist(saved$features)^2)
words <- c("fern", "anvil", "drum", "bread", "cloud")
named <- name_kernel(saved$centred, words)

test_that("text or ids beside an array name its stimuli", {
  path <- local_npz(rdm = condensed, things = words)
  expect_equal(expect_silent(read_rdms(path)), list(rdm = named))
  expect_equal(read_rdms(path, variable = "rdm"), list(rdm = named))
  path <- local_rds(list(rdm = condensed, info = list(x = as.list(words))))
  expect_equal(read_rdms(path)$rdm, named)
  path <- local_npz(x = saved$features, image_ids = c(9, 1e5, 3, 4, 2))
  expect_identical(lapply(read_features(path), rownames), list(x = c("9", "100000", "3", "4", "2")))
})

test_that("other vectors do not name the stimuli, and are reported", {
  others <- list(subjects = words, labels = words[c(1, 1:4)], sizes = c(9, 7, 3, 4, 2))
  path <- local_rds(c(list(k = saved$kernel), others))
  expect_message(kernels <- read_kernels(path), "subjects.*labels.*sizes")
  expect_identical(kernels, list(k = saved$kernel))
})

test_that("each rater gets their own list of stimuli", {
  order <- c(3, 1, 5, 2, 4)
  shuffled <- c(dist(saved$features[order, ])^2)
  path <- local_npz(
    stimuli_red_elk = words[order], stimuli_red_owl = words,
    rdm_red_owl = condensed, rdm_red_elk = shuffled, rdm_red_fox = condensed
  )
  kernels <- read_rdms(path, variable = c("rdm_red_owl", "rdm_red_elk"))
  expect_equal(unname(kernels), list(named, named[order, order]))
  expect_file_error(read_rdms(path), "rdm_red_fox.*row_names = FALSE")
  expect_equal(read_rdms(path, variable = "rdm_red_fox", row_names = FALSE)[[1]], saved$centred)
  kernels <- read_rdms(local_rds(list(
    a = list(d = shuffled, stimuli = words[order]), b = list(d = condensed)
  )))
  expect_equal(unname(kernels), list(named[order, order], saved$centred))
})

test_that("vectors of pairs beside the distances place them", {
  pairs <- t(combn(5, 2))[10:1, ]
  listed <- list(samples = rev(condensed), sa = list(first = pairs[, 2], second = pairs[, 1]))
  expect_equal(read_rdms(local_rds(listed)), list(samples = name_kernel(saved$centred, 1:5)))
  path <- local_npz(d = rev(condensed), pairs = pairs - 1, stimuli = words)
  expect_equal(expect_silent(read_rdms(path)), list(d = named))
})
