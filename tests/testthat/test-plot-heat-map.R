distances <- compare_kernels(plot_kernels(), metrics = c("tvd", "cka_angle"), method = "exact")

test_that("the cells are the matrix, in the user's order within each network", {
  cells <- plot(distances)$data
  expect_named(cells, c("from", "to", "metric", "estimate"))
  order <- c("net/b", "net/a", "input", "alt/z", "alt/y")
  for (metric in c("tvd", "cka_angle")) {
    drawn <- with(cells[cells$metric == metric, ], tapply(estimate, list(from, to), sum))
    expect_equal(drawn, as.matrix(distances, metric)[order, order])
  }
})

test_that("tiles run down and to the right, with gaps only between networks", {
  plot <- plot(distances, "tvd")
  tiles <- drawn_layer(plot, "GeomTile")
  steps <- diff(as.vector(tapply(tiles$x, plot$data$to, mean)))
  expect_equal(steps > 1.01, c(FALSE, TRUE, TRUE, FALSE))
  expect_equal(diff(as.vector(tapply(tiles$y, plot$data$from, mean))), -steps)
  expect_drawn(plot, c("net", "alt", "b", "input", "20 stimuli, noise 0.167, exact"))
})

test_that("each metric's colours run from zero to its own largest value", {
  plot <- plot(distances)
  fill <- split(drawn_layer(plot, "GeomTile")$fill, plot$data$metric)
  extremes <- Map(function(fill, estimate) {
    fill[c(which.min(estimate), which.max(estimate))]
  }, fill, split(plot$data$estimate, plot$data$metric))
  expect_equal(extremes$tvd, extremes$cka_angle)
  expect_drawn(plot, sprintf("CKA angle\nlargest: %.3g", max(as.matrix(distances, "cka_angle"))))
})

test_that("`against` gives the columns, even under the same names", {
  kernels <- plot_kernels()
  against <- stats::setNames(kernels[4:5], c("input", "brain"))
  table <- compare_kernels(kernels[1:3], against, "tvd", method = "exact")
  cells <- plot(table)$data
  expect_equal(levels(cells$to), c("input", "brain"))
  expect_equal(nrow(merge(cells, table)), 6)
})

test_that("undefined and missing pairs are grey", {
  kernels <- with_flat_kernel(plot_kernels(c("a", "b")))
  table <- ignore_undefined(compare_kernels(kernels, metrics = "rsa_distance"))
  expect_equal(sum(drawn_layer(plot(table), "GeomTile")$fill == "grey80"), 4)
  expect_drawn(plot(table[-1, ]), "flat")
})

test_that("neighbouring tiles overlap, so that no white line parts them", {
  tiles <- drawn_layer(plot(compare_kernels(plot_kernels(c("a", "b")))), "GeomTile")
  expect_gt(min(tiles$xmax), max(tiles$xmin))
  expect_gt(min(tiles$ymax), max(tiles$ymin))
})

test_that("any names, every metric and sixty kernels can be drawn", {
  names <- c("{a}", "50% `b`", "caf\u00e9/|")
  table <- compare_kernels(plot_kernels(names), NULL, names(built_in_metrics()), method = "exact")
  expect_drawn(plot(table), names)
  many <- plot_kernels(paste0("net", rep(1:30, 2), "/", rep(1:2, each = 30)), stimuli = 5)
  expect_drawn(plot(compare_kernels(many, metrics = "cka_angle")), c("net1/1", "net30/2"))
})

test_that("wrong arguments are named", {
  expect_bad_argument(plot(distances, "jsd"), "metrics")
  expect_bad_argument(plot(distances, character()), "metrics")
  expect_bad_argument(plot(distances, main = "Title"), "main")
})

test_that("numbers have a switch, and share their decimals", {
  labels <- function(...) drawn_layer(plot(...), "GeomText")$label
  expect_match(labels(distances, "tvd"), "^0[.][0-9]{2}$")
  expect_match(labels(distances, numbers = TRUE), "^[01][.][0-9]{2}$")
  expect_null(labels(distances, "tvd", numbers = FALSE))
  expect_identical(
    even_decimals(c(0.9, 0, 0.7, 0.002, 0.003, 512.3, 7), c(1, 1, 2, 2, 2, 3, 3)),
    c("0.90", "0.00", "0.700", "0.002", "0.003", "512", "7")
  )
})

test_that("each axis says which model it shows", {
  titles <- function(table) {
    scales <- plot(table)$scales
    c(scales$get_scales("y")$name, scales$get_scales("x")$name)
  }
  teacher <- plot_kernels(c("h.0", "h.1", "h.2"))
  student <- teacher[1:2]
  expect_identical(titles(compare_kernels(student, teacher[-1])), c("student", "teacher"))
  expect_identical(titles(compare_kernels(teacher[-3], teacher[-1]))[1], "teacher[-3]")
  unnamed <- do.call(compare_kernels, list(student, teacher, "cka_angle"))
  expect_identical(titles(unnamed), c("kernels", "against"))
  path <- withr::local_tempfile(fileext = ".rds")
  saveRDS(teacher, path)
  read <- compare_kernels(read_kernels(c(small = path)), read_kernels(c(big = path)), "cka_angle")
  expect_identical(titles(read), c("small", "big"))
  expect_drawn(plot(read), "h.2")
})
