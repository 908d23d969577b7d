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

test_that("inputs that share no names match by position, and by name among themselves", {
  labels <- list(x = c("a", "b", "c"), y = c("p", "q", "r"), z = c("r", "p", "q"))
  expect_message(matched <- match_stimuli(labels, rep(3, 3)), "\"x\".*\"y\".*by position")
  expect_equal(matched, list(labels = labels$x, orders = list(NULL, NULL, c(2, 3, 1))))
})

test_that("other numbers in one scheme of names are other stimuli", {
  run <- function(others) match_stimuli(list(x = paste0("img", 1:3), y = others), c(3, 3))
  expect_refused(run(paste0("img", 4:6)), "stimuli", "name different stimuli")
  expect_message(run(paste0("img0", 1:3)), "by position")
})

test_that("file names match the words and numbers in them", {
  labels <- list(x = c("cat", "7", "dog"), y = c("photos/007.jpg", "Dog.png", "cat.png"))
  expect_equal(expect_silent(match_stimuli(labels, c(3, 3)))$orders[[2]], c(3, 1, 2))
})

test_that("names match whatever their encoding", {
  marked <- c("K\u00e4se", "Brot", "\u00d6l")
  unmarked <- vapply(lapply(rev(marked), charToRaw), rawToChar, "")
  labels <- list(a = marked, b = unmarked, c = iconv(rev(marked), "UTF-8", "latin1"))
  expect_equal(match_stimuli(labels, rep(3, 3))$orders, list(NULL, 3:1, 3:1))
  withr::local_locale(LC_CTYPE = "C")
  expect_equal(match_stimuli(labels, rep(3, 3))$orders, list(NULL, 3:1, 3:1))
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
