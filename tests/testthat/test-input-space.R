test_that("volumes keep their geometry through everyday handling", {
  volumes <- as_volumes(matrix(as.double(1:240), 4))
  parts <- list(volumes[2:3, ], volumes[, -1], rbind(volumes, volumes))
  for (kept in c(parts, list(2 * volumes, scale(volumes)))) {
    expect_identical(space_of(kept, colnames(kept)), test_space())
  }
  expect_identical(volumes[, "1_2_0"], 45:48 + 0)
  expect_null(space_of(t(volumes), colnames(t(volumes))))
  expect_refused(rbind(volumes[, -1], volumes[, -2]), "space", "same voxels")
  expect_output(print(volumes), "4 volumes x 60 voxels.*5 x 4 x 3 voxels of 2 x 3 x 4 mm")
})
