rank_metrics <- c("rsa_spearman_distance", "rsa_rho_a_distance", "rsa_tau_a_distance")

oracle_rank_distances <- function(x, y) {
  count <- length(x)
  ranks <- lapply(list(x, y), function(values) rank(values) - (count + 1) / 2)
  1 - c(
    stats::cor(x, y, method = "spearman"),
    12 * sum(ranks[[1]] * ranks[[2]]) / (count^3 - count),
    sum(sign(outer(x, x, "-")) * sign(outer(y, y, "-"))) / (count * (count - 1))
  )
}

test_that("rank correlations follow their definitions, also beside an outlier", {
  set.seed(1)
  for (stimuli in c(3, 8, 35)) {
    layers <- random_layers(stimuli, 2, width = 4, step = 1)
    layers[[1]][1, ] <- 1000 * layers[[1]][1, ]
    expect_near(
      distance_of(tcrossprod(layers[[1]]), tcrossprod(layers[[2]]), rank_metrics),
      oracle_rank_distances(c(dist(layers[[1]])), c(dist(layers[[2]]))), 1e-12
    )
  }
})

test_that("ties on both sides survive rounding, in any order of the stimuli", {
  set.seed(2)
  x <- matrix(sample(0:2, 75, replace = TRUE), 25)
  y <- cbind(x[, 1], sample(0:1, 25, replace = TRUE))
  order <- sample(25)
  turned <- lapply(list(x, y), \(one) tcrossprod(0.3 * one[order, ] %*% random_rotation(ncol(one))))
  expect_near(
    distance_of(turned[[1]], turned[[2]], rank_metrics),
    oracle_rank_distances(c(dist(x)), c(dist(y))), 1e-12
  )
})

test_that("a constant RDM is at chance where ties are broken at random", {
  expect_identical(distance_of(diag(6), diag(1:6), rank_metrics[2:3]), c(1, 1))
})
