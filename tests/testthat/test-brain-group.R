test_that("the summary matches the subjects' own distances", {
  set.seed(1)
  models <- model_kernels(c("a", "b"), 12)
  subjects <- Map(`*`, noisy_subjects(models$a), c(1, 1e6, 1e-6, 3))
  metrics <- c("tvd", "cka_distance")
  run <- function(compare, ...) {
    set.seed(2)
    compare(..., metrics = metrics, draws = 300, center = TRUE)
  }
  group <- run(compare_group, models, subjects, permutations = 19)
  single <- run(permutation_baseline, c(models, list(identity = diag(12))), subjects,
    permutations = 19
  )
  over_subjects <- function(column, summary) {
    c(tapply(column, single[c("metric", "from")], summary)[2:1, ])
  }
  expect_equal(group$model, rep(c("a", "b", "identity"), each = 2))
  expect_equal(group$mean, over_subjects(single$estimate, mean))
  expect_equal(group$subject_se, over_subjects(single$estimate, sd) / 2)
  expect_equal(group$chance, over_subjects(single$chance, mean))
  expect_equal(group$p_value[-(3:4)], c(0.05, 0.05, 1, 1))

  unit <- lapply(subjects, \(kernel) kernel / norm(double_centre(kernel), "F"))
  ceilings <- sapply(1:4, function(s) {
    others <- list(average_kernels(subjects[-s], center = TRUE), Reduce(`+`, unit[-s]))
    run(compare_kernels, subjects[s], others)$estimate[c(1, 4)]
  })
  expect_equal(group$ceiling, rep(rowMeans(ceilings), 3))
  expect_equal(group$ceiling_se, rep(apply(ceilings, 1, sd) / 2, 3))
  expect_output(print(group[1, ]), "Distances to 4 subjects.*between subjects")
})

test_that("the identity is centred like the subjects, and only there where it is defined", {
  set.seed(3)
  models <- lapply(model_kernels("a"), double_centre)
  subjects <- lapply(noisy_subjects(models$a, 2), double_centre)
  run <- function(...) {
    compare_group(..., metrics = c("tvd", "rsa_distance"), permutations = 1, method = "exact")
  }
  group <- expect_silent(run(models, subjects))
  expect_equal(paste(group$model, group$metric), c("a tvd", "a rsa_distance", "identity tvd"))
  expected <- compare_kernels(diag(8) - 1 / 8, subjects, "tvd", method = "exact")
  expect_equal(group$mean[3], mean(expected$estimate))
  expect_equal(run(models, subjects, identity = FALSE)$model, c("a", "a"))
  expect_error(run(list(identity = models$a), subjects), class = "repcompare_error_names")
  expect_warning(run(list(white = diag(8) - 1 / 8), subjects), "2 results.*white")
})

test_that("printing points out an identity that beats every model", {
  set.seed(4)
  models <- model_kernels("a")
  printed <- function(noise) {
    group <- compare_group(models, noisy_subjects(models$a, 3, noise), "tvd", 1, center = TRUE)
    any(grepl("identity is nearest by tvd", capture.output(print(group))))
  }
  expect_true(printed(noise = 0.95))
  expect_false(printed(noise = 0.05))
})

test_that("a group needs two subjects", {
  models <- model_kernels()
  expect_error(compare_group(models, models$a), "two subjects")
  expect_error(compare_group(models), "two subjects")
})

test_that("two subjects give a ceiling but no standard error for it", {
  set.seed(1)
  kernels <- model_kernels()
  group <- compare_group(kernels[1], kernels[2:3], "tvd", 1, method = "exact", identity = FALSE)
  expect_equal(group$ceiling, tvd(kernels$b, kernels$c, method = "exact")$estimate)
  expect_identical(group$ceiling_se, NA_real_)
})

test_that("a user's own metric never meets the identity", {
  set.seed(20)
  kernels <- random_kernels(8)
  own <- new_metric("lengths", function(x, y) 1 - cor(diag(x), diag(y)))
  result <- expect_silent(compare_group(kernels[1], kernels[2:3], own, 5))
  expect_identical(result$model, "layer1")
})
