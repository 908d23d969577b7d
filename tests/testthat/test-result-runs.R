layered <- paste0(rep(c("r1", "r2", "r10", "r3"), each = 2), c("/in", "/block/out"))

test_that("runs are found whether labels are named, in order, or given for every kernel", {
  labels <- c("a", "a", "b", "b")
  expected <- data.frame(
    name = layered, run = network_of(layered), layer = c("in", "block/out"),
    condition = factor(rep(labels, each = 2))
  )
  expect_identical(find_runs(layered, labels), expected)
  expect_identical(find_runs(layered, rep(labels, each = 2)), expected)
  named <- c(r1 = "a", r3 = "b", r10 = "b", r2 = "a", r9 = "c")
  expect_identical(find_runs(layered, named), expected)
})

test_that("names may start with the condition", {
  runs <- c("adam/1", "adam/2", "sgd/1", "sgd/2")
  expect_identical(find_runs(runs, network_of(runs))$run, runs)
  names <- paste0(rep(runs, 2), rep(c("/x", "/y"), each = 4))
  expect_identical(find_runs(names, network_of(names))$run, rep(runs, 2))
  expect_identical(find_runs(names, network_of(runs))$layer, rep(c("x", "y"), each = 4))
})

test_that("labels that fit no runs are refused", {
  expect_bad_argument(find_runs(layered, 1:3), "3 labels, but the table has 4 runs")
  expect_bad_argument(find_runs(layered, c(1, 1, 2, NA)), "one label for each run")
  expect_refused(find_runs(layered, c(r1 = 1, r2 = 1, r3 = 2)), "names", "r10/in")
})
