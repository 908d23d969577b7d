test_that("every metric's standard error is that of a plain loop", {
  set.seed(1)
  kernels <- three_kernels(16)
  metrics <- names(built_in_metrics())
  result <- jackknife(kernels, metrics = metrics, readouts = 2)
  exact <- compare_kernels(kernels, metrics = metrics, method = "exact", readouts = 2)
  expect_equal(as.data.frame(result)[1:4], as.data.frame(exact)[1:4])
  replicates <- plain_replicates(kernels, 1:16, metrics = metrics, readouts = 2)
  expect_equal(result$stimulus_se, plain_se(replicates))
  expect_true(all(0 <= result$lower & result$lower < result$estimate))
  expect_true(all(result$estimate < result$upper))
  narrow <- jackknife(kernels, metrics = metrics, readouts = 2, level = 0.5)
  expect_true(all(narrow$lower > result$lower & narrow$upper < result$upper))
})

test_that("a difference is jackknifed stimulus by stimulus", {
  set.seed(2)
  kernels <- three_kernels(12)
  replicates <- plain_replicates(kernels, 1:12)
  result <- jackknife_difference(c(unused = list(diag(2)), kernels), c("z", "x"), 2:3)
  expect_equal(result$stimulus_se, plain_se(replicates[7:12, ] - replicates[1:6, ]))
  distances <- jackknife(kernels)$estimate
  expect_equal(result$estimate, distances[7:12] - distances[1:6])
  expect_identical(c(result$first[1], result$second[1]), c("z vs x", "x vs y"))
})

test_that("95% intervals cover the mean over samples of 50 and of 100 stimuli", {
  skip_on_cran()
  set.seed(3)
  for (stimuli in c(50, 100)) {
    results <- replicate(150, jackknife(related_kernels(stimuli), threads = 2), simplify = FALSE)
    field <- function(name) vapply(results, `[[`, numeric(6), name)
    truth <- rowMeans(field("estimate"))
    coverage <- rowMeans(field("lower") <= truth & truth <= field("upper"))
    expect_true(all(coverage >= 0.9 & coverage <= 0.99))
  }
})

test_that("intervals of a difference cover zero between equally distant representations", {
  set.seed(4)
  covers <- replicate(200, {
    x <- matrix(rnorm(50 * 4), 50)
    kernels <- lapply(list(x, x + rnorm(200), x + rnorm(200)), tcrossprod)
    result <- jackknife_difference(kernels, 1:2, c(1, 3), c("tvd", "cka_distance"), threads = 1)
    result$lower <= 0 & 0 <= result$upper
  })
  expect_true(all(rowMeans(covers) >= 0.9 & rowMeans(covers) <= 0.99))
})

test_that("groups are left out together, and can be named in any order", {
  set.seed(5)
  kernels <- lapply(related_kernels(12), `dimnames<-`, list(letters[1:12], letters[1:12]))
  groups <- setNames(c("p", "q", "r", "s")[c(1, 1, 1, 1, 2, 2, 3, 3, 3, 4, 4, 4)], letters[1:12])
  result <- jackknife(kernels, groups = groups)
  expect_equal(result$stimulus_se, plain_se(plain_replicates(kernels, groups)))
  expect_equal(jackknife(kernels, groups = factor(groups)[c(2:12, 1)]), result)
  expect_output(print(result), "4 groups")
})

test_that("kernels that come centred are centred again", {
  set.seed(6)
  kernels <- related_kernels(10)
  centred <- lapply(kernels, double_centre)
  expect_equal(jackknife(centred), jackknife(kernels, center = TRUE))
  expect_equal(
    jackknife(centred, center = FALSE)$stimulus_se,
    plain_se(plain_replicates(centred, 1:10, center = FALSE))
  )
})

test_that("intervals stay tight at the ends of the range", {
  set.seed(7)
  kernels <- related_kernels(20)
  for (scale in c(1, pi)) expect_lt(max(jackknife(kernels$x, kernels$x * scale)$upper), 1e-10)
  for (readouts in c(30, 1000)) {
    apart <- jackknife(kernels, metrics = c("tvd", "jsd"), readouts = readouts)
    expect_true(all(apart$lower > 0.999 & apart$upper <= 1))
  }
})

test_that("a metric that one stimulus keeps defined has no interval, and the rest stand", {
  set.seed(8)
  kernels <- list(x = related_kernels(6)$x, y = 1 + diag(c(1, 0, 0, 0, 0, 0)))
  expect_warning(
    result <- jackknife(kernels, metrics = c("tvd", "cka_distance")),
    class = "repcompare_warning_undefined"
  )
  expect_identical(is.na(result$estimate), c(FALSE, FALSE))
  expect_identical(is.na(result$lower), c(FALSE, TRUE))
})

test_that("results cannot be mistaken for Monte Carlo error, and draw no random numbers", {
  set.seed(9)
  kernels <- three_kernels(8)
  seed <- .Random.seed
  result <- jackknife(kernels, level = 0.9)
  expect_identical(.Random.seed, seed)
  expect_null(result$se)
  expect_identical(confint(result), result)
  expect_identical(confint(result, "jsd")$metric, rep("jsd", 3))
  expect_error(confint(result, level = 0.5), "level = 0.5")
  expect_output(print(result[1:2, ]), "stimulus_se.*90% intervals for the choice of stimuli")
  difference <- jackknife_difference(kernels, 1:2, 2:3)
  expect_output(print(difference[1, ]), "(x vs y) minus (y vs z)", fixed = TRUE)
  expect_output(print(rbind(difference, jackknife_difference(kernels, 1:2, c(1, 3)))), "x vs z")
})

test_that("bad arguments are refused", {
  set.seed(10)
  kernels <- three_kernels(6)
  expect_error(jackknife(kernels, level = 95), "level")
  expect_error(jackknife(kernels, groups = 3), "each of the 6 stimuli")
  expect_error(jackknife(kernels, groups = c(1:5, NA)), "each of the 6 stimuli")
  expect_error(jackknife(kernels, groups = rep(1:2, 3)), "at least 3")
  expect_error(jackknife(kernels_on(kernels, 1:2)), "at least 3")
  expect_error(jackknife_difference(kernels, 1:2), "`second` must name two")
  expect_error(jackknife_difference(kernels, 1:2, c("x", "w")), "such as x, y, z")
  for (pair in list("x", c(1, 1), c(1, 4), kernels$x)) {
    expect_error(jackknife_difference(kernels, pair, 1:2), "two different kernels")
  }
})

test_that("intervals widen when one stimulus makes most of the spread", {
  # 40 replicates with equal squared deviations, and 40 of which one holds nearly all.
  values <- rbind(c(0, rep(c(-1, 1), 20)), c(0, 39, rep(-1, 39)))
  kurtosis <- (39^4 + 39) / 40 / 39^2
  expect_equal(jackknife_spread(values, 0.9)$quantile, qt(0.95, c(39, 80 / (kurtosis - 1))))
})

test_that("intervals reach past 1 for indefinite kernels, whose CKA can be negative", {
  set.seed(12)
  kernels <- model_kernels(c("a", "b"), 12)
  kernels$b <- kernels$b - kernels$a
  result <- jackknife(kernels, metrics = "cka_distance")
  expect_true(all(diff(c(1, result$estimate, result$upper, 2)) > 0))
})
