#' Rank models against a group of subjects
#'
#' Scores each model against each subject, and tests what a study wants to claim: that a model beats
#' chance, that it beats another model, and whether it falls short of the noise ceiling. By default
#' the intervals and tests hold for other subjects and other stimuli at once.
#'
#' @section Metrics:
#' Only metrics with a built-in chance level can be used: the alignment, debiased CKA, the RSA
#' correlations, and those of your own that declare a `chance`. The others depend on the kernels'
#' spectra, so two models differ in them as reliably on shuffled brains as on real ones. The
#' built-in ones take cross-validated kernels as they are, without [nearest_kernel()].
#'
#' @section The noise ceiling:
#' The ceiling is the mean score of a subject against the average of all others, each scaled to the
#' same norm. That average is noisy too, so a very good model can pass it. Unless the ceiling beats
#' chance, the subjects have not been shown to share anything, and reaching it means nothing.
#'
#' @section Method:
#' A mean score, or a difference of two, has a variance between subjects and a jackknife variance
#' over stimuli. Both hold their interaction, so `over = "both"` adds them and takes it off once,
#' but never goes below either (after Schütt et al., 2023). Student's t then has one degree of
#' freedom less than there are subjects or stimuli, whichever are fewer; over stimuli alone it has
#' those of [jackknife()]. Each subject is part of the others' averages, so the ceiling's variance
#' between subjects is a jackknife too.
#'
#' `vignette("brains")` gives the coverage and the rate of false findings.
#'
#' @inheritParams jackknife
#' @param kernels The models: a named list of kernels or [as_representation()]s, or a 3-D array.
#' @param against One kernel per subject. Combine each subject's scans with [average_kernels()]
#'   first, because scans are not independent subjects.
#' @param metric One metric with a built-in chance level; see below.
#' @param over What the claim should extend to: other `"subjects"`, other `"stimuli"` or `"both"`.
#'   Take `"subjects"` where the stimuli are all there are, such as the five fingers, and
#'   `"stimuli"` for a single subject.
#' @param adjust A method of [p.adjust()]: `"holm"` controls the family-wise error, and `"fdr"` the
#'   false discovery rate. The models are one family, and their differences another.
#' @param incomplete What to do where a subject lacks stimuli, because its kernel names fewer than
#'   the models or has rows of `NA`: `"stop"`, use only the stimuli that are `"shared"` by all, or
#'   score each subject on its `"own"`.
#' @return A list of class `repcompare_ranking`, which [plot()][plot.repcompare_ranking] draws.
#'   Scores are in the metric, so the best model has the smallest. Intervals are not adjusted.
#'   * `models`: each `model`'s mean `estimate`, with its standard error `se` and the interval from
#'     `lower` to `upper`. `p_value` and `p_adjusted` test whether it is better than chance, and
#'     `p_ceiling` whether it is worse than the ceiling; all are one-sided.
#'   * `differences`: the same for each `first` model minus each `second`, with two-sided tests.
#'   * `ceiling`: the same for the noise ceiling. It needs two subjects, and three for an interval
#'     over subjects.
#'   * `subjects`: each `subject`'s `estimate` for each `model`, beside its own `ceiling`.
#'   * `settings`: the `metric`, its `label` and `chance`, the numbers of `subjects` and `stimuli`,
#'     and the options.
#' @references Schütt, H. H., Kipnis, A. D., Diedrichsen, J. and Kriegeskorte, N. (2023).
#'   Statistical inference on representational geometries. *eLife*, 12, e82566.
#' @seealso `vignette("brains")`; [compare_group()] for other metrics.
#' @examples
#' # Simulate eight subjects who see the first three features through noise.
#' features <- matrix(rnorm(30 * 7), 30)
#' columns <- list(right = 1:3, partly = 3:5, wrong = 5:7)
#' models <- lapply(columns, function(used) linear_kernel(features[, used]))
#' voxels <- function() features[, 1:3] %*% matrix(rnorm(150), 3) + rnorm(1500, sd = 4)
#' subjects <- replicate(8, linear_kernel(voxels()), simplify = FALSE)
#'
#' ranking <- rank_models(models, subjects)
#' ranking
#' ranking$differences
#' @export
rank_models <- function(kernels, against, metric = "alignment_distance", threads = NULL,
                        over = "both", level = 0.95, adjust = "holm", groups = NULL,
                        incomplete = "stop", ...) {
  check_dots(...)
  options <- list(
    over = check_choice(as_text(over), c("both", "subjects", "stimuli"), "over"),
    level = check_probability(level),
    adjust = check_choice(as_text(adjust), stats::p.adjust.methods, "adjust")
  )
  if (missing(against)) fail("argument", "{.arg against} must hold the subjects' kernels.")
  study <- new_study(kernels, against, chance_metric(metric), threads, incomplete)
  if (length(study$subjects) < 2 && options$over != "stimuli") {
    fail("argument", c(
      "{.arg against} holds one subject, which says nothing of others.",
      i = "{.code over = \"stimuli\"} tests whether its result holds for other stimuli."
    ))
  }
  left_out <- if (options$over != "subjects") present_groups(groups, study)
  new_ranking(score_study(study, left_out, options$over != "stimuli"), study, options)
}

