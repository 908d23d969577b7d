test_that("95% of new responses lie within 1.96 standard deviations", {
  set.seed(1)
  features <- feature_models(140, c(few = 5, many = 200))
  groups <- Map(simulate_outputs, features[c(1, 1, 2)], 200, c(0.1, 0.9, 0.4))
  responses <- 3 + do.call(cbind, groups)
  fit <- fit_readout(as_models(features), responses[1:70, ], 1:70, folds = 0, combine = TRUE)
  for (model in c("few", "many", "combined")) {
    predicted <- predict(fit, model = model)
    expect_near(mean(abs(responses[71:140, ] - predicted$mean) < 1.96 * predicted$sd), 0.95, 0.01)
  }
})

test_that("kept predictions are those of fitting again", {
  set.seed(2)
  models <- as_models(feature_models(30, c(a = 3, b = 40)))
  responses <- `colnames<-`(simulate_outputs(models$a$features, 2, 0.3, 1:20), c("u", "v"))
  fit <- fit_readout(models, responses, 1:20, folds = 0, combine = TRUE)
  expect_length(fit$inputs$forecasts[[1]], 3)
  for (model in list("a", "b", NULL)) {
    again <- lapply(predict(fit, c(1, 25, 22, 25), model), \(values) values[-1, ])
    expect_equal(predict(fit, c(25, 22, 25), model), again)
  }
  expect_equal(colnames(predict(fit)$sd), c("u", "v"))
  expect_output(print(fit), "log_evidence")
})

test_that("unknown stimuli and models are refused", {
  fit <- fit_readout(model_kernels(), rnorm(8), folds = 0)
  expect_bad_argument(predict(fit, 1), "one of \"a\", \"b\"")
  expect_bad_argument(predict(fit, 1, "z"), "\"z\"")
  expect_refused(predict(fit, 9, "a"), "stimuli", "from 1 to 8")
  expect_bad_argument(predict(fit, diag(8), "a"), "names or positions")
  expect_bad_argument(predict(fit, newdata = 1), "Unknown argument")
})
