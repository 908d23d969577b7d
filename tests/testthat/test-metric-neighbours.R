neighbour_distances <- function(x, y, k, ...) {
  names <- c("mutual_knn_distance", "jaccard_distance", "second_order_cosine_distance")
  distance_of(tcrossprod(x), tcrossprod(y), lapply(names, metric, k = k), ...)
}

test_that("the neighbour metrics follow their definitions, and centre only if asked", {
  set.seed(1)
  layers <- lapply(random_layers(40, 2, width = 6, step = 0.8), `+`, 1)
  centred <- lapply(layers, scale, scale = FALSE)
  for (k in c(1, 10, 39)) {
    expect_near(
      neighbour_distances(layers[[1]], layers[[2]], k),
      oracle_neighbour_distances(layers[[1]], layers[[2]], k), 1e-12
    )
    expect_near(
      neighbour_distances(layers[[1]], layers[[2]], k, center = TRUE),
      oracle_neighbour_distances(centred[[1]], centred[[2]], k), 1e-12
    )
  }
})

test_that("tied neighbours share their places, whatever the order and the rounding", {
  set.seed(2)
  x <- matrix(sample(1:2, 120, replace = TRUE), 30)
  y <- cbind(x[, 1:2], matrix(sample(0:1, 60, replace = TRUE), 30))
  order <- sample(30)
  turned <- 0.37 * x[order, ] %*% random_rotation(4)
  expected <- oracle_neighbour_distances(x, y, 8)
  expect_near(neighbour_distances(turned, y[order, ], 8), expected, 1e-12)
  expect_near(neighbour_distances(turned, x[order, ], 8), 0, 1e-12)
  expect_near(neighbour_distances(turned + 100, x[order, ], 8, center = TRUE), 0, 1e-12)
})

test_that("categories that are larger than k have the share of their members in common", {
  coarse <- diag(2)[rep(1:2, each = 6), ]
  fine <- diag(4)[rep(1:4, each = 3), ]
  expect_equal(neighbour_distances(coarse, fine, 2), c(1 - 2 / 5, 1 - 0.8 / 3.2, 1))
  expect_equal(neighbour_distances(fine, fine, 2), c(0, 0, 0))
})

test_that("a zero pattern is equally far from all others", {
  set.seed(3)
  x <- random_features(12, 4)
  y <- random_features(12, 4)
  apart <- rbind(cbind(x, 0)[-12, ], c(0, 0, 0, 0, 1))
  expect_equal(neighbour_distances(rbind(x[-12, ], 0), y, 3), neighbour_distances(apart, y, 3))
})

test_that("too few stimuli for k are refused by name", {
  expect_refused(
    distance_of(diag(10), diag(1:10), "jaccard_distance"), "stimuli",
    "jaccard_distance.*at least 11 stimuli, not 10"
  )
})
