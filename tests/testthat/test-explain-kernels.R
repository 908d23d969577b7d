test_that("the description matches its definitions, for kernels and both shapes of features", {
  set.seed(1)
  for (width in c(4, 40)) {
    x <- random_features(15, width) * rep(1 / seq_len(width), each = 15) + 0.5
    variances <- prcomp(x)$sdev^2
    expected <- c(
      15 * sum(colMeans(x)^2) / sum(x^2), variances[1] / sum(variances),
      sum(variances)^2 / sum(variances^2)
    )
    huge <- as_representation(1e160 * x)
    result <- describe_kernels(list(kernel = tcrossprod(x), features = huge))
    for (row in 1:2) expect_equal(unlist(result[row, 2:4], use.names = FALSE), expected)
    expect_identical(result$kernel, c("kernel", "features"))
    expect_equal(head(plot(result)$data$share, 4), variances[1:4] / sum(variances))
  }
})

test_that("dominant stimuli are named, longest first, even when they are many", {
  set.seed(2)
  for (width in c(10, 80)) {
    x <- `rownames<-`(random_features(40, width), paste0("token {", 1:40, "}"))
    one <- x
    one[7, ] <- 30 * x[7, ]
    many <- x
    many[1:12, 1] <- 1000 + 12:1
    features <- list(none = x, one = one, many = unname(many))
    result <- describe_kernels(lapply(features, as_representation))
    expect_identical(unclass(result$dominant), list(integer(), "token {7}", 1:12))
    centred <- rowSums(scale(one, scale = FALSE)^2)
    expect_equal(result$dominant_share[1:2], c(0, centred[[7]] / sum(centred)))
    expect_output(print(result), "token \\{7\\}.*1, 2 and 10 more.*stimuli dominate one, many")
    expect_output(print(result[1, ]), "Neither the mean")
    expect_identical(describe_kernels(as_representation(one + 1000))$dominant[[1]], "token {7}")
  }
})

test_that("constant and indefinite kernels of any size are described", {
  result <- describe_kernels(list(
    constant = matrix(2, 3, 3), indefinite = double_centre(diag(c(3, 3, -1, -1))), single = diag(1)
  ))
  expect_equal(result$mean_share, c(1, 0, 1))
  expect_identical(is.na(result$effective_rank), c(TRUE, FALSE, TRUE))
  expect_equal(result$negative_share, c(0, 1 / 5, 0))
  expect_output(print(result), "negative_share")
  expect_drawn(plot(result), "indefinite")
  expect_bad_argument(plot(result[1, ]), "no spectra")
  expect_refused(describe_kernels(matrix(1:4, 2)), "asymmetric", "not symmetric")
  expect_refused(describe_kernels(as_representation(numeric(5))), "zero", "all zero")
})

test_that("many kernels are drawn by network, with what dominates them", {
  result <- describe_kernels(example_kernels()[c(1, 12:15, 24:26)])
  text <- drawn_text(plot(result))
  expect_true(all(c("resnet18", "resnet50", "mean", "last") %in% text))
  expect_match(text, "mean dominates resnet18/fc, resnet50/fc", all = FALSE)
})
