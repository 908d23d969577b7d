#' Do models still disagree once both have seen the data?
#'
#' Computes the distance between two fitted readouts' joint predictions of new responses to
#' `stimuli`, for each output, and averages it over the outputs. [compare_kernels()] asks the same
#' before any data. Near 0, measuring these stimuli would hardly tell the two models apart.
#'
#' The predictions differ in their means as well as their covariances, and the distances are exact
#' integrals, without sampling. Each output's prediction is taken as a Gaussian with the means and
#' the total variance of [predict()][predict.repcompare_readout], and the covariance pattern of its
#' median noise share. Distances grow with the number of stimuli, and the time with its cube.
#'
#' @param fit The result of [fit_readout()], with at least two models.
#' @param metrics Any of `"tvd"`, `"jsd"` and `"js_divergence"`: see [metrics].
#' @inheritParams predict.repcompare_readout
#' @return A data frame with a row for each pair of models and each metric: `from`, `to`, `metric`
#'   and `estimate`. [plot_map()] takes it.
#' @examples
#' parts <- list(sepals = iris[1:2], petal_length = iris[3], both = iris[1:3])
#' seen <- seq(1, 150, by = 2)
#' fit <- fit_readout(lapply(parts, as_representation), iris$Petal.Width[seen], seen, folds = 0)
#' compare_readouts(fit, stimuli = c(2, 52, 102))
#' @export
compare_readouts <- function(fit, stimuli = NULL, metrics = c("tvd", "jsd"), threads = NULL, ...) {
  check_dots(...)
  if (!inherits(fit, "repcompare_readout")) refuse_argument(fit, "a result of fit_readout()", "fit")
  metrics <- unique(check_strings(as_text(metrics), "metrics"))
  for (metric in metrics) check_choice(metric, c("tvd", "jsd", "js_divergence"), "metrics")
  threads <- thread_count(threads)
  inputs <- fit$inputs
  readouts <- readout_names(inputs)
  if (length(readouts) < 2) fail("argument", "{.arg fit} has one model, and so no pair to compare.")
  targets <- target_stimuli(stimuli, inputs)
  check_stimulus_limit(length(targets), "Choose fewer `stimuli`.")

  distances <- in_core_by_subject(
    "Comparing readouts", threads, core_compare_readouts, inputs, targets,
    tvd = "tvd" %in% metrics, divergence = any(metrics != "tvd")
  )
  means <- lapply(distances, function(each) {
    each$jsd <- sqrt(pmax(each$js_divergence, 0))
    do.call(rbind, lapply(each[metrics], colMeans))
  })
  pairs <- pairs_among(readouts)
  data.frame(
    from = rep(pairs$first, each = length(metrics)), to = rep(pairs$second, each = length(metrics)),
    metric = metrics, estimate = c(Reduce(`+`, means)) / length(means)
  )
}