chance_metric <- function(metric) {
  entries <- find_metric(metric)
  if (is.null(entries[[1]]$chance)) {
    fail("metric", c(
      "{.val {names(entries)}} has no built-in chance level. What unrelated kernels score depends on
       their spectra, so models would differ as significantly on shuffled brains as on real ones.",
      i = "Use {.or {.val {usable}}}.",
      i = if (is_own(entries)) "If your metric has one, give it to {.fn new_metric} as
                                {.arg chance}.",
      i = "{.fn compare_group} shows any metric beside its own chance level."
    ), .envir = rlang::env(usable = names(metric_field(built_in_metrics(), "chance"))))
  }
  entries
}

# Returns matrices of subjects x samples: a list for the `models`, and the `ceiling`. The first
# sample has all stimuli, and each other lacks one of the `groups`. In `ceiling_spread`, the first
# sample's values are the jackknife's, which vary as independent subjects' would.
score_study <- function(study, groups, over_subjects) {
  everyone <- seq_along(study$subjects)
  values <- score_subjects(study, everyone, groups, function(members) study$models, "all")
  models <- rep_len(in_given_order(names(study$models)), ncol(values))
  ceiling <- spread <- ceiling_scores(study, everyone, groups)
  if (over_subjects) {
    without <- vapply(everyone, function(s) mean(ceiling_scores(study, everyone[-s], NULL)), 1)
    spread[, 1] <- mean(ceiling[, 1]) - (length(everyone) - 1) * (without - mean(without))
  }
  list(
    models = lapply(split(seq_along(models), models), \(own) values[, own, drop = FALSE]),
    ceiling = ceiling, ceiling_spread = spread
  )
}

ceiling_scores <- function(study, subjects, groups) {
  if (length(subjects) < 2) {
    return(matrix(NA_real_, length(subjects), 1 + max(groups, 0)))
  }
  averages <- function(members) others_averages(study, subjects, members)
  score_subjects(study, subjects, groups, averages, "matched")
}

# Scores `subjects` (rows) against the kernels `rivals(members)`, which vary fastest over the
# columns, on each sample. The members that have the same stimuli share a call of the engine.
score_subjects <- function(study, subjects, groups, rivals, pairs) {
  same_stimuli <- split(subjects, match(study$present[subjects], study$present))
  parts <- lapply(same_stimuli, function(members) {
    own <- study$present[[members[1]]]
    rows <- c(list(own), lapply(seq_len(max(groups, 0)), function(group) own[groups[own] != group]))
    values <- score_pairs(rivals(members), study$subjects[members], study, pairs, rows)
    matrix(values, length(members))
  })
  do.call(rbind, parts)[match(subjects, unlist(same_stimuli)), , drop = FALSE]
}
