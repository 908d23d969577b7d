test_that("`stack` splits hidden states into layers, which are not taken for stimuli", {
  wide <- saved$features[, rep_len(1:3, 64)]
  path <- local_npy(1:2 %o% wide)
  expect_file_error(read_features(path), "2 x 5 x 64.*stack = 1.*along")
  expect_identical(unname(read_features(path, stack = 1)), list(wide, 2 * wide))
  expect_identical(read_features(path, along = 1)[[1]], 1:2 %o% wide)
  path <- local_npz(states = 1:2 %o% saved$features, sentences = letters[1:5])
  expect_file_error(read_features(path), "stack = 1")
  expect_identical(rownames(read_features(path, stack = 1)$`states/2`), letters[1:5])
})

test_that("`along` brings the stimuli to the front", {
  path <- local_npy(saved$block)
  expect_identical(read_features(path, along = 3)[[1]], aperm(saved$block, c(3, 1, 2)))
  expect_identical(read_features(path, along = 3, stack = 1)[[2]], t(saved$block[2, , ]))
  expect_file_error(read_features(path, along = 4), "too few dimensions")
  betas <- read_features(local_npz(betasmd = saved$block))$betasmd
  expect_identical(betas, aperm(saved$block, c(3, 1, 2)))
})

test_that("a variable for each stimulus is not a representation of one", {
  expected <- structure(saved$features, dimnames = list(letters[1:5], NULL))
  for (shape in c(t, identity)) {
    path <- local_rds(lapply(asplit(expected, 1), function(row) shape(c(row))))
    expect_file_error(read_features(path), "one per stimulus.*along = \"variables\"")
    expect_identical(unname(read_features(path, along = "variables")), list(expected))
    expect_length(read_features(path, along = 1), 5)
  }
})
