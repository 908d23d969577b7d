test_that("the fit is that of plain R, with uneven repeats, runs and stimuli without responses", {
  set.seed(1)
  stimuli <- c(1:20, 3:9, 1, 1, 15)
  runs <- rep(c(1, 2, 3, 1), c(9, 8, 7, 6))
  for (width in c(4, 40)) {
    features <- random_features(25, width) + 2
    responses <- 5 * simulate_outputs(features, 3, 0.1, stimuli) + 10 * runs
    expected <- plain_readout(tcrossprod(features), responses, stimuli, runs, 19:25)
    for (model in list(tcrossprod(features), as_representation(features))) {
      fit <- fit_readout(model, responses, stimuli, runs, folds = 0)
      expect_equal(predict(fit, 19:25), expected[1:2], tolerance = 2e-3, ignore_attr = TRUE)
      expect_near(c(fit$noise), expected$noise, 2e-3)
      expect_near(c(fit$log_evidence), expected$log_evidence, 0.02)
      expect_equal(c(fit$intercept), colMeans(responses))
    }
  }
})

test_that("units, baselines, routes, rounding and threads change nothing", {
  set.seed(2)
  features <- feature_models(60, c(a = 5, b = 8))
  responses <- simulate_outputs(do.call(cbind, features), 300, 0.5)
  scores <- function(models, y = responses, ...) {
    fit_readout(models, y, combine = TRUE, folds = 3, ...)[c("r2", "unique", "noise", "models")]
  }
  expected <- scores(as_models(features), threads = 1)
  expect_identical(scores(as_models(features), threads = 2), expected)
  kernels <- list(a = 1e150 * tcrossprod(features$a), b = tcrossprod(features$b + 3))
  expect_equal(scores(kernels), expected)
  mixed <- list(a = as_representation(1e-200 * (features$a + 1e4)), b = tcrossprod(features$b))
  units <- 10^seq(-200, 200, length.out = 300)
  expect_equal(scores(mixed, sweep(responses + 50, 2, units, "*")), expected)
  wide <- cbind(features$b + 1e7, matrix(1, 60, 70))
  expect_equal(scores(as_models(list(a = features$a, b = wide))), expected, tolerance = 1e-6)
  rounded <- lapply(features, \(x) signif(tcrossprod(x), 6))
  expect_near(scores(rounded)$r2, expected$r2, 1e-4)
})

test_that("held-out scores are those of separate fits that never saw the fold", {
  set.seed(3)
  models <- as_models(feature_models(30, c(a = 4, b = 50)))
  stimuli <- c(1:30, 1:10)
  responses <- simulate_outputs(models$a$features, 6, 0.5, stimuli)
  folds <- c("x", "y", "z")[1 + stimuli %% 3]
  fit <- fit_readout(models, responses, stimuli, folds = folds, combine = TRUE)
  by_hand <- function(model) {
    predicted <- responses
    for (fold in unique(folds)) {
      out <- folds == fold
      apart <- fit_readout(models, responses[!out, ], stimuli[!out], folds = 0, combine = TRUE)
      predicted[out, ] <- predict(apart, stimuli[out], model)$mean
    }
    1 - colSums((responses - predicted)^2) / colSums(scale(responses, scale = FALSE)^2)
  }
  expect_equal(fit$r2, sapply(colnames(fit$r2), by_hand))
  expect_equal(fit$models$estimate, unname(colMeans(fit$r2)))
  expect_equal(fit$unique[, "a"], fit$r2[, "combined"] - fit$r2[, "b"])
})

test_that("run means are no part of the score, whether or not whole runs are held out", {
  set.seed(4)
  model <- as_representation(random_features(20, 3))
  stimuli <- c(replicate(4, sample(20)))
  runs <- rep(1:4, each = 20)
  responses <- simulate_outputs(model$features, 50, 0.5, stimuli)
  for (folds in list(5, runs)) {
    fit <- fit_readout(model, responses, stimuli, runs, folds)
    expect_equal(fit_readout(model, responses + 1e3 * runs^2, stimuli, runs, folds)$r2, fit$r2)
    expect_near(mean(fit$r2), fit$mean_ceiling - 0.04, 0.04)
  }
  noise <- colSums(residuals(lm(responses ~ factor(runs) + factor(stimuli)))^2) / 57
  whole <- colSums(residuals(lm(responses ~ factor(runs)))^2) / 76
  expect_equal(c(fit$ceiling), unname(1 - noise / whole))
})

