advice_for <- function(...) {
  paste(advice_lines(compare_kernels(..., method = "exact")), collapse = " ")
}

test_that("the example networks' heads get advice on their mean, in print and plot", {
  kernels <- example_kernels()[c("resnet18/layer4.1", "resnet18/avgpool", "resnet18/fc")]
  result <- compare_kernels(kernels, metrics = c("tvd", "cka_distance"), method = "exact")
  expect_output(print(result), "mean dominates resnet18/fc \\(96%\\)")
  expect_match(plot(result)$labels$caption, "center\\s=\\sTRUE")
  expect_null(advice_lines(result[result$to != "resnet18/fc", ]))
  expect_null(advice_lines(result[result$metric != "tvd", ]))
  expect_identical(advice_for(kernels, center = TRUE), "")
  expect_output(print(readouts_needed(kernels)), "mean dominates")
  groups <- rep(1:4, 50)
  expect_output(print(jackknife_difference(kernels, 1:2, 2:3, groups = groups)), "mean dominates")
})

test_that("one huge feature gets advice on every route, until it is standardised", {
  set.seed(1)
  features <- random_layers(60, 2, 12)
  features$layer2[, 1] <- 50 * features$layer2[, 1]
  members <- lapply(features, as_representation)
  expected <- "components dominate layer2 \\(effective rank 1.0\\), and"
  expect_match(advice_for(lapply(features, tcrossprod), NULL, "cka_distance"), expected)
  expect_match(advice_for(members), expected)
  expect_match(without_kernels(advice_for(members)), expected)
  expect_identical(advice_for(members, NULL, "alignment_distance"), "")
  expect_identical(advice_for(lapply(features, as_representation, standardize = TRUE)), "")
})

test_that("a name on both sides gets advice only for its own rows", {
  set.seed(2)
  features <- random_layers(20, 2)
  shifted <- list(layer1 = tcrossprod(features$layer1 + 9), layer2 = tcrossprod(features$layer2))
  result <- compare_kernels(lapply(features, tcrossprod), shifted, "tvd")
  expect_match(advice_lines(result[result$to == "layer1", ]), "layer1")
  expect_null(advice_lines(result[result$to == "layer2", ]))
})

test_that("well-behaved, low-rank and noisy indefinite kernels get none", {
  set.seed(3)
  for (width in c(1, 2, 3, 5, 100)) {
    expect_identical(advice_for(random_kernels(30, 2, width), NULL, "tvd"), "")
  }
  expect_identical(advice_for(example_kernels()[27:30]), "")
  noisy <- lapply(1:2, \(k) Reduce(`-`, model_kernels(c("a", "b"), 30, 40)) + 3 * diag(30))
  expect_identical(advice_for(noisy, NULL, "cka_distance"), "")
})

test_that("advice says which side is meant where both have the name", {
  base <- setNames(example_kernels()[c(6, 8)], c("first", "last"))
  tuned <- setNames(example_kernels()[c(6, 15)], names(base))
  expect_match(advice_for(base, tuned, pairs = "matched"), "dominates last of tuned \\(96%")
})
