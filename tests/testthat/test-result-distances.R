set.seed(1)
kernels <- stats::setNames(random_kernels(10, 4), c("z", "b", "m", "a"))
distances <- compare_kernels(kernels, metrics = c("tvd", "cka_angle"))

test_that("subsets keep their class and settings while they keep the columns", {
  for (part in list(distances[2:3, ], subset(distances, metric == "tvd"), head(distances, 1))) {
    expect_s3_class(part, "repcompare_distances")
    expect_identical(attr(part, "settings"), attr(distances, "settings"))
  }
  expect_identical(class(distances[c("from", "estimate")]), "data.frame")
  expect_identical(distances[, "se"], distances$se)
  expect_named(attributes(as.data.frame(distances)), c("names", "row.names", "class"), TRUE)
})

test_that("tables made in different ways bind into a plain data frame", {
  expect_equal(rbind(distances[1:2, ], distances[-(1:2), ]), distances)
  mixed <- rbind(distances, compare_kernels(kernels, metrics = "tvd", method = "exact"))
  expect_identical(class(mixed), "data.frame")
  expect_identical(nrow(mixed), 18L)
})

test_that("matrices follow the kernels' order", {
  angles <- as.matrix(distances[rev(seq_len(nrow(distances))), ], "cka_angle")
  expect_identical(dimnames(angles), list(names(kernels), names(kernels)))
  expect_equal(angles["a", "b"], acos(cka(kernels$b, kernels$a)))
  expect_identical(angles, t(angles))
  expect_identical(unname(diag(angles)), numeric(4))
  expect_identical(c(as.dist(distances)), distances$estimate[distances$metric == "tvd"])
  expect_true(is.na(as.matrix(distances[distances$from == "z", ])["b", "m"]))
  expect_refused(as.matrix(distances, "jsd"), "argument", "\"tvd\", \"cka_angle\"")

  against <- compare_kernels(kernels[1:3], kernels[3:4], "cka_angle")
  expect_equal(as.matrix(against), angles[1:3, 3:4])
  expect_refused(as.dist(against), "argument", "against")
})

test_that("intervals are normal ones within the metric's range", {
  intervals <- confint(distances, "tvd", level = 0.9)
  sampled <- distances[distances$metric == "tvd", ]
  expect_equal(intervals$upper, sampled$estimate + qnorm(0.95) * sampled$se)
  expect_equal(intervals$lower, sampled$estimate - qnorm(0.95) * sampled$se)
  distances$se <- 10
  # Between indefinite kernels the CKA angle reaches pi.
  limits <- confint(distances)[1:2, c("lower", "upper")]
  expect_identical(unlist(limits, use.names = FALSE), c(0, 0, 1, pi))
})

test_that("printing says how the table was made and which error it shows", {
  expect_output(print(distances), "10 stimuli, noise 0.0909, 10,000 draws.*se is Monte Carlo error")
  expect_output(print(distances, n = 2), "10 more rows")
  expect_output(print(distances[0, ]), "Distances")
  expect_output(print(confint(distances)), "95% Monte Carlo intervals.*choice of stimuli")
  exact <- tvd(kernels$a, kernels$b, method = "exact", center = TRUE, readouts = 2)
  expect_output(print(exact), "centred, 2 readouts, exact")
})
