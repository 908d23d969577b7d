kernel <- matrix(c(3, 1, 1, 1), 2, dimnames = rep(list(c("cat", "{dog}")), 2))
# Scaled to a mean variance of 1, with a fifth of noise.
covariance <- matrix(c(1.4, 0.4, 0.4, 0.6), 2)

test_that("the numbers are the joint and the conditional Gaussian", {
  plot <- plot_predictions(list(a = kernel), c("{dog}", "cat"), response = 2, noise = 0.2)
  expect_equal(plot$data, data.frame(
    name = "a", first_variance = 0.6, second_variance = 1.4, covariance = 0.4,
    mean = 2 * 0.4 / 0.6, sd = sqrt(1.4 - 0.4^2 / 0.6)
  ))
  expect_drawn(plot, c("Response to stimulus {dog}", "Density, given a response of 2"))
})

test_that("the curves are ellipses at one and two standard deviations, and the density", {
  plot <- plot_predictions(kernel, noise = 0.2)
  curves <- split(drawn_layer(plot, "GeomPath"), ~PANEL)
  radii <- sqrt(mahalanobis(curves[[1]][c("x", "y")], c(0, 0), covariance))
  expect_setequal(round(radii, 8), 1:2)
  expect_equal(curves[[2]]$x, dnorm(curves[[2]]$y, 0.4 / 1.4, sqrt(0.6 - 0.4^2 / 1.4)))
})

test_that("two of many stimuli are a margin of the whole prediction", {
  kernels <- plot_kernels()
  predictions <- plot_predictions(kernels, c(7, 3), center = TRUE)$data
  centred <- (diag(20) - 1 / 20) %*% kernels[[2]] %*% (diag(20) - 1 / 20)
  whole <- 5 / 6 * centred / mean(diag(centred)) + diag(1 / 6, 20)
  expect_equal(predictions$mean[2], whole[3, 7] / whole[7, 7])
})

test_that("many kernels are coloured by network", {
  plot <- plot_predictions(plot_kernels(c("input", paste0("net/", 1:8))))
  expect_length(unique(drawn_layer(plot, "GeomPath")$colour), 2)
  expect_drawn(plot, c("other", "net"))
})

test_that("it takes two different stimuli and one response", {
  expect_bad_argument(plot_predictions(kernel, 1), "two stimuli")
  expect_bad_argument(plot_predictions(kernel, c(1, 1)), "repeats")
  expect_bad_argument(plot_predictions(kernel, response = NA), "response")
})
