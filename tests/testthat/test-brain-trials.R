test_that("stimuli are found by name, by position or by row name", {
  set.seed(1)
  kernels <- lapply(model_kernels(), name_kernel)
  shown <- sample(c(1:7, 1:5))
  y <- simulate_trials(kernels$a, shown, 20, 0.5)
  expected <- compare_evidence(kernels, y, shown)
  expect_equal(compare_evidence(kernels, y, letters[shown]), expected)
  expect_equal(compare_evidence(kernels, y, factor(letters[shown], rev(letters))), expected)
  expect_equal(compare_evidence(kernels, y, cbind(shown)), expected)
  expect_equal(compare_evidence(kernels, y, data.frame(shown)), expected)
  expect_equal(compare_evidence(kernels, `rownames<-`(y, letters[shown])), expected)
  expect_equal(compare_evidence(kernels, array(y, c(12, 4, 5)), shown), expected)

  ids <- 1e5 * (8:1)
  numbered <- lapply(kernels, name_kernel, sprintf("%.0f", ids))
  expect_equal(compare_evidence(numbered, y, ids[shown]), expected)
})

test_that("without labels there is one row per stimulus", {
  set.seed(2)
  kernels <- model_kernels()
  y <- simulate_trials(kernels$a, 1:8, 20, 0.5)
  expect_equal(compare_evidence(kernels, y), compare_evidence(kernels, y, 1:8))
  expect_error(compare_evidence(kernels, rbind(y, y)), "which stimulus each row shows")
})

test_that("labels that cannot be matched are refused", {
  kernels <- model_kernels()
  y <- matrix(rnorm(24), 8)
  named <- lapply(kernels, name_kernel)
  expect_error(compare_evidence(kernels, y, 0:7), "from 1 to 8", class = "repcompare_error_stimuli")
  expect_error(compare_evidence(kernels, y, letters[1:8]), "have no names")
  expect_error(compare_evidence(named, y, c(letters[1:7], "{z}")), "{z}", fixed = TRUE)
  expect_error(compare_evidence(name_kernel(diag(8), rep("a", 8)), y, rep("a", 8)), "Several")
  expect_error(compare_evidence(kernels, t(y), 1:8), "columns", class = "repcompare_error_shape")
  expect_error(compare_evidence(kernels, y, runs = c(1:7, NA)), "`runs` is NA for trial 8")
  expect_error(compare_evidence(kernels, y, runs = 1:8), class = "repcompare_error_runs")
})

test_that("constant and missing voxels are reported and do not stop the rest", {
  set.seed(3)
  kernels <- model_kernels()
  runs <- rep(1:2, each = 8)
  y <- simulate_trials(kernels$a, c(1:8, 1:8), 20, 0.5)
  spoilt <- cbind(0, runs / 10, c(NA, 1:15), c(Inf, 1:15), y, deparse.level = 0)
  expect_warning(
    result <- compare_evidence(kernels, spoilt, c(1:8, 1:8), runs), "4 of 24",
    class = "repcompare_warning_voxels"
  )
  clean <- compare_evidence(kernels, y, c(1:8, 1:8), runs)
  expect_equal(result$pooled, clean$pooled)
  expect_equal(result$posterior, cbind(matrix(NA, 3, 4), clean$posterior))
  expect_equal(result$voxels[1:5], c("constant", "constant", "missing", "missing", "used"))
  expect_output(print(result), "2 constant, 2 missing")

  expect_error(compare_evidence(kernels, matrix(1, 8, 3)), "Every voxel")
  expect_message(without <- compare_evidence(kernels, rbind(y[1:7, ], NA)), "1 trial")
  expect_equal(without, compare_evidence(kernels, y[1:7, ], 1:7))
})

test_that("a column that holds the labels is refused", {
  kernels <- lapply(model_kernels(), name_kernel)
  stimuli <- c(8:1, 1:8)
  runs <- rep(c(10, 20), each = 8)
  y <- random_features(16, 3)
  table <- data.frame(y, shown = stimuli)
  expect_refused(compare_evidence(kernels, table, stimuli), "labels", "shown.*equals `stimuli`")
  expect_refused(compare_evidence(kernels, table, letters[stimuli]), "labels", "shown")
  expect_refused(crossvalidated_kernel(cbind(y, runs), stimuli, runs), "labels", "equals `runs`")
  expect_silent(compare_evidence(kernels, cbind(y, c(stimuli[-16], 0)), stimuli, runs))
})

test_that("sorted words that meet unnamed kernels are refused", {
  words <- c("thumb", "index", "middle", "ring")
  means <- rowsum(random_features(8, 3), c(words, words))
  kernels <- model_kernels(stimuli = 4)
  expect_refused(compare_evidence(kernels, means), "stimuli", "look sorted")
  expect_refused(log_evidence(kernels, means), "stimuli", "index, middle")
  expect_silent(log_evidence(lapply(kernels, name_kernel, words), means))
})

test_that("accented labels from a file work in the C locale too", {
  set.seed(20)
  words <- c("K\u00e4se", "Brot", "\u00d6l")
  kernel <- name_kernel(diag(1:3), words)
  stimuli <- `Encoding<-`(rep(words, 2), "unknown")
  responses <- random_features(6, 4)
  run <- function() {
    list(
      crossvalidated_kernel(responses, stimuli, rep(1:2, each = 3)),
      compare_evidence(kernel, responses, stimuli)$pooled
    )
  }
  expect_identical(withr::with_locale(c(LC_CTYPE = "C"), run()), run())
})
