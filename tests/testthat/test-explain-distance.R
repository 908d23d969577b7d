test_that("directions, patterns and influences match their definitions", {
  set.seed(1)
  kernels <- lapply(related_kernels(9, c(12, 14)), name_kernel)
  result <- explain_distance(kernels$x, kernels$y[9:1, 9:1], noise = 0.3)
  first <- oracle_covariance(kernels$x, 0.3)
  second <- oracle_covariance(kernels$y, 0.3)
  ratios <- result$directions$variance_ratio
  expect_equal(sort(ratios), sort(eigen(solve(first, second))$values))
  filters <- solve(first + second, result$patterns)
  expect_equal(colSums(filters * second %*% filters) / colSums(filters * first %*% filters), ratios)

  whole <- oracle_bhattacharyya(kernels$x, kernels$y, 0.3)
  expect_equal(result$directions$share, log((1 + ratios) / (2 * sqrt(ratios))) / 2 / whole)
  expect_false(is.unsorted(rev(result$directions$share)))
  expect_identical(result$directions$high[1], names(which.max(result$patterns[, 1])))

  without <- vapply(1:9, function(i) {
    log_det <- function(covariance) c(determinant(covariance[-i, -i])$modulus)
    log_det((first + second) / 2) / 2 - (log_det(first) + log_det(second)) / 4
  }, 1)
  expect_equal(result$stimuli, data.frame(stimulus = letters[1:9], influence = whole - without))
})

test_that("the parts are the distances that they are said to be", {
  set.seed(2)
  kernels <- related_kernels(10)
  parts <- withr::with_seed(3, explain_distance(kernels$x, kernels$y, shuffles = 7))$parts
  metrics <- c("tvd", "bhattacharyya")
  distances <- \(x, ...) compare_kernels(x, NULL, metrics, method = "exact", ...)$estimate
  spectra <- lapply(kernels, \(x) diag(pmax(eigen(double_centre(x))$values, 0)))
  chance <- withr::with_seed(3, {
    permutation_baseline(kernels, NULL, metrics, 7, method = "exact", center = TRUE)$chance
  })
  centred <- distances(kernels, center = TRUE)
  expected <- rbind(distances(kernels), centred, distances(spectra), chance)
  expect_equal(as.matrix(parts[metrics]), expected, ignore_attr = TRUE)
})

test_that("features that may have no kernel are explained as their kernels are", {
  set.seed(3)
  features <- related_features(60)
  for (center in c(FALSE, TRUE)) {
    run <- \(x) withr::with_seed(1, explain_distance(x$x, x$y, center = center, shuffles = 2))
    expected <- run(lapply(features, tcrossprod))
    actual <- without_kernels(run(lapply(features, as_representation)))
    expect_equal(actual$directions[1:5, ], expected$directions[1:5, ])
    expect_equal(actual$patterns[, 1:5], expected$patterns[, 1:5])
    expect_equal(actual[c("stimuli", "parts")], expected[c("stimuli", "parts")])
  }
})

test_that("a feature that only one side has is found, printed and drawn", {
  set.seed(4)
  words <- c("cat", "{dog}", "owl\n%s", paste("thing", 1:9))
  shared <- `rownames<-`(random_features(12, 40), words)
  knowing <- as_representation(cbind(shared, rep(c(15, -5), c(3, 9))))
  result <- explain_distance(as_representation(shared), knowing)
  expect_setequal(words[order(-result$patterns[, 1])[1:3]], words[1:3])
  expect_output(print(result), "spectra alone.*Direction 1, .*y varies.*high +[^\n]*\\{dog\\}")
  expect_drawn(plot(result), c("{dog}", "owl %s", "Pattern of direction 1"))
  expect_identical(as.data.frame(result), result$directions)
  shifted <- explain_distance(as_representation(shared), as_representation(shared + 1))
  expect_output(print(shifted), "Direction 1[^\n]*mostly in the mean")
})

test_that("equal and constant kernels are explained without an error", {
  same <- explain_distance(diag(1:4), 3 * diag(1:4))
  expect_output(print(same), "predictions are the same")
  expect_refused(plot(same), "undefined", "nothing to draw")
  expect_identical(is.na(explain_distance(diag(4), matrix(1, 4, 4))$parts$tvd), 1:4 > 1)
})
