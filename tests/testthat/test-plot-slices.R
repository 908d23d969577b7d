test_that("a map is drawn as slices in millimetres, around its peak", {
  set.seed(1)
  map <- small_map(c(5, 4, 12))
  map$estimate[map$site == "1_2_11"] <- 100
  picture <- plot(map)
  tiles <- drawn_layer(picture, "GeomTile")
  expect_equal(tiles[c("x", "y")], picture$data[c("x", "y")], ignore_attr = TRUE)
  expect_equal(nlevels(picture$data$slice), 5)
  expect_drawn(picture, c("z = 44", "x (mm)", "a", "b"))
  expect_equal(levels(plot(map, slices = c(9, 100))$data$slice), c("z = 8", "z = 44"))
  expect_drawn(plot(map[map$x == 8, ]), c("x = 8", "y (mm)", "z (mm)"))
  expect_drawn(plot(map[1, ]), "z = 0")
  expect_bad_argument(plot(map, slices = "all"), "millimetres")
})

test_that("significant voxels share one outline", {
  set.seed(2)
  map <- small_map(c(5, 4, 1), permutations = 9)
  map$p_adjusted[map$model == "a" & map$site %in% c("1_1_0", "2_1_0")] <- 0.01
  edges <- drawn_layer(plot(map), "GeomSegment")
  expect_equal(nrow(edges), 6)
  expect_equal(c(range(edges$x, edges$xend), range(edges$y, edges$yend)), c(5, 9, -4.5, -1.5))
})
