# From the arguments of fit_readout() to the models and recordings that the core fits.

# A set as from align_members(), whose `kernels` are the core's models. Features stay features where
# stimuli outnumber them.
readout_models <- function(kernels, threads) {
  set <- align_members(as_kernel_list(kernels))
  members <- set$kernels
  is_tall <- vapply(members, \(x) is_representation(x) && ncol(x) < nrow(x), NA)
  members[is_tall] <- Map(feature_matrix, members[is_tall], names(members)[is_tall])
  if (!all(is_tall)) {
    # The intercept makes the features' mean irrelevant, and a large one would cost digits.
    entry <- list(needs = "valid_kernel", mean = "ignored", predictive = FALSE)
    settings <- comparison_settings(center = TRUE, threads = threads)
    square <- validate_members(align_members(members[!is_tall]), list(readout = entry), settings)
    kernel_of <- function(x) if (is.matrix(x)) x else x$centred %||% x$kernel
    members[!is_tall] <- lapply(square$kernels, kernel_of)
  }
  set$kernels <- core_models(members, !is_tall)
  set
}

# A set_recording() with each trial's `folds`, the `classes` of a probe, and whether the trials are
# `in_time_order`.
readout_recording <- function(responses, stimuli, runs, folds, set, threads) {
  classes <- as_classes(responses)
  if (!is.null(classes)) responses <- class_indicators(classes)
  # A label that is NA asks for a prediction, and is nothing to report.
  recording <- suppressMessages(
    set_recording(responses, stimuli, runs, NULL, set, report_outputs, threads),
    classes = if (!is.null(classes)) "repcompare_message_trials" else character()
  )
  sizes <- recording_sizes(list(recording))
  if (sizes$trials - sizes$runs < 3) {
    fail("stimuli", "A readout needs at least three more trials than runs, but there are
                     {count_of(sizes$trials, 'trial')} in {count_of(sizes$runs, 'run')}.")
  }
  c(recording, list(
    folds = trial_folds(folds, recording, classes), classes = classes,
    in_time_order = is.null(classes) && (!is.null(runs) || sizes$trials > sizes$stimuli)
  ))
}

# A factor, or NULL for measured responses.
as_classes <- function(responses) {
  if (is.data.frame(responses) && ncol(responses) == 1) {
    responses <- rlang::set_names(responses[[1]], feature_labels(responses))
  }
  is_label <- is.factor(responses) || is.character(responses) || is.logical(responses)
  if (!is_label || length(dim(responses)) > 1) {
    return(NULL)
  }
  known <- !is.na(responses)
  classes <- as_trial_factor(responses[known], matrix(NA, sum(known)), "responses")
  if (nlevels(classes) < 2) fail("argument", "{.arg responses} must have at least two classes.")
  stats::setNames(classes[ifelse(known, cumsum(known), NA)], names(responses))
}

class_indicators <- function(classes) {
  indicators <- outer(as.integer(classes), seq_len(nlevels(classes)), "==")
  `dimnames<-`(indicators, list(names(classes), levels(classes)))
}

report_outputs <- function(status) {
  if (!any(status == "used")) {
    fail("missing", "Every output has missing values or is constant within runs.")
  }
  if (any(status != "used")) {
    caution("outputs", "{sum(status != 'used')} of {length(status)} outputs give NA:
                        {format_left_out(status)}.")
  }
}

# Each trial's fold, from 1, or NULL for none.
trial_folds <- function(folds, recording, classes) {
  used <- recording$stimuli > 0
  if (length(folds) == 1 && !is.data.frame(folds)) {
    if (!are_counts(folds, 0, Inf) || folds == 1) {
      refuse_argument(folds, "a count of at least 2, a label per trial, or 0", "folds")
    }
    return(if (folds > 0) spread_folds(recording$stimuli, classes, folds))
  }
  labels <- as.integer(as_trial_factor(folds, recording$responses, "folds"))
  distinct <- unique(labels[used])
  if (length(distinct) < 2) fail("argument", "{.arg folds} must have at least two labels.")
  ifelse(used, match(labels, distinct), 0L)
}

# Steps by the golden ratio share every stretch of the stimuli evenly among the folds, and fall in
# with no period that their order may have. Sorting by class makes each class such a stretch.
spread_folds <- function(positions, classes, count) {
  sorted <- positions[order(classes %||% positions, positions)]
  shown <- unique(sorted[sorted > 0])
  if (length(shown) < 3) {
    fail("stimuli", c(
      "Holding out stimuli needs at least three of them.",
      i = "To hold out runs, give each trial's run as {.arg folds}."
    ))
  }
  places <- rank((seq_along(shown) * (sqrt(5) - 1) / 2) %% 1)
  folds <- ceiling(places * min(count, length(shown)) / length(shown))
  c(0, folds)[1 + match(positions, shown, 0)]
}
