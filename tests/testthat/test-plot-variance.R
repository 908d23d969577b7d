test_that("the variance is that of the paper's summands, worked out in plain R", {
  withr::local_seed(1)
  kernels <- plot_kernels(c("a", "b"), stimuli = 10)
  roots <- lapply(kernels, function(k) chol(0.5 * k / mean(diag(k)) + diag(0.5, 10)))
  log_density <- function(y, root) {
    -sum(log(diag(root))) - colSums(backsolve(root, y, transpose = TRUE)^2) / 2
  }
  summand_variance <- function(own, other) {
    y <- crossprod(own, matrix(rnorm(10 * 40000), 10))
    var(pmax(0, 1 - exp(log_density(y, other) - log_density(y, own))))
  }
  expected <- (summand_variance(roots$a, roots$b) + summand_variance(roots$b, roots$a)) / 4

  points <- plot_variance(kernels, metrics = "tvd", noise = 0.5, draws = 40000)$data
  expect_equal(as.character(points$method), c("paper", "monte_carlo"))
  expect_equal(points$variance[1] / expected, 1, tolerance = 0.04)
  exact <- tvd(kernels$a, kernels$b, noise = 0.5, method = "exact")$estimate
  expect_equal(points$distance, rep(exact, 2))
})

test_that("the variance predicts the default sampler's spread over seeds", {
  withr::local_seed(1)
  kernels <- plot_kernels(c("a", "b"), stimuli = 10)
  estimates <- replicate(200, tvd(kernels$a, kernels$b, draws = 100)$estimate)
  points <- plot_variance(kernels, metrics = "tvd")$data
  expect_equal(100 * var(estimates) / points$variance[2], 1, tolerance = 0.3)
})

test_that("metrics that are never sampled have no variance", {
  plot <- plot_variance(plot_kernels(), metrics = c("jsd", "dcor_distance"), draws = 100)
  expect_equal(plot$data$variance > 0, plot$data$metric == "jsd")
  expect_drawn(plot, c("1 - distance correlation", "The paper's"))
})
