as_words <- function(dealt) apply(dealt, 2, paste, collapse = "")

test_that("few relabellings are all listed once, the given one first", {
  labels <- c(2, 1, 3, 1, 2)
  dealt <- relabellings(labels, rep(1, 5), 29)
  all <- t(expand.grid(rep(list(1:3), 5)))
  all <- all[, apply(all, 2, function(x) all(sort(x) == sort(labels)))]
  expect_identical(sort(as_words(dealt)), sort(as_words(all)))
  expect_identical(dealt[, 1], labels)
  expect_equal(smallest_p_value(dealt), 2 / 30)
  expect_false(attr(relabellings(labels, rep(1, 5), 28), "exact"))
})

test_that("labels stay within their blocks", {
  labels <- c(1, 1, 1, 2, 2, 2, 2)
  blocks <- c(3, 1, 2, 1, 2, 3, 4)
  for (permutations in c(5, 99)) {
    dealt <- relabellings(labels, blocks, permutations)
    expect_identical(dealt[, 1], labels)
    expect_true(all(rowsum(dealt, blocks) == c(3, 3, 3, 2)))
  }
  expect_length(unique(as_words(dealt)), 8)
})