test_that("a count of folds keeps repeats together and spreads every stretch and class", {
  positions <- c(100:1, 1:100, 0)
  folds <- spread_folds(positions, NULL, 5)
  expect_identical(folds[101:201], c(rev(folds[1:100]), 0))
  expect_equal(tabulate(folds), rep(40, 5))
  expect_true(all(table(folds[101:200], rep(1:5, each = 20)) >= 3))
  expect_true(all(table(folds[101:200], rep(1:5, 20)) >= 2))
  classes <- factor(seq_len(100) %% 13 < 2)
  expect_true(all(table(spread_folds(1:100, classes, 5), classes) >= 2))
})

test_that("the true models and their unique shares are recovered", {
  set.seed(5)
  features <- feature_models(300, c(a = 5, b = 5, c = 5, shared = 5))
  part <- function(name, share) sqrt(share) * simulate_outputs(features[[name]], 200, 0)
  responses <- part("a", 0.3) + part("b", 0.1) + part("shared", 0.2) + sqrt(0.4) * rnorm(6e4)
  models <- with(features, list(a = cbind(a, shared), b = cbind(b, shared), c = c))
  fit <- fit_readout(as_models(models), responses, combine = TRUE)
  # Least squares on the true features, corrected for their number.
  explained <- function(names) {
    x <- do.call(cbind, features[names])
    1 - mean(colSums(residuals(lm(responses ~ x))^2) / (299 - ncol(x)) / apply(responses, 2, var))
  }
  whole <- explained(c("a", "b", "shared"))
  alone <- c(explained(c("a", "shared")), explained(c("b", "shared")))
  expect_near(fit$unique_shares$estimate, c(whole - rev(alone), 0), 0.01)
  expect_equal(fit$unique_shares$p_adjusted < 0.05, c(TRUE, TRUE, FALSE))
  expect_near(fit$models$estimate, c(alone, 0, whole), 0.05)
  expect_true(all(fit$differences$p_adjusted < 0.01))
  expect_lt(mean(fit$weights[, "c"]), 0.05)
  expect_near(median(fit$scale[, "combined"]), 1, 0.05)
})

test_that("each output gets its own model, however many blocks they fill", {
  set.seed(6)
  features <- feature_models(40, c(a = 2, b = 2))
  responses <- do.call(cbind, lapply(features, simulate_outputs, 2500, 0.1))
  fit <- fit_readout(as_models(features), responses, folds = 0, combine = TRUE)
  expect_gt(mean((fit$weights[, "a"] > 0.5) == (seq_len(5000) <= 2500)), 0.97)
})

test_that("duplicated stimuli do not pass for an absence of noise, and an exact relation does", {
  set.seed(9)
  features <- random_features(60, 80) %*% diag(1 / 1:80)
  responses <- simulate_outputs(features, 50, 0.5)
  noise <- function(x, y) mean(fit_readout(as_representation(x), y, folds = 0)$noise)
  twice <- c(1:60, 1:10)
  expect_near(noise(features[twice, ], responses[twice, ]), noise(features, responses), 0.1)
  expect_lt(noise(features[, 1:30], simulate_outputs(features[, 1:30], 5, 0)), 1e-6)
})

