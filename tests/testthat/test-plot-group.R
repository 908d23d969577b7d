test_that("the profile draws the means, chance and the ceiling", {
  set.seed(1)
  models <- model_kernels(c("net/2", "other", "net/1", "more"))
  group <- compare_group(models, noisy_subjects(models[[1]]), "tvd", 9, method = "exact")
  picture <- plot(group)
  expect_equal(levels(picture$data$model), c("net/2", "net/1", "other", "more", "identity"))
  expect_equal(picture$data$mean, group$mean)

  layers <- ggplot2::ggplot_build(picture)$data
  expect_equal(layers[[1]]$ymax, group$ceiling[1] + group$ceiling_se[1])
  expect_equal(layers[[2]]$yintercept, group$ceiling[1])
  expect_equal(layers[[3]]$yintercept, group$ceiling_chance[1])
  expect_equal(layers[[5]]$y, group$chance)
  expect_equal(layers[[6]]$y, group$mean[c(1, 3)])
  expect_equal(as.numeric(layers[[7]]$x), c(1, 3, 2, 4, 5))
  expect_equal(layers[[8]]$ymin, group$mean - group$subject_se)
})

test_that("a single model and several metrics draw without complaint", {
  set.seed(2)
  models <- model_kernels("a")
  group <- compare_group(models, noisy_subjects(models$a), permutations = 9, method = "exact")
  withr::local_pdf(NULL)
  expect_silent(print(plot(group)))
  expect_error(plot(group[0, ]), "no rows")
})
