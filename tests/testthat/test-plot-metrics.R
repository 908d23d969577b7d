distances <- withr::with_seed(1, compare_kernels(plot_kernels(), draws = 200))

test_that("each pair meets its own reference, whatever the order of the rows", {
  points <- plot_metrics(distances[order(distances$estimate), ], "cka_angle")$data
  cells <- cbind(points$from, points$to)
  expect_equal(nrow(points), 10)
  expect_equal(points$estimate, as.matrix(distances, "cka_angle")[cells])
  expect_equal(points$reference_estimate, as.matrix(distances, "tvd")[cells])
  r <- cor(points$estimate, points$reference_estimate)
  expect_equal(points$correlation, rep(r, 10))
  expect_equal(points$correlation_se, rep((1 - r^2) / sqrt(7), 10))
})

test_that("bars are the Monte Carlo intervals, and absent for exact values", {
  bars <- drawn_layer(plot_metrics(distances, "jsd"), "GeomLinerange")
  intervals <- confint(distances, "tvd")
  expect_equal(c(bars$xmin, bars$xmax), c(intervals$lower, intervals$upper))
  expect_null(drawn_layer(plot_metrics(distances, "rsa_angle", "cka_angle"), "GeomLinerange"))
})

test_that("undefined pairs do not count", {
  table <- ignore_undefined(compare_kernels(with_flat_kernel(plot_kernels()), method = "exact"))
  plot <- plot_metrics(table, "rsa_distance")
  defined <- plot_metrics(table[table$to != "flat", ], "rsa_distance")$data
  expect_equal(plot$data$correlation_se[1], defined$correlation_se[1])
  expect_drawn(plot, "Total variation distance")
  only_flat <- plot_metrics(table[table$to == "flat", ], "rsa_distance")
  expect_drawn(only_flat, "1 - RSA correlation\nr is undefined")
})

test_that("correlations are written to the precision of their error", {
  expect_equal(
    format_correlation(c(0.9998, 0.5, 0.25, 1, NA), c(2.3e-5, 0.043, NA, 0, NA)),
    c(
      "r = 0.999800 \u00b1 0.000023", "r = 0.500 \u00b1 0.043", "r = 0.250",
      "r = 1.000000 \u00b1 0.000000", "r is undefined"
    )
  )
})

test_that("there must be a reference and something to compare with it", {
  expect_bad_argument(plot_metrics(distances, reference = "hellinger"), "reference")
  expect_bad_argument(plot_metrics(distances, "tvd"), "no metric besides")
})

test_that("the bars of a stability run are not called Monte Carlo intervals", {
  run <- stability(plot_kernels(), NULL, 10, 3, c("tvd", "cka_angle"), method = "exact")
  expect_match(plot_metrics(run)$labels$caption, "Bars are 95% intervals for the means")
  expect_match(plot_metrics(distances)$labels$caption, "Bars are 95% Monte Carlo")
})
