test_that("the alignment distance follows its definition at any rank", {
  for_each_instruction_set(function() {
    set.seed(1)
    for (stimuli in c(3, 9, 60)) {
      for (width in c(1, 5, 80)) {
        kernels <- lapply(random_layers(stimuli, 2, width), \(features) tcrossprod(features + 1))
        expect_near(
          distance_of(kernels[[1]], kernels[[2]], "alignment_distance"),
          oracle_alignment(kernels[[1]], kernels[[2]]), 1e-9
        )
      }
    }
  })
})

test_that("the alignment's chance level is the mean determinant over all orders of six stimuli", {
  set.seed(2)
  x <- tcrossprod(random_features(6, 9))
  y <- tcrossprod(random_features(6, 3))
  shuffled <- lapply(all_orders(6), \(order) y[order, order])
  first <- oracle_alignment_covariance(x)
  others <- lapply(shuffled, oracle_alignment_covariance)
  determinants <- vapply(others, \(second) det(first + second), 1)
  least <- prod(eigen(first)$values + eigen(others[[1]])$values)
  expect_length(determinants, 720)
  expect_near(
    compare_kernels(list(x = x), shuffled, "alignment_distance")$estimate,
    log(determinants / least) / log(mean(determinants) / least), 1e-9
  )
})

test_that("the alignment sees neither mean, scale nor spectrum", {
  set.seed(3)
  features <- scale(random_features(30, 12), scale = FALSE)
  kernel <- tcrossprod(features)
  alike <- list(tcrossprod(features + 5), 1e200 * kernel, kernel %*% kernel, kernel + diag(30))
  expect_near(compare_kernels(list(kernel), alike, "alignment_distance")$estimate, 0, 1e-12)
})

test_that("the alignment is undefined for a flat spectrum", {
  set.seed(4)
  for (flat in list(diag(40), 3 + 0.1 * diag(40), matrix(0.7, 40, 40))) {
    expect_warning(
      expect_identical(distance_of(flat, diag(1:40), "alignment_distance"), NA_real_),
      class = "repcompare_warning_undefined"
    )
  }
})

test_that("chance stays at 1 where the determinants would overflow", {
  set.seed(5)
  kernels <- lapply(1:2, \(i) tcrossprod(random_features(1100, 8)) + diag(runif(1100)))
  expect_near(distance_of(kernels[[1]], kernels[[2]], "alignment_distance"), 1, 0.02)
})
