test_that("the ceiling's chance level is the ceiling of subjects shuffled apart", {
  set.seed(1)
  model <- model_kernels("a", 10)
  subjects <- noisy_subjects(model$a, noise = 0.3)
  run <- function(subjects, permutations) {
    metrics <- c("tvd", "cka_distance")
    compare_group(model, subjects, metrics, permutations, method = "exact", identity = FALSE)
  }
  group <- run(subjects, 199)
  shuffled <- replicate(30, simplify = FALSE, {
    run(lapply(subjects, \(kernel) take_stimuli(kernel, sample(10))), 19)
  })
  expect_near(group$ceiling_chance, rowMeans(sapply(shuffled, `[[`, "ceiling")), 0.03)
  expect_equal(group$ceiling_p_value, c(0.005, 0.005))
  expect_near(mean(sapply(shuffled, `[[`, "ceiling_p_value")), 0.525, 0.15)
  expect_output(print(shuffled[[1]]), "ceiling is not clearly below.*rank_models")
  expect_no_match(capture.output(print(group)), "not clearly")
})

test_that("a subject with a negative trace does not enter the average upside down", {
  set.seed(2)
  kernel <- double_centre(model_kernels("a")$a)
  subjects <- list(kernel, kernel - 20 * double_centre(diag(8)))
  expect_equal(compare_group(kernel, subjects, "rsa_distance", 1)$ceiling, 0)
  ranking <- rank_models(kernel, subjects, "rsa_distance", over = "stimuli")
  expect_equal(ranking$ceiling$estimate, 0)
})
