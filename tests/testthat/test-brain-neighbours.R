site_neighbours <- function(neighbours, sites, same_order) {
  clusters <- cluster_links(neighbours, sites, same_order = same_order)
  lapply(unname(cluster_rule(clusters, length(sites), 0)$neighbours), \(own) sort(unique(own)))
}

test_that("voxels on a grid are neighbours if they share a face", {
  set.seed(1)
  coordinates <- which(array(runif(60) < 0.7, 3:5), arr.ind = TRUE) - 2
  coordinates <- coordinates[sample(nrow(coordinates)), ]
  touching <- unname(as.matrix(dist(coordinates))) == 1
  sites <- seq_len(nrow(coordinates))
  expected <- lapply(sites, \(site) which(touching[site, ]))
  expect_equal(site_neighbours(coordinates, sites, TRUE), expected)
  expect_equal(site_neighbours(data.frame(coordinates), sites, TRUE), expected)
  expect_refused(site_neighbours(2 * coordinates, sites, TRUE), "neighbours", "millimetres")
  expect_bad_argument(site_neighbours(coordinates / 2, sites, TRUE), "whole numbers")
  expect_refused(site_neighbours(coordinates, 1:3, TRUE), "neighbours", "have 3")
  expect_refused(site_neighbours(cbind(c(1, 2, 2)), 1:3, TRUE), "neighbours", "Row 3")
})

test_that("times are neighbours in the order of their numbers, or else as given", {
  expect_equal(site_neighbours("time", c(0.5, -1, 0), FALSE), list(3, 3, 1:2))
  expect_equal(site_neighbours("time", c("z", "a", "m"), TRUE), list(2, c(1, 3), 2))
  expect_refused(site_neighbours("time", c("z", "a"), FALSE), "neighbours", "different orders")
})

test_that("listed neighbours are mutual, and found by name", {
  listed <- list(w = 2, x = 2:3, y = NULL, z = 1)
  expect_equal(site_neighbours(listed, c("y", "z", "x"), FALSE), list(3, integer(), 1))
  expect_bad_argument(site_neighbours(list(2, 3), 1:2, TRUE), "by position")
  expect_bad_argument(site_neighbours("space", 1:2, TRUE), "by position")
})

test_that("an adjacency matrix is not taken for coordinates", {
  skip_if_not_installed("Matrix")
  adjacency <- diag(4)
  adjacency[cbind(c(1, 2, 4), c(4, 4, 1))] <- 1
  expected <- list(4, 4, integer(), 1:2)
  for (form in list(identity, as.data.frame, \(x) x > 0, \(x) Matrix::Matrix(x, sparse = TRUE))) {
    expect_equal(site_neighbours(form(adjacency), 1:4, TRUE), expected)
  }
  colnames(adjacency) <- c("Fz", "Cz", "Pz", "Oz")
  expect_equal(site_neighbours(adjacency, c("Oz", "Pz", "Fz"), FALSE), list(3, integer(), 1))
  expect_refused(site_neighbours(2 * adjacency, 1:4, TRUE), "neighbours", "adjacency.*0 and 1")
})
