second_order <- function(x, y) {
  match_names(list(x = x, y = y), rep(max(length(x), length(y)), 2))$orders[[2]]
}

test_that("every spelling of a name finds it, in any order and from either side", {
  set.seed(1)
  words <- paste0(c("caf\u00e9", "\u00d6l", "a b", "7up"), rep(1:3, each = 4))
  decomposed <- gsub("\u00d6", "O\u0308", gsub("\u00e9", "e\u0301", words))
  spelt <- list(
    words, paste0("\t", words, "\u00a0"), decomposed, iconv(words, "UTF-8", "latin1"),
    `Encoding<-`(words, "unknown"), make.names(words), sub("a", "A", words),
    paste0("photos/", sub("(.)$", "0\\1", decomposed), ".png")
  )
  for (labels in spelt) {
    order <- sample(12)
    expect_identical(second_order(words, labels[order]), order(order))
    expect_identical(second_order(labels[order], words), order)
    expect_null(second_order(words, labels))
    expect_identical(find_names(labels[c(5, 2, 5)], words, "a", "b", "sites"), c(5L, 2L, 5L))
  }
  withr::local_locale(LC_CTYPE = "C")
  expect_identical(second_order(decomposed, rev(spelt[[5]])), 12:1)
})

test_that("names that are not valid text are still matched", {
  broken <- c("K\xe4se", "Brot ", "\xd6l")
  expect_identical(second_order(broken, c("\xd6l", "Brot", "K\xe4se")), 3:1)
})

test_that("names that do not pair up one to one are refused", {
  different <- list(
    list(month.name, LETTERS[1:12]), list(c("a", "b", "c"), c("a", "b", "d")),
    list(paste0("img", 1:3), paste0("img", 4:6)), list(c("0.01", "0.02"), c("0.2", "0.1")),
    list(paste0("train/", 1:3), paste0("test/", 1:3)),
    list(c("a", "A", "b"), c("b.png", "a.png", "c"))
  )
  for (pair in different) {
    expect_refused(second_order(pair[[1]], pair[[2]]), "stimuli", "name different stimuli.*unname")
  }
  expect_null(second_order(c("a", "a", "b"), c("a ", "a", "b")))
  expect_refused(second_order(c("a", "a", "b"), c("a", "b", "b")), "stimuli", "names several")
})

test_that("names that only count go by position, unless the others are numbers too", {
  counting <- as.character(1:4)
  for (labels in list(month.name[4:1], paste0("img0", 1:4), as.character(0:3), character(4))) {
    expect_null(second_order(counting, labels))
  }
  expect_null(second_order(paste0("V", 1:4), c("139", "9", "72", "285")))
  expect_identical(second_order(counting, paste0(4:1, ".png")), 4:1)
  others <- list(2:5, c(1, 2, 4, 5), c(139, 9, 72, 285), paste0("img", 4:1), c(1:3, "rest"))
  for (labels in others) {
    expect_refused(second_order(counting, as.character(labels)), "stimuli", "name different")
  }
  expect_refused(second_order(paste0("V", 1:3), c("V2", "V1", "IT")), "stimuli", "name different")
})

test_that("numbers pick by name or by position, but not where they could be either", {
  find <- function(wanted, known) find_names(wanted, as.character(known), "a", "b", "sites")
  expect_identical(find(c(1, 3), c(3, 1, 2)), 2:1)
  expect_identical(find(c(1, 3), month.name), c(1L, 3L))
  expect_identical(find(1:4, c(139, 2000, 1, 72)), 1:4)
  expect_identical(find(1:4, 0:3), 1:4)
  for (known in list(2:5, 0:4, paste0("img", 4:1))) {
    expect_refused(find(1:4, known), "argument", "could be positions")
  }
  expect_refused(find(c("March", "1"), month.name), "argument", "\"1\", which is not in `b`")
})

test_that("labels for kernels, subjects, runs and sites follow their names", {
  set.seed(2)
  kernels <- setNames(random_kernels(8, 4), c("a1", "b1", "a2", "b2"))
  by <- c(a1 = "a", a2 = "a ", b1 = "b", b2 = "b")
  expect_identical(average_kernels(kernels, by), average_kernels(kernels, c("a", "b", "a", "b")))
  expect_named(average_kernels(unname(kernels), by), c("a", "b"))
  expect_refused(average_kernels(kernels, setNames(by, 4:1)), "argument", "different kernels")

  designs <- list(s1 = rep(1:8, 2), s2 = c(sample(8), sample(8)))
  trials <- lapply(designs, function(stimuli) random_features(16, 5))
  evidence <- function(stimuli) compare_evidence(kernels[1], trials, stimuli)$pooled
  expect_identical(evidence(list(S2 = designs$s2, S1 = designs$s1)), evidence(unname(designs)))
  expect_refused(evidence(setNames(designs, c("s2", "s3"))), "argument", "different subjects")

  runs <- find_runs(c("r1/in", "r2/in", "r1/out", "r2/out"), c("r2 " = "b", "r1 " = "a"))
  expect_identical(as.character(runs$condition), c("a", "b", "a", "b"))
  expect_identical(runs$layer, c("in", "in", "out", "out"))

  expect_refused(find_sites(c("Pz", "Oz"), c("Cz", "Pz"), 2, TRUE), "argument", "sites")
})

test_that("trials whose labels differ only in spelling show one stimulus", {
  set.seed(3)
  responses <- random_features(4, 5)
  kernel <- function(stimuli) crossvalidated_kernel(responses, stimuli, c(1, 1, 2, 2))
  expected <- kernel(c("a", "\u00e9", "a", "\u00e9"))
  expect_identical(kernel(c("a", "\u00e9", " a", "e\u0301")), expected)
  expect_identical(kernel(factor(c("a", "\u00e9", "a ", "e\u0301"))), expected)
})

test_that("residuals and covariances follow the names of the voxels", {
  set.seed(4)
  named <- function(rows) `colnames<-`(random_features(rows, 3), c("Cz", "Pz", "Oz"))
  responses <- named(8)
  residuals <- named(20)
  kernel <- \(by) crossvalidated_kernel(responses, rep(1:4, 2), rep(1:2, each = 4), whiten = by)
  expect_equal(kernel(residuals[, 3:1]), kernel(unname(residuals)))
  expect_equal(kernel(cov(residuals[, 3:1])), kernel(unname(cov(residuals))))
  expect_bad_argument(kernel(`colnames<-`(residuals, c("Cz", "Pz", "Fz"))), "different voxels")
})
