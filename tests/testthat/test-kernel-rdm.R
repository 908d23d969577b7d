test_that("each distance gives the centred kernel of its patterns", {
  set.seed(1)
  patterns <- random_features(7, 12) + 1
  rownames(patterns) <- letters[1:7]
  centred <- function(x) tcrossprod(scale(x, scale = FALSE))
  unit <- function(x) x / sqrt(rowSums(x^2))
  distances <- dist(patterns)
  expect_equal(rdm_to_kernel(distances, "euclidean"), centred(patterns))
  expect_equal(rdm_to_kernel(as.matrix(distances)^2, "squared_euclidean"), centred(patterns))
  expect_equal(rdm_to_kernel(c(distances)^2, "crossnobis"), unname(centred(patterns)))
  expect_equal(rdm_to_kernel(t(c(distances)), "euclidean"), unname(centred(patterns)))
  expect_equal(rdm_to_kernel(1 - tcrossprod(unit(patterns)), "cosine"), centred(unit(patterns)))
  expect_equal(
    rdm_to_kernel(1 - cor(t(patterns)), "correlation"),
    centred(unit(patterns - rowMeans(patterns)))
  )
})

test_that("what cannot be that kind of RDM is refused", {
  rdm <- as.matrix(dist(1:4))
  expect_refused(rdm_to_kernel(rdm), "argument", "distance.*crossnobis")
  expect_refused(rdm_to_kernel(rdm, "pearson"), "argument", "correlation")
  expect_refused(rdm_to_kernel(1:4, "euclidean"), "shape", "4 distances")
  expect_refused(rdm_to_kernel(rdm[, 1:3], "euclidean"), "shape", "4 x 3")
  expect_refused(rdm_to_kernel(list(1), "euclidean"), "type", "matrix")
  expect_refused(rdm_to_kernel(c(1, NA, 1), "euclidean"), "missing", "row 3, column 1")
  expect_refused(rdm_to_kernel(rdm + lower.tri(rdm), "euclidean"), "asymmetric", "transpose")
  expect_refused(rdm_to_kernel(rdm + 1 + lower.tri(rdm), "euclidean"), "asymmetric", "between runs")
  expect_refused(rdm_to_kernel(rdm + 1, "euclidean"), "distances", "between runs")
  expect_refused(rdm_to_kernel(diag(3), "euclidean"), "distances", "diagonal")
  expect_refused(rdm_to_kernel(c(1, -1, 1), "euclidean"), "distances", "crossnobis")
  expect_refused(rdm_to_kernel(rdm, "correlation"), "distances", "at most 2")
  expect_refused(rdm_to_kernel(rdm^2, "euclidean"), "distances", "squared again")
})

test_that("distances whose squares overflow are refused", {
  expect_refused(rdm_to_kernel(dist(1:3) * 1e200, "euclidean"), "range", "overflows")
})
