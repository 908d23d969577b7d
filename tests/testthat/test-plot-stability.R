run <- withr::with_seed(1, ignore_undefined(stability(
  with_flat_kernel(plot_kernels()), NULL, c(4, 16), 5, c("tvd", "rsa_distance"), method = "exact"
)))

test_that("a run shows standard deviations against means", {
  points <- drawn_layer(plot(run, "tvd", size = 4), "GeomPoint")
  rows <- run[run$metric == "tvd" & run$size == 4, ]
  expect_equal(c(points$x, points$y), c(rows$mean, rows$sd))
  expect_drawn(plot(run), c("1 - RSA correlation", "16"))
  expect_bad_argument(plot(run, type = "l"), "type")
})

test_that("its means make the figures of a comparison", {
  rows <- run[run$metric == "tvd" & run$size == 16, ]
  both <- merge(plot(run, type = "means")$data, rows)
  expect_equal(sort(both$estimate), sort(rows$mean))
  expect_equal(plot_metrics(run)$data$reference_estimate, rows$mean)
  expect_setequal(plot_map(run, size = 4)$data$name, c(rows$from, rows$to))
})

test_that("a table shows its medians and maxima beside the square-root law", {
  table <- stability_table(run)
  plot <- plot(table)
  expect_equal(split(plot$data$sd, plot$data$summary), as.list(table)[c("median", "max")])
  guide <- drawn_layer(plot, "GeomLine")
  expect_equal(diff(guide$y)[c(1, 3)] / diff(guide$x)[c(1, 3)], c(-0.5, -0.5))
  expect_match(drawn_text(plot), "exceed half", all = FALSE)
  expect_drawn(plot(table[table$size == 4, ]), "Median over pairs")
})

test_that("a table without spread has no logarithmic plot", {
  table <- stability_table(run[is.na(run$sd), ])
  expect_error(plot(table), class = "repcompare_error_undefined")
})
