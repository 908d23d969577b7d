# What users stored with release 2.0 must open, print and plot. The fixtures are frozen.
stored <- stored_results(2)
results <- stored[!names(stored) %in% c("representation", "metric", "own_metric")]

test_that("stored representations and metrics still compute", {
  features <- release_features()
  expect_equal(linear_kernel(stored$representation), cov2cor(tcrossprod(scale(features[[1]]))))
  again <- compare_features(features[1:2], stored[c("metric", "own_metric")])
  expect_equal(again$estimate, stored$matched$estimate[2:3])
})

test_that("stored results print, convert and plot", {
  printed <- c(
    matched = "jaccard_distance\\(k = 3\\) +0.425.*norms +0.4867",
    advised = "0.07234.*the mean dominates net/early",
    jackknife = "0.154 +0.069 +0.0433 +0.373",
    baseline = "0.1537.*19 shuffles",
    description = "other +0.0126 +0.59 +2.42",
    explanation = "centred +0.752.*Direction 1, 28.3%.*k, e, f",
    conditions = "odd \\(3 runs\\).*-0.152",
    ranking = "6 subjects on 12 stimuli.*net/late +0.138",
    sites = "3 sites.*0.2611",
    site_tests = "net/late: p < 0.05 at 2 sites and in 1 cluster",
    evidence = "net/early +638.3.*0 +\n# Mixture"
  )
  expect_setequal(names(printed), names(results))
  for (name in names(results)) {
    expect_output(print(results[[name]]), printed[[name]])
    expect_identical(class(as.data.frame(results[[name]])), "data.frame")
    expect_gt(nrow(ggplot2::layer_data(plot(results[[name]]))), 0)
  }
  expect_drawn(plot(stored$matched), "Lengths of patterns")
  expect_true("best" %in% plot(stored$jackknife, best = TRUE)$data$match)
  expect_equal(test_sites(rep(list(stored$sites), 2))$estimate, stored$sites$estimate)
})

test_that("stored tables can be subset and bound", {
  for (x in Filter(is.data.frame, results)) expect_equal(rbind(x[1, ], x[-1, ]), x)
})
