set.seed(1)
kernels <- random_kernels(10)
distances <- compare_kernels(kernels, metrics = c("tvd", "symmetric_kl"))
run <- stability(kernels, sizes = c(4, 6), repeats = 3, metrics = "tvd", method = "exact")
group <- compare_group(kernels[1], kernels[2:3], c("tvd", "cka_angle"), 9, method = "exact")
tables <- list(
  distances, confint(distances), run, stability_table(run), group,
  permutation_baseline(kernels, NULL, "tvd", 9), jackknife(kernels, NULL, "tvd"),
  readout_power(kernels, method = "exact"), readouts_needed(kernels)
)

as_factors <- function(x) {
  for (column in names(Filter(is.character, as.list(x)))) x[[column]] <- factor(x[[column]])
  x
}

test_that("names that were made factors give the same numbers", {
  expect_identical(confint(as_factors(distances)), confint(distances))
  expect_identical(as.matrix(as_factors(distances), "tvd"), as.matrix(distances, "tvd"))
  expect_identical(c(as.dist(as_factors(distances))), c(as.dist(distances)))
  for (x in tables) expect_identical(capture.output(as_factors(x)), capture.output(x))
})

test_that("the rows that a condition of NA leaves are ignored", {
  with_blank <- function(x) x[c(NA, seq_len(nrow(x))), ]
  expect_identical(as.matrix(with_blank(distances)), as.matrix(distances))
  expect_identical(confint(with_blank(distances)), confint(distances))
  expect_identical(capture.output(with_blank(tables[[4]])), capture.output(tables[[4]]))
  expect_identical(drawn_text(plot(with_blank(group))), drawn_text(plot(group)))
  for (x in tables) expect_output(print(with_blank(x)), "stimuli")
})

test_that("tables print without any one column, and without rows", {
  for (x in tables) {
    expect_output(print(x[0, ]), "0 rows")
    for (column in names(x)) expect_output(print(`[[<-`(x, column, value = NULL)), ".")
  }
})

test_that("methods say what a table lacks, and refuse what they do not know", {
  expect_bad_argument(as.dist(distances[0, ]), "no rows")
  expect_bad_argument(as.matrix(distances, metrics = "symmetric_kl"), "metrics")
  expect_bad_argument(print(distances, digits = "all"), "digits")
  distances$se <- NULL
  expect_bad_argument(confint(distances), "lost the column se")
})

test_that("a part of a stability run prints its own sizes", {
  expect_output(print(run[run$size == 6, ]), "10: 6 stimuli, noise 0.0566,")
})

test_that("the options of rbind() do not cost the class", {
  expect_identical(rbind(distances[1:2, ], distances[-(1:2), ], make.row.names = FALSE), distances)
})

test_that("a group's plot can show some of its metrics", {
  expect_identical(levels(plot(group, "cka_angle")$data$metric), "cka_angle")
})

test_that("tables of different kernels bind into one, if they were made alike", {
  exact <- function(...) compare_kernels(..., metrics = "tvd", method = "exact")
  pieces <- lapply(list(1:2, c(1, 3), 2:3), function(pair) exact(kernels[pair]))
  expect_identical(as.matrix(do.call(rbind, pieces)), as.matrix(exact(kernels)))
  pieces <- lapply(2:3, function(k) exact(kernels[1], kernels[k]))
  expect_identical(as.matrix(do.call(rbind, pieces)), as.matrix(exact(kernels[1], kernels[2:3])))
  expect_identical(class(rbind(exact(kernels), pieces[[1]])), "data.frame")
})

test_that("a pair with two values has no matrix and no plot", {
  both <- rbind(tvd(kernels[[1]], kernels[[2]]), tvd(kernels[[1]], kernels[[3]]))
  expect_bad_argument(as.matrix(both), 'several values of "tvd" between "x" and "y"')
  expect_bad_argument(plot(both), "several values")
  expect_identical(as.matrix(rbind(distances, distances)), as.matrix(distances))
})

test_that("sizes that were made a factor are still sizes", {
  edited <- run
  edited$size <- factor(run$size)
  expect_identical(stability_table(edited), stability_table(run))
})

test_that("mistaken calls are told the way", {
  expect_bad_argument(as.dist(distances, "symmetric_kl"), "as.matrix")
  expect_bad_argument(stability_table(as.data.frame(run)), "saveRDS")
})

test_that("one stimulus is printed in the singular", {
  table <- compare_kernels(list(a = matrix(1), b = matrix(2)), metrics = "tvd", method = "exact")
  expect_output(print(table), "1 stimulus,")
})
