kernels <- plot_kernels(c("a/z", "a/y", "a/x", "b/z", "b/y", "b/w"))
table <- compare_kernels(kernels[1:3], kernels[4:6], c("tvd", "cka_angle"), method = "exact")

# The rows of these pairs, as a function gives them for listed `pairs`.
listed <- function(x, from, to) {
  rows <- lapply(paste(from, to), function(pair) which(paste(x$from, x$to) == pair))
  structure(x[unlist(rows), ], pairs = "listed")
}

test_that("listed pairs are a line in the user's order", {
  pairs <- listed(table, c("a/x", "a/z", "a/y"), c("b/w", "b/z", "b/y"))
  line <- drawn_layer(plot(pairs, "tvd"), "GeomLine")
  expect_equal(line$y[order(line$x)], pairs$estimate[pairs$metric == "tvd"])
  expect_drawn(plot(pairs), c("x vs w", "z", "y", "a vs b"))
  expect_drawn(plot(listed(table, c("a/x", "a/z"), "b/w")), c("x", "z", "a against b/w"))
  expect_drawn(plot(listed(table, "a/x", "b/w")), "x vs w")
  expect_null(drawn_layer(plot(pairs, type = "heatmap"), "GeomLine"))
})

test_that("lines break between runs, but not between checkpoints", {
  all <- compare_kernels(kernels, kernels, "cka_angle")
  lines <- function(...) length(unique(drawn_layer(plot(listed(all, ...)), "GeomLine")$group))
  expect_equal(lines(c("a/z", "a/y", "b/z", "b/y"), c("a/x", "a/x", "b/w", "b/w")), 2)
  expect_equal(lines(c("a/z", "b/z"), "b/z"), 1)
})

test_that("all pairs give a line for each row, or for a single column", {
  line <- drawn_layer(plot(table, "tvd", "line"), "GeomLine")
  expect_equal(matrix(line$y, 3, byrow = TRUE), unname(as.matrix(table)))
  column <- table[table$to == "b/w" & table$metric == "tvd", ]
  line <- drawn_layer(plot(column, type = "line"), "GeomLine")
  expect_equal(c(line$x, line$y), c(1:3, column$estimate))
})

test_that("a stability run's line has bars of one standard deviation", {
  run <- listed(stability(kernels, NULL, c(5, 10), 3, "cka_angle"), c("a/z", "a/y"), "b/z")
  bars <- drawn_layer(plot(run), "GeomLinerange")
  expect_equal(bars$ymax, (run$mean + run$sd)[run$size == 10])
})

test_that("long names lose their middle, but stay distinct", {
  long <- function(middle) paste0(strrep("a", 30), middle, strrep("b", 30))
  expect_identical(shorten(c(long(12), "short")), c(
    paste0(strrep("a", 14), "..12..", strrep("b", 18)), "short"
  ))
  expect_identical(gsub("\n", "", shorten(long(c("x", "y")))), long(c("x", "y")))
})
