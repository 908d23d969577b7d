test_that("a group's time course has lines, bands and marks", {
  set.seed(1)
  gains <- array(rnorm(10 * 2 * 8, sd = 0.1), c(10, 2, 8)) + 1:20 %in% 4:6
  gains[9, , ] <- NA
  tests <- test_sites(site_scores(gains, 10 * 1:10), "time", threshold = 0.001)
  picture <- plot(tests)
  layers <- ggplot2::ggplot_build(picture)$data
  expect_equal(-layers[[5]]$y, tests$estimate)
  expect_equal(abs(layers[[2]]$ymax - layers[[2]]$ymin), 2 * tests$subject_se)
  expect_equal(unique(layers[[3]]$x), c(40, 50, 60))
  expect_equal(layers[[4]]$x, c(40, 50, 60))
  expect_equal(-layers[[6]]$y, tests$estimate[tests$site == 100])
  expect_drawn(picture, c("Time", "a", "b"))
  expect_drawn(plot(tests, alpha = 1e-6), "Time")
})

test_that("one subject's sites draw in their order", {
  set.seed(2)
  scores <- compare_sites(model_kernels(), model_kernels(c("V2", "V1")))
  expect_equal(levels(plot(scores)$data$site), c("V2", "V1"))
  expect_drawn(plot(scores), c("V1", "One subject. Dashed: chance."))
  expect_drawn(plot(scores[1, ]), "V2")
})

test_that("the contrast rises upwards, with one subject's marks below it", {
  set.seed(3)
  trials <- outer(outer(rep(1:2, 10), rnorm(5)), c(0, 9, 9)) + rnorm(300)
  tests <- searchlight(diag(2), trials, rep(1:2, 10), rep(1:10, each = 2), permutations = 99)
  picture <- plot(tests)
  expect_equal(ggplot2::layer_data(picture, 4)$y, tests$estimate)
  dots <- drawn_layer(picture, "GeomPoint")
  expect_equal(dots$x, 2:3)
  expect_lt(max(dots$y), 0)
})
