test_that("a stability run gives its means, with the error of a mean over its subsets", {
  run <- function(correct) {
    withr::local_seed(1)
    stability(plot_kernels(), NULL, c(10, 5), 4, "tvd", method = "exact", correct = correct)
  }
  raw <- run(FALSE)
  means <- plotted_distances(raw)
  expect_equal(means$estimate, raw$mean[raw$size == 10])
  expect_equal(means$se, raw$sd[raw$size == 10] / 2)
  corrected <- run(TRUE)
  at_10 <- corrected[corrected$size == 10, ]
  shrinkage <- sqrt(1 - 10 / nrow(plot_kernels()[[1]]))
  expect_equal(plotted_distances(corrected)$estimate, at_10$mean)
  expect_equal(plotted_distances(corrected)$se, at_10$sd * shrinkage / 2)
  expect_match(plot_map(raw, size = 5)$labels$caption, ": 5 stimuli, noise 0.0476, exact")
  expect_bad_argument(plotted_distances(raw, 7), "10, 5")
})

test_that("the error of a mean over disjoint subsets is its spread between seeds", {
  withr::local_seed(1)
  kernels <- plot_kernels(c("a", "b", "c"))
  run <- function(...) stability(kernels, NULL, c(5, 10), 42, "cka_distance", threads = 1, ...)
  runs <- replicate(100, run(), simplify = FALSE)
  for (size in c(5, 10)) {
    means <- do.call(rbind, lapply(runs, \(x) as.data.frame(plotted_distances(x[6:1, ], size))))
    ratios <- by(means, paste(means$from, means$to), \(x) sqrt(mean(x$se^2)) / sd(x$estimate))
    expect_near(as.vector(ratios), rep(1, 3), 0.2)
  }
  independent <- run(correct = FALSE)
  expect_equal(plotted_distances(independent)$se, independent$sd[4:6] / sqrt(42))
  expect_s3_class(rbind(runs[[1]], runs[[2]]), "repcompare_stability")
})

test_that("what cannot be plotted is refused with the cause", {
  distances <- compare_kernels(plot_kernels(), metrics = "cka_angle")
  expect_bad_argument(plotted_distances(as.matrix(distances)), "compare_kernels")
  expect_bad_argument(plotted_distances(distances, 10), "stability")
  expect_bad_argument(plotted_distances(distances[0, ]), "no rows")
  distances$estimate <- NULL
  expect_bad_argument(plotted_distances(distances), "estimate")
})

test_that("factors and the empty rows that subsetting leaves change nothing", {
  distances <- compare_kernels(plot_kernels(), metrics = c("rsa_angle", "cka_angle"))
  edited <- distances[c(seq_len(nrow(distances)), NA), ]
  edited[c("from", "metric")] <- lapply(edited[c("from", "metric")], factor)
  expect_equal(plot(edited)$data, plot(distances)$data)
})

test_that("a table of distances that went through a text file can be plotted", {
  distances <- compare_kernels(plot_kernels(), metrics = c("tvd", "cka_angle"), method = "exact")
  path <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv(distances, path)
  table <- utils::read.csv(path, stringsAsFactors = TRUE)
  expect_equal(plot_map(table)$data, plot_map(distances)$data, tolerance = 1e-4)
  expect_equal(plot_metrics(table)$data, plot_metrics(distances)$data)
  expect_null(plot_map(table)$labels$caption)
  renamed <- transform(table, metric = toupper(metric))
  expect_drawn(plot_metrics(renamed, reference = "TVD"), "TVD")
})
