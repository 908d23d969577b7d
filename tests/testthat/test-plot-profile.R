kernels <- plot_kernels(c("a/z", "a/y", "a/x", "b/z", "b/y", "b/w"))
table <- compare_kernels(kernels[1:3], kernels[4:6], c("tvd", "cka_angle"), method = "exact")

listed <- function(from, to) {
  compare_kernels(kernels, metrics = c("cka_angle", "tvd"), pairs = data.frame(from, to))
}

test_that("listed pairs are a line in the user's order", {
  pairs <- listed(c("a/x", "a/z", "a/y"), c("b/w", "b/z", "b/y"))
  line <- drawn_layer(plot(pairs, "tvd"), "GeomLine")
  expect_equal(line$y[order(line$x)], pairs$estimate[pairs$metric == "tvd"])
  expect_drawn(plot(pairs), c("x vs w", "z vs z", "a vs b"))
  expect_drawn(plot(pairs[-(1:2), ]), c("z", "y"))
  expect_drawn(plot(listed(c("a/x", "a/z"), "b/w")), c("x", "z", "a against b/w"))
  expect_drawn(plot(listed("a/x", "b/w")), "x vs w")
  expect_null(drawn_layer(plot(pairs, type = "heatmap"), "GeomLine"))
})

test_that("lines break between runs, but not between checkpoints", {
  lines <- function(...) length(unique(drawn_layer(plot(listed(...), "tvd"), "GeomLine")$group))
  expect_equal(lines(c("a/z", "a/y", "b/z", "b/y"), c("a/x", "a/x", "b/w", "b/w")), 2)
  expect_equal(lines(c("a/z", "b/z"), "b/z"), 1)
})

test_that("matched pairs keep their line, with intervals or chance, through subsets and binding", {
  matched <- function(f, ...) f(kernels[1:3], kernels[4:6], "cka_angle", ..., pairs = "matched")
  uncertain <- matched(jackknife)
  plot <- plot(rbind(uncertain[1, ], uncertain[-1, ]))
  expect_equal(drawn_layer(plot, "GeomLine")$y, uncertain$estimate)
  expect_equal(drawn_layer(plot, "GeomLinerange")$ymin, uncertain$lower)
  baseline <- matched(permutation_baseline, 9, keep_null = TRUE)
  bars <- drawn_layer(plot(baseline), "GeomLinerange")
  expect_equal(bars$ymin, baseline$chance - 2 * baseline$chance_sd)
  expect_length(drawn_layer(plot(confint(matched(compare_kernels))), "GeomLine")$y, 3)
})

test_that("all pairs give a line for each row, or for a single column", {
  line <- drawn_layer(plot(table, "tvd", "line"), "GeomLine")
  expect_equal(matrix(line$y, 3, byrow = TRUE), unname(as.matrix(table)))
  column <- table[table$to == "b/w" & table$metric == "tvd", ]
  line <- drawn_layer(plot(column, type = "line"), "GeomLine")
  expect_equal(c(line$x, line$y), c(1:3, column$estimate))
})

test_that("a stability run's line has bars of one standard deviation", {
  run <- stability(kernels[1:3], kernels[4:6], c(5, 10), 3, "cka_angle", pairs = "matched")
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

test_that("a crowded line keeps evenly spaced labels", {
  kernels <- plot_kernels(paste0("layer", 1:41), 6)
  table <- compare_kernels(kernels[1:40], kernels[41], c("cka_distance", "rsa_distance"))
  shown <- which(names(kernels)[1:40] %in% drawn_text(plot(table, type = "line")))
  expect_equal(shown, seq(1, 40, 3))
  expect_drawn(plot(table[1:40, ], "cka_distance", "line"), names(kernels)[1:20])
})
