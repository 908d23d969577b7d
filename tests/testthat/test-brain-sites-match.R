test_that("subjects' voxels are paired by place, whatever their masks and grids", {
  set.seed(1)
  # Shifted by a voxel, and with the first axis the other way round.
  flipped <- test_space(origin = c(4, -9, 0))
  flipped$affine[1, 1] <- 2
  maps <- list(small_map(used = 1:50), small_map(used = 60:8), small_map(space = flipped))
  tests <- test_sites(maps)
  rows <- do.call(rbind, lapply(maps, as.data.frame))
  place <- function(x) paste(x$x, x$y, x$z, x$model)
  expect_equal(tests$estimate, c(tapply(rows$estimate, place(rows), mean)[place(tests)]),
    ignore_attr = TRUE
  )
  expect_equal(sum(tests$subjects), nrow(rows))
  expect_equal(attr(tests, "space")$size, c(6, 5, 3))
  between <- small_map(space = test_space(origin = c(11, -6, 0)))
  expect_refused(test_sites(c(maps, list(between))), "space", "different grids")
})

test_that("clusters follow from the voxels' places", {
  set.seed(2)
  maps <- replicate(5, small_map(used = c(1:20, 41:55)), simplify = FALSE)
  places <- voxel_places(unique(maps[[1]]$site))
  expected <- test_sites(lapply(maps, as.data.frame), places, threshold = 0.4)
  expect_equal(test_sites(maps, threshold = 0.4)$p_cluster, expected$p_cluster)
  expect_gt(max(table(expected$cluster)), 1)
})

test_that("other sites are paired by name, and by position only if that is the same", {
  set.seed(3)
  subject <- function(sites) site_scores(array(rnorm(sites), c(length(sites), 1, 1)), sites)[[1]]
  subjects <- function(...) test_sites(lapply(list(...), subject))$subjects
  expect_equal(subjects(c("V1", "V2"), c("IT", "V2 ")), c(1, 2, 1))
  expect_equal(subjects(c(1, 2, 3), c(1, 2)), c(2, 2, 1))
  expect_refused(subjects(1:3, 1:2), "sites", "no names")
  expect_refused(subjects(0:2, 0:1), "sites", "no names")
  expect_refused(subjects(1:3, c(2, 3, 4)), "sites", "no names")
  expect_refused(subjects(c("a", "b"), c("c", "d")), "sites", "different names")
})
