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
  expect_refused(rdm_to_kernel(c(1, Inf, 1), "euclidean"), "missing", "row 3, column 1")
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

test_that("missing stimuli and pairs stay missing, and the other distances are kept", {
  squared <- unname(as.matrix(dist(saved$features)))^2
  squared[2, -2] <- squared[-2, 2] <- squared[1, 4] <- squared[4, 1] <- NA
  kernel <- rdm_to_kernel(as.dist(sqrt(squared)), "euclidean")
  expect_equal(unname(outer(diag(kernel), diag(kernel), `+`) - 2 * kernel), replace(squared, 7, NA))
  squared[1, 4] <- squared[4, 1] <- sum((saved$features[1, ] - saved$features[4, ])^2)
  kernel <- rdm_to_kernel(squared, "squared_euclidean")
  expect_equal(kernel[-2, -2], tcrossprod(scale(saved$features[-2, ], scale = FALSE)))
})
