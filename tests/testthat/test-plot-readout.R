plotted_readout <- function(...) {
  withr::local_seed(1)
  features <- feature_models(30, c("net/b" = 2, other = 2, "net/a" = 2))
  responses <- simulate_outputs(features[[3]], 10, 0.4, rep(1:30, 2))
  fit_readout(as_models(features), responses, rep(1:30, 2), ...)
}
fit <- plotted_readout(combine = TRUE)

test_that("models are drawn by layer, between chance and the ceiling", {
  drawn <- plot(fit)
  expect_equal(drawn_layer(drawn, "GeomPoint")$y, fit$models$estimate[c(1, 3, 2, 4)])
  expect_equal(drawn_layer(drawn, "GeomLine")$y, fit$models$estimate[c(1, 3)])
  expect_equal(ggplot2::layer_data(drawn, 2)$yintercept, mean(fit$ceiling))
  expect_drawn(drawn, c("a", "b", "net", "combined"))
  expect_drawn(plot(fit_readout(as_representation(iris[1:4]), iris$Species)), "Held-out accuracy")
})

test_that("one model is drawn against another, output by output", {
  points <- drawn_layer(plot(fit, "outputs", c("other", "net/a")), "GeomPoint")
  expect_equal(cbind(points$x, points$y), unname(fit$r2[, 2:3]))
  expect_equal(plot(fit, "outputs")$data$first, unname(fit$r2[, "net/a"]))
  expect_bad_argument(plot(fit, "outputs", "other"), "two")
})

test_that("unique shares are drawn within what each model explains alone", {
  drawn <- plot(fit, "variance")
  expect_equal(ggplot2::layer_data(drawn, 1)$xmax[3], mean(fit$r2[, 3]) - fit$chance[["r2"]])
  expect_equal(ggplot2::layer_data(drawn, 2)$xmax[3], mean(fit$unique[, 3]))
  expect_drawn(drawn, c("unique", "shared"))
  expect_bad_argument(plot(plotted_readout(), "variance"), "combine")
  expect_bad_argument(plot(plotted_readout(folds = 0)), "folds")
})
