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

test_that("a large feature in common does not align unrelated representations", {
  set.seed(2)
  shared <- rnorm(150)
  for (size in c(30, 1e3, 1e5)) {
    kernels <- lapply(1:2, \(i) tcrossprod(cbind(size * shared, random_features(150, 100))))
    found <- distance_of(kernels[[1]], kernels[[2]], "alignment_distance")
    expect_near(found, oracle_alignment(kernels[[1]], kernels[[2]]), 1e-5)
    expect_gt(found, 0.8)
  }
})

test_that("rounding to single precision adds nothing to the rank of a kernel", {
  set.seed(6)
  exact <- lapply(random_layers(60, 2, 8), \(x) tcrossprod(cbind(100 * x[, 1], x) + 3))
  rounded <- lapply(exact, signif, 7)
  found <- distance_of(rounded[[1]], rounded[[2]], "alignment_distance")
  expect_near(found, oracle_alignment(rounded[[1]], rounded[[2]]), 1e-9)
  expect_near(found, oracle_alignment(exact[[1]], exact[[2]]), 1e-3)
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

test_that("a shuffled summary gives what the shuffled kernel gives", {
  set.seed(7)
  kernels <- c(lapply(c(3, 5, 20), \(width) tcrossprod(random_features(12, width))), list(diag(12)))
  comparison <- prepare_comparison(
    kernels, NULL, find_metrics("alignment_distance"), comparison_settings()
  )
  orders <- replicate(3, sample(12), simplify = FALSE)
  found <- evaluate(comparison, make_samples(comparison, other_rows = orders))$estimate[, , 1]
  expected <- sapply(orders, function(order) {
    mapply(function(from, to) {
      if (to == 4) NA else oracle_alignment(kernels[[from]], kernels[[to]][order, order])
    }, comparison$pairs$from, comparison$pairs$to)
  })
  expect_equal(found, expected, tolerance = 1e-9)
})
