#' Predict responses with a fitted readout
#'
#' Gives the mean and standard deviation of a new response of each output to each stimulus, from the
#' fit to all trials. The standard deviation counts the noise and the uncertainty of the weights,
#' the intercept and the scale, so about 95% of new responses lie within 1.96 of them. With `runs`,
#' the prediction is for a run of average mean.
#'
#' The fit keeps its predictions for the stimuli without responses, unless they are very many. Other
#' requests take about as long as fitting that model once.
#'
#' @param object The result of [fit_readout()].
#' @param stimuli Stimuli of its kernels, by name or position. `NULL` takes those without responses,
#'   or all if there are none.
#' @param model The model's name. `NULL` takes the only one, or `"combined"`.
#' @inheritParams compare_kernels
#' @return A list with the matrices `mean` and `sd`, stimuli by outputs. For one subject's factor,
#'   the outputs indicate the classes, and `class` has the predicted one.
#' @examples
#' # The last ten flowers' species is unknown.
#' species <- replace(iris$Species, 141:150, NA)
#' predict(fit_readout(as_representation(iris[1:4]), species))$class
#'
#' fit <- fit_readout(as_representation(iris[1:3]), iris$Petal.Width[1:140], stimuli = 1:140)
#' predict(fit, 141:143)
#' @importFrom stats predict
#' @export
predict.repcompare_readout <- function(object, stimuli = NULL, model = NULL, threads = NULL, ...) {
  check_dots(...)
  inputs <- object$inputs
  targets <- target_stimuli(stimuli, inputs)
  readout <- chosen_readout(model, inputs)
  kept <- match(targets, unseen_stimuli(inputs))
  forecasts <- if (length(inputs$forecasts[[1]]) > 0 && !anyNA(kept)) {
    lapply(inputs$forecasts, \(own) lapply(own[[readout]], \(values) values[kept, , drop = FALSE]))
  } else {
    forecast_again(inputs, targets, readout, thread_count(threads))
  }
  labels <- list(inputs$set$labels[targets], names(object$outputs))
  result <- lapply(c(mean = "mean", sd = "sd"), function(entry) {
    `dimnames<-`(Reduce(cbind, lapply(forecasts, `[[`, entry)), labels)
  })
  classes <- levels(inputs$subjects[[1]]$classes)
  if (length(forecasts) == 1 && !is.null(classes)) {
    best <- max.col(replace(result$mean, is.na(result$mean), -Inf), "first")
    result$class <- stats::setNames(factor(classes[best], classes), labels[[1]])
  }
  result
}

target_stimuli <- function(stimuli, inputs) {
  if (is.null(stimuli)) {
    unseen <- unseen_stimuli(inputs)
    return(if (length(unseen) > 0) unseen else seq_len(inputs$set$size))
  }
  if (is.logical(stimuli)) {
    return(distinct_stimuli(stimuli, inputs$set))
  }
  if (!is.atomic(stimuli) || length(stimuli) == 0 || length(dim(stimuli)) > 1) {
    refuse_argument(stimuli, "names or positions of stimuli in the fit's kernels", "stimuli")
  }
  find_stimuli(as_text(stimuli), inputs$set)
}

chosen_readout <- function(model, inputs) {
  readouts <- readout_names(inputs)
  if (is.null(model) && (length(readouts) == 1 || inputs$combine)) {
    return(length(readouts))
  }
  if (length(model) != 1 || !is.atomic(model)) check_choice(model, readouts)
  find_names(as_text(model), readouts, "model", "object", "models")
}

forecast_again <- function(inputs, targets, readout, threads) {
  inputs$combine <- readout > length(inputs$set$kernels)
  if (!inputs$combine) inputs$set$kernels <- inputs$set$kernels[readout]
  last <- length(readout_names(inputs))
  fits <- in_core_by_subject("Predicting", threads, core_fit, inputs, assess = FALSE, targets, last)
  lapply(fits, \(fit) fit$forecasts[[1]])
}
