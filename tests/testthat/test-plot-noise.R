kernels <- plot_kernels(c("a", "{b}", "c"))

test_that("each cell is the distance for the first stimuli at that noise", {
  cells <- plot_noise(kernels, NULL, c(20, 4), c(0.6, 0.1, 0.3), "jsd", method = "exact")$data
  expect_named(cells, c("from", "to", "size", "noise", "estimate", "se"))
  expect_equal(nrow(unique(cells[1:4])), 18)
  expected <- Map(function(from, to, size, noise) {
    first <- seq_len(size)
    jsd(kernels[[from]][first, first], kernels[[to]][first, first], noise, "exact")$estimate
  }, cells$from, cells$to, cells$size, cells$noise)
  expect_equal(cells$estimate, unname(unlist(expected)))
})

test_that("cells surround their values, and the line is the noise rule", {
  plot <- plot_noise(kernels[1:2], method = "exact")
  cells <- drawn_layer(plot, "GeomRect")
  variance <- log10(plot$data$noise / (1 - plot$data$noise))
  expect_true(all(cells$xmin < log10(plot$data$size) & log10(plot$data$size) < cells$xmax))
  expect_equal((cells$ymin + cells$ymax) / 2, variance)
  line <- drawn_layer(plot, "GeomLine")
  expect_equal(range(10^line$x), c(2, 20))
  expect_equal(10^line$y, 10^line$x / 100)
  expect_drawn(plot, c("a and\n{b}", "0.5"))
})

test_that("neighbouring cells overlap, so that no white line parts them", {
  cells <- drawn_layer(plot_noise(kernels[1:2], NULL, c(4, 20), c(0.1, 0.6)), "GeomRect")
  expect_gt(min(cells$xmax), max(cells$xmin))
  expect_gt(min(cells$ymax), max(cells$ymin))
})

test_that("a single cell, a rule without noise and a plain metric can be drawn", {
  expect_drawn(plot_noise(kernels, sizes = 5, shares = 0.5, draws = 10), "Noise variance")
  expect_drawn(plot_noise(kernels, NULL, 5:6, metric = "procrustes_angle", noise = 0), "a and\nc")
})

test_that("a grid that cannot be drawn is refused", {
  expect_bad_argument(plot_noise(kernels, sizes = 21), "sizes")
  expect_bad_argument(plot_noise(kernels, shares = c(0, 0.5)), "shares")
  expect_bad_argument(plot_noise(kernels, shares = NA_real_), "shares")
  expect_bad_argument(plot_noise(kernels, metric = "tdv"), "`metric`")
  expect_bad_argument(plot_noise(plot_kernels(letters[1:7])), "21 pairs")
})
