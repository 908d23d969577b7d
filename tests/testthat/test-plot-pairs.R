test_that("every table of pairs draws each of its types, also from release 1", {
  for (name in c("intervals", "baseline", "jackknife", "power", "power_needed")) {
    x <- stored_result(name)
    for (type in plot_types(plotted_pairs(x, NULL))) {
      expect_match(drawn_text(plot(x, type = type)), "12 stimuli, noise 0.107", all = FALSE)
    }
  }
  expect_bad_argument(plot(stored_result("distances"), type = "curve"), "type")
  expect_bad_argument(plot(stored_result("distances"), type = "line", best = TRUE), "heatmap")
  expect_bad_argument(plot(stored_result("power"), best = TRUE), "distances")
})

test_that("points carry their intervals and chance levels", {
  for (x in list(stored_result("jackknife"), stored_result("jackknife_difference"))) {
    expect_setequal(drawn_layer(plot(x), "GeomPoint")$x, x$estimate)
    bars <- drawn_layer(plot(x), "GeomLinerange")
    expect_setequal(c(bars$xmin, bars$xmax), c(x$lower, x$upper))
  }
  baseline <- stored_result("baseline")
  expect_setequal(drawn_layer(plot(baseline), "GeomPoint")$x, baseline$chance)
})

test_that("power is a curve for each pair, without what cannot be reached", {
  power <- stored_result("power")
  curves <- drawn_layer(plot(power), "GeomLine")
  expect_equal(c(10^curves$x, curves$y), c(power$readouts, power$accuracy))
  kernels <- plot_kernels(c("a", "b"))
  needed <- readouts_needed(c(kernels, list(copy = kernels$a)), accuracy = c(0.8, 0.9))
  expect_equal(10^drawn_layer(plot(needed), "GeomPoint")$x, needed$readouts[needed$readouts < Inf])
  expect_match(drawn_text(plot(needed)), "left out", all = FALSE)
  for (type in c("heatmap", "points")) expect_drawn(plot(needed, type = type), "Accuracy 0.9")
})

test_that("users' metrics keep their labels in every plot", {
  own <- new_metric("gap", function(x, y) mean(abs(x - y)), label = "Mean {gap}", range = c(0, Inf))
  metrics <- list("cka_angle", own)
  table <- compare_kernels(plot_kernels(), metrics = metrics)
  run <- stability(plot_kernels(), NULL, c(5, 10), 3, metrics)
  plots <- list(
    plot(table, own), plot(confint(table)), plot_map(table, own), plot_metrics(table, NULL, own),
    plot(run), plot(run, own, "means"), plot(stability_table(run))
  )
  for (plot in plots) expect_match(drawn_text(plot), "Mean {gap}", fixed = TRUE, all = FALSE)
})
