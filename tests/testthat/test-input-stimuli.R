exact_tvd <- function(x, y) tvd(x, y, method = "exact")$estimate

test_that("the same names in another order are aligned", {
  set.seed(1)
  kernels <- random_kernels(6, 2)
  expected <- exact_tvd(kernels[[1]], kernels[[2]])
  order <- c(3, 1, 6, 2, 5, 4)
  for (labels in list(letters[1:6], 1:6)) {
    x <- name_kernel(kernels[[1]], labels)
    y <- name_kernel(kernels[[2]], labels)
    expect_identical(exact_tvd(x, y[order, order]), expected)
    expect_identical(exact_tvd(x, y[, order]), expected)
    expect_near(exact_tvd(x[order, order], y), expected, 1e-9)
  }
})

test_that("without names, or with automatic ones, stimuli match by position", {
  set.seed(2)
  kernels <- random_kernels(12, 2)
  expected <- exact_tvd(kernels[[1]], kernels[[2]])
  x <- name_kernel(kernels[[1]], letters[12:1])
  for (labels in list(NULL, paste0("V", 1:12), paste0("X", 0:11), 0:11, 1:12)) {
    expect_identical(exact_tvd(x, name_kernel(kernels[[2]], labels)), expected)
  }
})

test_that("different stimuli are refused, naming both kernels and the difference", {
  abc <- name_kernel(diag(3), c("a", "b", "c"))
  expect_refused(tvd(diag(3), diag(4)), "stimuli", "\"x\" has 3 stimuli, but \"y\" has 4")
  expect_refused(tvd(diag(1), diag(4)), "stimuli", "\"x\" has 1 stimulus, but")
  abd <- name_kernel(abc, c("a", "b", "d"))
  expect_refused(tvd(abc, abd), "stimuli", "\"x\".*\"y\".*\"c\".*\"d\"")
  repeated <- name_kernel(diag(1:3), c("a", "a", "b"))
  expect_identical(exact_tvd(repeated, repeated), 0)
  expect_refused(tvd(repeated, repeated[3:1, 3:1]), "stimuli", "\"a\" names several")
})

test_that("nothing goes by position where the kernels are in several orders", {
  set.seed(3)
  x <- name_kernel(tcrossprod(random_features(6, 4)), month.name[1:6])
  kernels <- list(a = x, b = x[6:1, 6:1])
  responses <- random_features(6, 3)
  refused <- function(code) expect_refused(code, "stimuli", "do not agree on an order")
  refused(compare_kernels(c(kernels, list(unname(x)))))
  refused(compare_kernels(kernels, unname(x)))
  refused(log_evidence(kernels, responses))
  refused(compare_evidence(kernels, responses, 1:6))
  refused(jackknife(kernels, groups = rep(1:3, 2)))
  refused(rank_models(kernels, rep(list(unname(x)), 3)))
  refused(compare_sites(kernels, list(unname(x))))
  refused(rank_models(kernels[1], rep(list(unname(x)), 3), control = kernels[2]))
  refused(fit_readout(kernels, responses))
  expect_equal(
    log_evidence(kernels, `rownames<-`(responses, rownames(x))[c(2:6, 1), ]),
    log_evidence(list(a = x, b = x), responses)
  )
})

test_that("a kernel without names does not follow names that look sorted", {
  fingers <- c("thumb", "index", "middle", "ring", "little")
  run <- function(labels) match_stimuli(list(model = NULL, brain = labels), rep(length(labels), 2))
  sorted <- list(
    sort(fingers), c("Zebra", "ant", "bee"), c("ant", "Bee", "cow"), c("face2", "face10", "house1"),
    sort(paste0(1:12, ".png"), method = "radix"), c("3", "1", "2")
  )
  for (labels in sorted) expect_refused(run(labels), "stimuli", "model.*brain.*look sorted")
  own_order <- list(
    fingers, letters, paste0("item", 1:12), c("9", "10", "11"), c("s3", "s1", "s2"),
    paste0(sort(fingers), ".jpg")
  )
  for (labels in own_order) expect_identical(expect_silent(run(labels))$labels, labels)
})

test_that("columns follow their rows by name", {
  kernel <- name_kernel(tcrossprod(1:3), c("a", "b", "c"))
  moved <- `colnames<-`(kernel[, 3:1], c("c ", "b ", "a "))
  expect_identical(unname(match_columns_to_rows(moved)), unname(kernel))
  unlabelled <- `dimnames<-`(kernel, list(1:3, c("X3", "X1", "X2")))
  expect_identical(match_columns_to_rows(unlabelled), unlabelled)
})

test_that("stimuli are picked by name, by position or by a logical vector", {
  set <- align_members(list(k = name_kernel(diag(3), c("b", "c", "a"))))
  expect_identical(distinct_stimuli(c("a ", "b"), set), c(3L, 1L))
  expect_identical(distinct_stimuli(c(3, 1), set), c(3L, 1L))
  expect_identical(distinct_stimuli(c(a = TRUE, b = FALSE, c = FALSE), set), 3L)
  from_zero <- align_members(list(k = name_kernel(diag(3), 0:2)))
  expect_identical(find_stimuli(c(2, 0), from_zero), c(3L, 1L))
})

test_that("names that data.frame() made syntactic still find their stimuli", {
  set.seed(1)
  kernels <- random_kernels(5, 2)
  expected <- compare_kernels(kernels, method = "exact")$estimate
  order <- c(3, 1, 5, 2, 4)
  for (labels in list(c(139, 285, 9, 72, 724), 1:5, c("a b", "1.jpg", "c-d", "e", "{f}"))) {
    named <- lapply(kernels, `dimnames<-`, list(labels, labels))
    named[[2]] <- data.frame(named[[2]][order, order], row.names = NULL)
    expect_equal(compare_kernels(named, method = "exact")$estimate, expected)
    expect_equal(compare_kernels(rev(named), method = "exact")$estimate, expected)
  }
})
