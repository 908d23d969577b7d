test_that("every table of pairs, also from release 1, gives a matrix and a dist", {
  expected <- list(
    intervals = \(x) x$estimate[x$metric == "tvd"], jackknife = \(x) x$estimate[x$metric == "tvd"],
    baseline = \(x) x$estimate[x$metric == "tvd"], power = \(x) x$accuracy[x$readouts == 2],
    stability = \(x) x$mean[x$metric == "tvd" & x$size == 8], power_needed = \(x) x$readouts
  )
  for (name in names(expected)) {
    x <- stored_result(name)
    expect_identical(c(as.dist(x)), expected[[name]](x))
    expect_identical(as.matrix(x), t(as.matrix(x)))
  }
  selves <- lapply(c("jackknife", "power", "power_needed"), \(name) as.matrix(stored_result(name)))
  expect_identical(vapply(selves, `[`, 1, 1), c(0, 0.5, Inf))
})

test_that("a column and a size can be chosen", {
  run <- stored_result("stability")
  spread <- as.matrix(run, "cka_distance", "sd", at = 4)
  expect_identical(spread[lower.tri(spread)], run$sd[run$metric == "cka_distance" & run$size == 4])
  baseline <- stored_result("baseline")
  p_values <- as.matrix(baseline, column = "p_value")
  expect_identical(unname(p_values[1, ]), c(NA, baseline$p_value[c(1, 3)]))
  expect_bad_argument(as.matrix(run, at = 5), "4, 8")
  expect_bad_argument(as.matrix(run, column = "from"), "column")
  expect_bad_argument(as.matrix(run, c("tvd", "cka_distance")), "one metric")
  expect_bad_argument(as.matrix(stored_result("baseline"), at = 4), "does not apply")
  expect_bad_argument(as.matrix(stored_result("power"), "jsd"), "tvd")
})

test_that("differences have a matrix but no dist, and other tables are left to base R", {
  difference <- stored_result("jackknife_difference")
  expect_identical(c(as.matrix(difference)), difference$estimate[1])
  expect_bad_argument(as.dist(difference), "all pairs")
  group <- stored_result("group")
  expect_identical(as.matrix(group), as.matrix(as.data.frame(group)))
})

test_that("metrics may be objects, and one that goes below zero has no known diagonal", {
  minus <- new_metric("minus", function(x, y) -cor(c(x), c(y)))
  table <- compare_kernels(plot_kernels(), metrics = list("tvd", minus), method = "exact")
  expect_identical(as.matrix(table, metric("tvd")), as.matrix(table))
  expect_true(all(is.na(diag(as.matrix(table, minus)))))
  expect_refused(plot_map(table, minus), "range", "below zero")
})
