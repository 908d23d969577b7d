rdm <- unname(as.matrix(dist(saved$features)))
convert <- function(rdm) rdm_to_kernel(rdm, "euclidean")

test_that("a triangle, a staircase or a missing diagonal gives the same kernel", {
  for (keep in list(`>`, `>=`, `<`, `<=`, `!=`)) {
    kept <- keep(row(rdm), col(rdm))
    expect_equal(convert(ifelse(kept, rdm, NA)), saved$centred)
    expect_equal(convert(rdm * kept), saved$centred)
    if (sum(kept) == 20) next
    rows <- lapply(1:5, function(i) rdm[i, kept[i, ]])
    expect_equal(convert(rows), saved$centred)
    expect_equal(convert(Filter(length, rows)), saved$centred)
  }
})

test_that("a triangle without its diagonal takes its names from both margins", {
  named <- name_kernel(ifelse(lower.tri(rdm), rdm, NA), letters[1:5])
  for (triangle in list(named[-1, -5], named[, -5])) {
    expect_equal(convert(triangle), name_kernel(saved$centred, letters[1:5]))
  }
})

test_that("a triangle of similarities is not taken for one without its diagonal", {
  similarities <- ifelse(upper.tri(rdm), NA, exp(-rdm))
  expect_refused(convert(similarities), "distances", "diagonal")
  covariances <- name_kernel(ifelse(upper.tri(rdm), NA, saved$kernel), letters[1:5])
  expect_refused(convert(covariances), "distances", "diagonal")
})