test_that("a factor is classified", {
  labels <- replace(iris$Species, c(1, 150), NA)
  set.seed(1)
  models <- as_models(list(flower = iris[1:4], noise = random_features(150, 4)))
  folds <- rep_len(1:3, 150)
  fit <- fit_readout(models, labels, folds = folds)
  right <- unlist(lapply(1:3, function(fold) {
    apart <- fit_readout(models, replace(labels, folds == fold, NA), folds = 0)
    predict(apart, folds == fold, "flower")$class == labels[folds == fold]
  }))
  expect_equal(fit$accuracy[["flower"]], mean(right, na.rm = TRUE))
  expect_gt(fit$accuracy[["flower"]], 0.75)
  expect_equal(fit$models$p_value < 0.05, c(TRUE, FALSE))
  expect_equal(fit$chance[["accuracy"]], 50 / 148)
  expect_equal(rownames(fit$r2), levels(labels))
  expect_equal(fit_readout(models, as.character(labels), folds = folds)$models, fit$models)
  expect_output(print(fit), "3 classes, 148 trials.*accuracy")
})

test_that("constant and missing outputs give NA and a count, and missing trials are left out", {
  set.seed(7)
  model <- as_representation(random_features(20, 2))
  responses <- simulate_outputs(model$features, 4, 0.3)
  responses[, 2] <- 7
  responses[3, 4] <- Inf
  responses[20, ] <- NA
  expect_warning(fit <- fit_readout(model, responses), "1 constant, 1 missing") |>
    expect_message("1 trial")
  expect_equal(c(is.na(fit$r2)), c(FALSE, TRUE, FALSE, TRUE))
  expect_equal(fit$r2[c(1, 3), ], c(fit_readout(model, responses[-20, c(1, 3)], 1:19)$r2))
  expect_equal(c(is.na(predict(fit)$sd)), c(FALSE, TRUE, FALSE, TRUE))
  expect_output(print(fit), "give NA: 1 constant, 1 missing")
  sparse <- fit_readout(model, c(-1, rep(0, 19)))
  expect_true(is.finite(sparse$r2))
  expect_equal(sparse$settings$trials, 20)
})

test_that("stimuli and subjects are matched by name", {
  set.seed(8)
  features <- `rownames<-`(random_features(26, 3), sample(letters))
  model <- as_representation(features)
  stimuli <- list(x = sample(letters), y = rep(letters[1:15], 2))
  responses <- lapply(stimuli, \(own) unname(simulate_outputs(features, 5, 0.3, own)))
  group <- fit_readout(model, responses, rev(stimuli))
  alone <- fit_readout(model, `rownames<-`(responses$x, stimuli$x)[26:1, ])
  expect_equal(group$r2[1:5, ], c(alone$r2))
  expect_equal(group$subjects[1, -1], alone$models)
  expect_equal(group$models$estimate, mean(group$subjects$estimate))
  expect_equal(c(is.na(group$ceiling)), rep(c(TRUE, FALSE), each = 5))
  expect_equal(predict(group, c("q", "b"))$mean[, 1:5], predict(alone, c("q", "b"))$mean)
  expect_output(print(group), "2 subjects.*over subjects and stimuli")
})

test_that("bad input is refused with its cause", {
  models <- as_models(feature_models(12, c(a = 2, b = 2)))
  y <- random_features(12, 2)
  for (count in list(1, -2, 2.5, NA)) {
    expect_bad_argument(fit_readout(models, y, folds = count), "folds")
  }
  expect_bad_argument(fit_readout(models, y, folds = rep(1, 12)), "two labels")
  expect_bad_argument(fit_readout(models["a"], y, combine = TRUE), "at least two")
  expect_bad_argument(fit_readout(models, rep("a", 12)), "two classes")
  expect_bad_argument(fit_readout(models, list(y, gl(2, 6))), "mixes")
  expect_refused(fit_readout(models, t(y)), "stimuli", "t\\(\\)")
  expect_refused(fit_readout(models, y[1:3, ], 1:3), "stimuli", "three more trials")
  expect_refused(fit_readout(models, y, rep(1:2, 6)), "stimuli", "hold out runs")
  expect_refused(fit_readout(models, y * 0 + 1), "missing", "constant")
  expect_refused(fit_readout(-diag(12), y), "indefinite", "eigenvalue -1")
  names(models)[2] <- "combined"
  expect_refused(fit_readout(models, y, combine = TRUE), "names", "rename")
})
