#' Fit a readout: encoding models and probes
#'
#' Which representation predicts these voxels, neurons or labels? Fits a Bayesian linear readout of
#' each model to each output, scores it on stimuli that it has not seen, and ranks the models. There
#' is no penalty to choose. `vignette("readout")` is the guide.
#'
#' @section The fit:
#' Each output has an intercept, a scale and a share of noise of its own, and each run a mean. The
#' prior over the noise share is learned from the outputs together (from about 4,000 of them, evenly
#' spread, where there are more), and each output's prediction is averaged over its posterior. That
#' is ridge regression, averaged over penalties by their evidence. Nothing depends on the units of
#' an output, or on a model's scale or mean.
#'
#' `combine = TRUE` does the same over mixtures of the kernels, which is banded ridge regression.
#' The mixtures are each model alone, equal parts of all, parts in proportion to what each explains
#' alone and, for up to five models, every pair. Each takes the time and memory of one model.
#'
#' A factor is fitted as one indicator per class, and the largest prediction names the class. With
#' very few features, that can overlook a class that lies between others.
#'
#' @section Held-out scores:
#' Each fold is predicted by a fit to the other folds alone, its prior and mixtures included.
#' \eqn{R^2} is 1 less the squared errors over the sum of squares around the runs' means. Predicting
#' without a model gives a little less than 0, which the result reports as `chance`. The ceiling is
#' the share of the variance that repeats of a stimulus have in common.
#'
#' A count of `folds` spreads the stimuli evenly over them, class by class for a factor, and uses no
#' random numbers. Where stimuli come in related groups, such as the words of a sentence or the
#' moments of a story, give the groups as `folds`.
#'
#' @section Intervals and tests:
#' They are for the mean over the outputs, and treat stimuli, and subjects if there are several, as
#' the sample, never outputs. Each stimulus helps to predict the others, which can double the
#' variance of a held-out score, so the jackknife's variance is doubled.
#'
#' A model's `p_value` asks whether its predictions covary with the held-out responses. With `runs`
#' or repeats, the rows are taken to be in the order of time, and the test allows for noise that
#' carries over from trial to trial. A difference or a unique share is significant only if the
#' better model is also better than chance. `p_adjusted` is by Holm's method.
#'
#' @param kernels The models: a named list of kernels or of features in [as_representation()], or
#'   one of them. They may hold stimuli that have no responses. Features that are fewer than the
#'   stimuli are fitted without a kernel.
#' @param responses A matrix of trials by outputs, a vector, or a factor to classify. Trials that
#'   are missing in every output are left out. Outputs that have other missing values or are
#'   constant give `NA`. For several subjects, a list; `stimuli`, `runs` and `folds` then hold for
#'   all, or are lists too.
#' @inheritParams compare_evidence
#' @param folds How many folds to hold out in turn, a label for each trial, or 0 for no held-out
#'   scores. A count never splits a stimulus's repeats.
#' @param combine Whether to add the model `"combined"`, which weighs the others for each output.
#' @param level The intervals' confidence level.
#' @return A list of class `repcompare_readout`, for [predict()][predict.repcompare_readout],
#'   [plot()][plot.repcompare_readout] and [compare_readouts()]. It holds the models and responses.
#'   These entries are matrices of outputs by models, where subjects' outputs follow one another:
#'   * `r2`: the held-out \eqn{R^2}.
#'   * `unique`: how far that of `"combined"` falls when it is fitted without each model.
#'   * `weights`: each model's share of the signal of `"combined"`.
#'   * `noise`, `scale` and `log_evidence`: the noise's share of the variance, the standard
#'     deviation of single trials, and the evidence in nats over noise alone.
#'   * `intercept` and `ceiling`, which have one column.
#'
#'   The rest sums them up. What does not apply is `NULL`.
#'   * `models`: a data frame with each `model`'s mean \eqn{R^2} as its `estimate`, with its
#'     standard error `se` over stimuli and subjects, `lower`, `upper`, `p_value` and `p_adjusted`.
#'     For a factor the `estimate` is the accuracy, and `r2` follows. Without folds it has the mean
#'     `log_evidence` and `noise`.
#'   * `differences`, `unique_shares` and `subjects`: the same for each pair of models, for each
#'     model's unique share, and for each subject's own scores.
#'   * `accuracy`, for a factor: each model's share of held-out trials that it classifies rightly.
#'   * `chance` and `mean_ceiling`: what the estimates would be without a model, and at best.
#'   * `outputs`: for each output, `"used"`, `"constant"` or `"missing"`.
#' @examples
#' layers <- example_kernels()[paste0("resnet18/", c("maxpool", "layer2.1", "layer4.1"))]
#'
#' # Simulate 50 voxels that read out the middle layer, and show each image twice.
#' signal <- t(chol(layers[[2]])) %*% matrix(rnorm(200 * 50), 200)
#' stimuli <- rep(1:200, 2)
#' responses <- scale(signal)[stimuli, ] + rnorm(400 * 50)
#' fit_readout(lapply(layers, unname), responses, stimuli)
#'
#' # A probe: which measurements tell the species apart?
#' parts <- list(sepals = iris[1:2], petals = iris[3:4])
#' fit_readout(lapply(parts, as_representation), iris$Species, combine = TRUE)
#' @export
fit_readout <- function(kernels, responses, stimuli = NULL, runs = NULL, folds = 5,
                        combine = FALSE, threads = NULL, level = 0.95, ...) {
  check_dots(...)
  check_flag(combine)
  check_probability(level)
  threads <- thread_count(threads)
  set <- readout_models(kernels, threads)
  if (combine) check_combination(names(set$kernels))
  given <- list(stimuli = stimuli, runs = runs, folds = folds)
  subjects <- by_subject(responses, given, \(...) readout_recording(..., set, threads))
  check_alike(subjects)
  inputs <- list(set = set, subjects = subjects, combine = combine)

  predicted <- if (is_worth_predicting(inputs)) seq_along(readout_names(inputs))
  fits <- in_core_by_subject(
    "Fitting", threads, core_fit, inputs, assess = TRUE, unseen_stimuli(inputs), predicted
  )
  result <- c(readout_outputs(fits, inputs), readout_tables(fits, inputs, level))
  inputs$forecasts <- lapply(fits, `[[`, "forecasts")
  settings <- c(recording_sizes(subjects), list(
    folds = vapply(subjects, \(subject) max(0, subject$folds), 1), level = level,
    is_probe = !is.null(subjects[[1]]$classes)
  ))
  structure(c(result, list(settings = settings, inputs = inputs)),
    class = "repcompare_readout", space = attr(responses, "space")
  )
}

