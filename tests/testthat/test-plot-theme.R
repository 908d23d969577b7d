test_that("every number of groups gets distinct colours", {
  for (n in c(0, 1, 7, 8, 60)) expect_length(unique(group_palette(n)), n)
})

test_that("names split at their first slash", {
  names <- c("a/b", "pixels", "a/b/c", "{x}/50%")
  expect_equal(network_of(names), c("a", "", "a", "{x}"))
  expect_equal(layer_of(names), c("b", "pixels", "b/c", "50%"))
})

test_that("layers keep their order within their network", {
  expect_equal(
    grouped_by_network(c("z/2", "a/9", "input", "z/1", "a/10", "z/2")),
    c("z/2", "z/1", "a/9", "a/10", "input")
  )
})

test_that("metrics are labelled from the table", {
  expect_equal(metric_label(factor(c("cka_distance", "mine"))), c("1 - CKA", "mine"))
})
