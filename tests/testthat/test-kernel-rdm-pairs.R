rdm <- unname(as.matrix(dist(saved$features)))
centred <- saved$centred
words <- c("red_owl", "anvil", "red_elk", "img_1.png", "big_red_fox")

pair_table <- function(labels, keep = `<`) {
  cells <- which(keep(row(rdm), col(rdm)), arr.ind = TRUE)
  cells <- cells[withr::with_seed(1, sample(nrow(cells))), ]
  data.frame(first = labels[cells[, 1]], second = labels[cells[, 2]], value = rdm[cells])
}

expect_placed <- function(kernel, labels, scale = 1) {
  labels <- as.character(labels)
  testthat::expect_equal(unname(kernel[labels, labels]), scale * centred)
}

test_that("each distance is placed at its pair, in any order of rows", {
  for (labels in list(words, c(17, 4, 230, 0, 9))) {
    for (keep in list(`<`, `>=`, `!=`)) {
      expect_placed(rdm_to_kernel(pair_table(labels, keep), "euclidean"), labels)
    }
  }
  expect_placed(rdm_to_kernel(as.matrix(pair_table(5:1)), "euclidean"), 5:1)
})

test_that("labels spell out their pairs, even where names hold the separator", {
  table <- pair_table(words)
  for (form in c("%s_%s", "%s-%s", "%s vs %s", "('%s', '%s')")) {
    values <- setNames(table$value, sprintf(form, table$first, table$second))
    expect_placed(rdm_to_kernel(values, "euclidean"), words)
  }
  values <- setNames(rdm[lower.tri(rdm)], paste0("pair", 1:10))
  expect_equal(rdm_to_kernel(values, "euclidean"), saved$centred)
  expect_refused(rdm_to_kernel(rev(values), "euclidean"), "names", "neither name its pairs.*unname")
})

test_that("pairs in either usual order keep the order of the stimuli", {
  for (cells in list(which(lower.tri(rdm), TRUE), which(upper.tri(rdm), TRUE))) {
    for (sides in list(1:2, 2:1)) {
      table <- data.frame(matrix(words[cells[, sides]], ncol = 2), rdm[cells])
      expect_equal(rdm_to_kernel(table, "euclidean"), name_kernel(saved$centred, words))
    }
  }
})

test_that("a missing or repeated pair is refused", {
  for (table in list(pair_table(words), pair_table(1:5))) {
    expect_refused(rdm_to_kernel(table[-1, ], "euclidean"), "missing", "no distance between")
    expect_refused(rdm_to_kernel(rbind(table, table), "euclidean"), "shape", "listed twice")
  }
})

test_that("a file with a row for each pair gives a kernel for each group", {
  path <- withr::local_tempfile(fileext = ".csv")
  for (labels in list(words, 1:5)) {
    table <- merge(data.frame(subject = c(7, 3)), pair_table(labels))
    table$value <- table$value * table$subject
    write.csv(table, path)
    kernels <- suppressMessages(read_kernels(c(x = path), distance = "euclidean"))
    expect_named(kernels, c("x/7", "x/3"))
    expect_placed(kernels[[2]], labels, scale = 9)
    expect_refused(rdm_to_kernel(table, "euclidean"), "shape", "one at a time")
  }
})

test_that("a shuffled index and a column between the stimuli are passed over", {
  table <- pair_table(words)
  table <- data.frame(index = c(3:9, 0:2), table[1], kind = "toy", table[2:3])
  expect_message(kernel <- rdm_to_kernel(table, "euclidean"), "index.*kind")
  expect_placed(kernel, words)
})

test_that("columns of ratings are not pairs", {
  withr::local_seed(1)
  for (trial in 1:20) expect_null(pair_squares(matrix(sample(5, 60, replace = TRUE), 15)))
})

test_that("columns of values are never dropped on a guess", {
  table <- pair_table(words)
  path <- withr::local_tempfile(fileext = ".csv")
  write.csv(cbind(table[1:2], rank = rank(table$value, ties.method = "first"), table[3]), path)
  expect_refused(read_rdms(path), "shape", "rank.*value.*omit")
  expect_placed(read_kernels(path, distance = "euclidean", omit = "column 4")[[1]], words)
  write.csv(cbind(table, twice = 2 * table$value), path, row.names = FALSE)
  expect_placed(read_kernels(path, distance = "euclidean")[[2]], words, scale = 4)
  write.csv(rbind(table, list("", "", sum(table$value))), path, row.names = FALSE)
  expect_refused(read_rdms(path), "missing", "Row 11.*total")
})

test_that("sorted ranks, numbers in text and a header like \"distractor\" lose no values", {
  table <- pair_table(words)
  convert <- function(...) suppressMessages(rdm_to_kernel(data.frame(...), "euclidean"))
  expect_refused(convert(table, rank = 1:10), "shape", "value.*rank")
  expect_placed(convert(table, trial = 1:10), words)
  spoilt <- c("n/a", table$value[-1])
  expect_refused(convert(table, bob = spoilt), "type", "bob.*within text")
  expect_refused(convert(table[1:2], dist_a = table$value, dist_b = spoilt), "type", "dist_b")
  kernels <- read_rdms(local_rds(data.frame(table, distractor = rep(1:2, 5))))
  expect_placed(rdm_to_kernel(data.frame(table[1:2], distV1 = table$value), "euclidean"), words)
  expect_identical(basename(names(kernels)), c("value", "distractor"))
  kernels <- read_rdms(local_rds(data.frame(table, DISTRACTOR = rep(1:2, 5), distal = 2:3)))
  expect_identical(basename(names(kernels)), c("value", "DISTRACTOR", "distal"))
})

test_that("a subject may lack a stimulus, and a pair may be marked", {
  table <- merge(data.frame(subject = c("ann", "bob")), pair_table(words))
  table <- table[table$subject == "ann" | table$first != "anvil" & table$second != "anvil", ]
  table$value[1] <- NA
  kernels <- read_kernels(local_rds(table), distance = "euclidean")
  expect_identical(unname(lengths(lapply(lapply(kernels, is.na), which))), c(2L, 9L))
  expect_true(all(is.na(kernels[[2]]["anvil", ])))
})