check_combination <- function(models) {
  if (length(models) < 2) fail("argument", "To {.arg combine} models, give at least two.")
  if ("combined" %in% models) fail("names", "A model is already named {.val combined}: rename it.")
}

check_alike <- function(subjects) {
  differ <- function(entry) length(unique(lapply(subjects, \(x) is.null(x[[entry]])))) > 1
  if (differ("classes")) fail("argument", "{.arg responses} mixes factors and numbers.")
  if (differ("folds")) fail("argument", "{.arg folds} must be 0 for all subjects or for none.")
}

readout_names <- function(inputs) c(names(inputs$set$kernels), if (inputs$combine) "combined")

# Calls the core's `routine` on each subject and the models, under one progress bar.
in_core_by_subject <- function(label, threads, routine, inputs, ...) {
  tally <- progress_tally(progress_reporter(label, 100 * length(inputs$subjects)))
  lapply(inputs$subjects, function(subject) {
    in_core(tally(100, 1), threads, routine, subject, inputs$set$kernels, inputs$combine, ...)
  })
}

# The positions of the stimuli to which no subject has a response.
unseen_stimuli <- function(inputs) {
  setdiff(seq_len(inputs$set$size), unlist(lapply(inputs$subjects, `[[`, "stimuli")))
}

# A fit's weights would take as much memory as the responses for every model, so predict() fits
# again. The usual request is answered now, while that costs little time and memory.
is_worth_predicting <- function(inputs) {
  unseen <- length(unseen_stimuli(inputs))
  outputs <- sum(vapply(inputs$subjects, \(subject) ncol(subject$responses), 1))
  values <- 2 * unseen * outputs * length(readout_names(inputs))
  unseen > 0 && unseen <= inputs$set$size / 2 && values <= 2^25
}
