#' Rank models against a group of subjects
#'
#' Scores each model against each subject, and tests what a study wants to claim: that a model beats
#' chance, that it beats another model, and whether it falls short of the noise ceiling. By default
#' the intervals and tests hold for other subjects and other stimuli at once.
#'
#' @section Metrics:
#' The default is the [alignment distance][metrics]. Debiased CKA, the RSA correlations, and metrics
#' of your own that declare a `chance` can be used too. For all of these smaller is better. Other
#' distances depend on the kernels' spectra, and two models differ in them as reliably on shuffled
#' brains as on real ones.
#'
#' The `"contrast"` is the default where the alignment is not defined: with `control`, for two
#' conditions, and where pairs are missing. It is \eqn{\mathrm{tr}(KG)/\|G\|_F}{tr(KG) / ||G||},
#' where \eqn{K} is the subject's kernel and \eqn{G} the model's centred kernel less its mean
#' eigenvalue. Larger is better, chance is 0, and the units are the data's, so subjects should share
#' them. It is linear in \eqn{K}. For a [crossvalidated_kernel()] its expectation without signal is
#' therefore 0, whatever the numbers of repeats and the order of trials. With two conditions, or an
#' identity model, it asks for any difference between conditions. `control` replaces \eqn{G} by its
#' residual after a regression on the controls', and so asks whether a model explains anything more.
#'
#' A kernel that is not cross-validated holds its noise, and every score takes the structure of that
#' noise for signal. Debiased CKA at least ignores that some conditions are noisier than others. For
#' such kernels the tests of the ceiling, and all tests over subjects alone, must therefore hold by
#' it too, and intervals are widened to match.
#'
#' @section Missing data:
#' A kernel lacks a stimulus if its row and column are `NA`, or for a subject if it does not name
#' it. It lacks a pair of stimuli if those two cells are `NA`, as [rdm_to_kernel()] gives for a
#' missing distance. What a model lacks is left out of its score, and what a control lacks out of
#' all scores. For subjects, see `incomplete`. Pairs can be left out by the contrast,
#' `"rsa_distance"` and `"rsa_spearman_distance"`. Models that lack different pairs are not tested
#' against one another.
#'
#' @section The noise ceiling:
#' The lower ceiling is the mean score of a subject against the average of all others. That average
#' is noisy too, so a very good model can pass it. The upper ceiling takes the average of all
#' subjects, or for the alignment its leading directions if those score better, and so overestimates
#' what a model can reach. Unless the lower ceiling beats chance, the subjects have not been shown
#' to share anything.
#'
#' For the contrast the kernels are averaged as they are, and for other metrics after scaling, so
#' that the ceiling depends on nothing that the metric ignores. With complete data no model passes
#' the upper ceiling of the contrast or of the RSA correlation; for other metrics it is approximate.
#'
#' @section Method:
#' A mean score, or a difference of two, has a variance between subjects and a jackknife variance
#' over stimuli. Both hold their interaction, so `over = "both"` adds them and takes it off once,
#' but never goes below either (after Schütt et al., 2023). Student's t then has one degree of
#' freedom less than there are subjects or stimuli, whichever are fewer; over stimuli alone it has
#' those of [jackknife()].
#'
#' Each subject is part of the others' averages, which multiplies the lower ceiling's standard error
#' between subjects by \eqn{2 - r}. Here \eqn{r} is the lower ceiling's share of the upper, both
#' taken from chance.
#'
#' Structured noise can bias the alignment of a cross-validated kernel, and biases that of the
#' negated kernel by as much. A finding must therefore also hold for the part of the score that
#' changes sign with the kernel. Where that part's interval includes chance, the reported interval
#' is widened to include it too.
#'
#' `vignette("brains")` gives the coverage and the rate of false findings.
#'
#' @inheritParams jackknife
#' @param kernels The models: a named list of kernels or of features in [as_representation()], or a
#'   3-D array.
#' @param against One kernel per subject. Combine each subject's scans with [average_kernels()]
#'   first, because scans are not independent subjects.
#' @param metric One metric with a built-in chance level, or `NULL` for the default; see below.
#' @param over What the claim should extend to: other `"subjects"`, other `"stimuli"` or `"both"`.
#'   Take `"subjects"` where the stimuli are all there are, such as the five fingers, and
#'   `"stimuli"` for a single subject. For two conditions the default is `"subjects"`.
#' @param adjust A method of [p.adjust()]: `"holm"` controls the family-wise error, and `"fdr"` the
#'   false discovery rate. The models are one family, and their differences another.
#' @param incomplete What to do where a subject lacks stimuli or pairs that the models have:
#'   `"stop"`, use only those that are `"shared"` by all, or score each subject on its `"own"`.
#' @param control Kernels whose share is taken out of every model first, in any form that `kernels`
#'   takes. It needs the contrast.
#' @return A list of class `repcompare_ranking`, which [plot()][plot.repcompare_ranking] draws.
#'   Intervals are not adjusted.
#'   * `models`: each `model`'s mean `estimate`, with its standard error `se` and the interval from
#'     `lower` to `upper`. `p_value` and `p_adjusted` test whether it is better than chance, and
#'     `p_ceiling` whether it is worse than the lower ceiling; all are one-sided.
#'   * `differences`: the same for each `first` model minus each `second`, with two-sided tests.
#'   * `ceiling`: the same for the lower noise ceiling, and the `upper_ceiling`. They need two
#'     subjects, and three for an interval over subjects.
#'   * `subjects`: each `subject`'s `estimate` for each `model`, beside its own `ceiling` and
#'     `upper_ceiling`.
#'   * `settings`: the `metric`, its `label`, `chance` and whether `larger_is_better`, the numbers
#'     of `subjects` and `stimuli`, and the options.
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
#'
#' # What "partly" explains is the feature that it shares with "right".
#' rank_models(models["partly"], subjects, control = models["right"])
#' @export
rank_models <- function(kernels, against, metric = NULL, threads = NULL, over = "both",
                        level = 0.95, adjust = "holm", groups = NULL, incomplete = "stop",
                        control = NULL, ...) {
  check_dots(...)
  options <- list(
    over = check_choice(as_text(over), c("both", "subjects", "stimuli"), "over"),
    level = check_probability(level),
    adjust = check_choice(as_text(adjust), stats::p.adjust.methods, "adjust")
  )
  if (missing(against)) fail("argument", "{.arg against} must hold the subjects' kernels.")
  settings <- comparison_settings(threads = threads)
  entries <- if (!is.null(metric)) chance_metric(metric)
  study <- new_study(kernels, against, entries, settings, incomplete, control)
  if (length(study$subjects) < 2 && options$over != "stimuli") {
    fail("argument", c(
      "{.arg against} holds one subject, which says nothing of others.",
      i = "{.code over = \"stimuli\"} tests whether its result holds for other stimuli."
    ))
  }
  has_one_pair <- all(vapply(study$subjects, count_present, 1) == 2)
  if (missing(over) && has_one_pair) options$over <- "subjects"
  left_out <- if (options$over != "subjects") present_groups(groups, study)
  ranked <- rank_study(study, left_out, options)
  new_ranking(with_debiased_doubts(ranked$tests, study, options), ranked$subjects, study, options)
}
