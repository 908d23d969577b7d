# What users stored with release 1.0 must open, print and plot. The fixtures are frozen.
stored <- stored_results(1)
tables <- Filter(is.data.frame, stored)

test_that("stored results print their settings and numbers", {
  printed <- c(
    distances = "12 stimuli, noise 0.107, exact.*net/late +tvd +0.7627",
    intervals = "95% Monte Carlo.*0.9247 +0.9247 +0.9247",
    stability = "5 subsets of a pool of 12: 4/8 stimuli.*0.336 +0.125",
    stability_table = "n=8 0.052/0.090",
    baseline = "0.9734 +0.0062 +0.05.*19 shuffles",
    group = "3 subjects.*net/early +tvd +0.8248",
    jackknife = "0.763 +0.058 +0.62 +0.872.*95%",
    jackknife_difference = "late. minus .net/early vs other.*-0.162 +0.049",
    power = "net/late +2 +0.9583",
    power_needed = "net/late +0.999 +7",
    selection = "4 of 12 stimuli.*1 3 4 8.*0.6739",
    evidence = "6 voxels.*net/late +51.1",
    sampled = "10,000 draws.*0.7622 +0.0012"
  )
  expect_setequal(names(printed), names(stored))
  for (name in names(stored)) expect_output(print(stored[[name]]), printed[[name]])
})

test_that("stored tables can be subset and bound", {
  for (x in tables) {
    expect_identical(class(x[1, ]), class(x))
    expect_identical(attr(x[1, ], "settings"), attr(x, "settings"))
    expect_equal(rbind(x[1, ], x[-1, ]), x)
    expect_identical(class(x[1:2]), "data.frame")
  }
})

test_that("stored results convert", {
  features <- release_features()
  expected <- oracle_baselines(features[[1]], features[[3]])[["cka_distance"]]
  expect_equal(as.matrix(stored$distances, "cka_distance")["other", "net/early"], expected)
  expect_identical(c(as.dist(stored$distances)), stored$distances$estimate[c(1, 3, 5)])
  expect_identical(dimnames(as.matrix(stored$sampled)), list("net/early", c("net/late", "other")))
  sampled <- stored$sampled
  expect_equal(confint(sampled)$upper, sampled$estimate + qnorm(0.975) * sampled$se)
  expect_identical(confint(stored$jackknife, "tvd")$lower, stored$jackknife$lower[c(1, 3, 5)])
  expect_identical(stability_table(stored$stability)$max, stored$stability_table$max)
})

test_that("stored results plot their numbers", {
  points <- function(x) drawn_layer(plot(x), "GeomPoint")
  expect_drawn(plot(stored$distances), sprintf("%.2g", stored$distances$estimate))
  expect_drawn(plot(stored$sampled), sprintf("%.2g", stored$sampled$estimate))
  separations <- dist(plot_map(stored$distances)$data[c("x", "y")])
  expect_near(c(separations), c(as.dist(stored$distances)), 1e-4)
  expect_identical(plot_metrics(stored$distances)$data$estimate, stored$distances$estimate[2 * 1:3])
  expect_equal(sort(points(stored$stability)$y), sort(stored$stability$sd))
  summaries <- c(stored$stability_table$median, stored$stability_table$max)
  expect_equal(sort(10^points(stored$stability_table)$y), sort(summaries))
  expect_equal(sort(points(stored$group)$y), sort(stored$group$chance))
  expect_equal(points(stored$evidence)$x[1:3], stored$evidence$pooled$log_evidence)
})
