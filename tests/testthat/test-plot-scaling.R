test_that("points in a plane are recovered, at any scale and with a pair missing", {
  withr::local_seed(1)
  distances <- unname(as.matrix(dist(matrix(rnorm(16), 8))))
  for (scale in c(1e-9, 1e9)) {
    map <- scale_to_plane(replace(scale * distances, rbind(1:2, 2:1), NA))
    expect_equal(unname(as.matrix(dist(map$points))) / scale, distances, tolerance = 1e-5)
    expect_lt(map$stress, 1e-6)
  }
})

test_that("a regular tetrahedron becomes a square, whose stress is known", {
  expect_equal(scale_to_plane(1 - diag(4))$stress, sqrt(1 / 2 - sqrt(2) / 3), tolerance = 1e-6)
})

test_that("a general optimiser cannot lower the stress", {
  withr::local_seed(2)
  distances <- dist(matrix(rnorm(60), 12))
  stress <- function(points) sqrt(sum((dist(matrix(points, 12)) - distances)^2) / sum(distances^2))
  map <- scale_to_plane(as.matrix(distances))
  expect_equal(stress(map$points), map$stress)
  expect_lt(map$stress, stress(cmdscale(distances)))
  expect_equal(optim(map$points, stress, method = "BFGS")$value, map$stress, tolerance = 1e-5)
})

test_that("two points and equal points have a map", {
  expect_equal(scale_to_plane(3 - diag(3, 2))$points, cbind(c(-1.5, 1.5), 0))
  expect_equal(scale_to_plane(matrix(0, 3, 3)), list(points = matrix(0, 3, 2), stress = 0))
})
