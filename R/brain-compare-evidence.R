#' Which kernel explains measured responses?
#'
#' Weighs candidate kernels against the responses of one or several subjects, and gives the evidence
#' for each kernel in each voxel, each subject and all together. Neurons or channels serve as
#' voxels.
#'
#' @section The model:
#' Each voxel is a noisy linear readout of the representation. Repeats of a stimulus share their
#' signal; stimuli may be repeated unequally often, or not be shown.
#'
#' * Run means and `nuisance` are projected out of both the responses and the kernels, so it does
#'   not matter whether either is centred.
#' * Each voxel has its own scale \eqn{\sigma}, integrated over the prior \eqn{1/\sigma}. No result
#'   depends on a voxel's units.
#' * The noise share is the noise's part of the variance of single trials around their run's mean.
#'   By default each kernel gets the share that makes all of a subject's voxels most likely. One
#'   voxel says little about the share, so a prior that is wrong about it can decide the ranking.
#' * The noise of neighbouring trials in a run may correlate, which under a fixed or blocked order
#'   would look like a model. Each subject's `autocorrelation` is fitted by restricted likelihood,
#'   with a mean for every stimulus or, where repeats are few, under the leading kernel. If it gains
#'   3 nats over independent noise, both responses and kernels are whitened by it.
#' * The kernels are equally probable beforehand.
#'
#' @section Dependent voxels:
#' The pooled log evidence is the sum over voxels, and says which model the data favour. Voxels that
#' say the same make it too sure, so the posterior rests on the `discounted` evidence: the sum
#' divided by the voxels' `redundancy`, as Pauli, Racugno and Ventura (2011) adjust a composite
#' likelihood. The redundancy is a voxel's sum of squared correlations with all voxels, on average
#' and less what chance gives, once the leading kernel is whitened out. Ten copies of every voxel
#' make it about 10. It counts as 1 unless it exceeds 1 by three standard errors.
#'
#' A signal that the leading kernel misses cannot be told from dependence, and is discounted too.
#' For several subjects the sum is divided by their mean redundancy, weighted by their voxels.
#'
#' @section Tests:
#' * Between models, compare `behind` with `behind_se`, its standard error between subjects. Unlike
#'   the posterior, that allows for subjects who differ.
#' * Against noise alone, set `permutations`. The test's score is the slope of the evidence at no
#'   signal, from pairs of trials in different runs, so that no noise within runs can bias it. With
#'   six runs or more, the signs of whole runs are flipped. That is exact, and a subject's least
#'   p-value is 1/32 for six runs and halves with each further one. With fewer runs, twelve
#'   stretches of whitened trials are flipped, which is approximate. In a single run they take the
#'   place of runs.
#'
#' @section The mixture:
#' `mixture = TRUE` adds the model `"mixture"`, a sum of the kernels with weights of at least zero.
#' Each subject is judged with the weights that make the other subjects most likely, so the mixture
#' gains nothing from its freedom alone. A weight is the model's share of the variance between
#' stimuli. The mixture has no p-value.
#'
#' @inheritParams compare_kernels
#' @param responses A matrix of trials by voxels. Further dimensions are flattened. Voxels that have
#'   missing values or are constant within runs are left out, with a warning. For several subjects,
#'   a list of such matrices; `stimuli`, `runs` and `nuisance` then hold for all, or are lists too.
#' @param stimuli The stimulus of each trial: its name in the kernels or, failing that, its position
#'   in them. `NULL` takes the row names of `responses`, or else one row per stimulus.
#' @param runs The run of each trial. `NULL` means a single run.
#' @param noise_prior `NULL` learns the noise share. Otherwise, equally probable shares from which
#'   each voxel draws its own: `0.9` fixes it, `ppoints(50)` is a uniform prior, and
#'   `qbeta(ppoints(50), 9, 1)` a beta prior.
#' @param nuisance Regressors of no interest, as in [crossvalidated_kernel()].
#' @param mixture Whether to add a mixture of the kernels, cross-validated over subjects.
#' @param permutations How many flips of signs to try, for a p-value against noise alone.
#' @param autocorrelation `NULL` fits the noise's correlation from one row of a run to the next. A
#'   number fixes it: 0 suits rows that are not in the order of time.
#' @return A list of class `repcompare_evidence`, which [plot()][plot.repcompare_evidence] draws:
#'   * `pooled`: a data frame with each `model`'s `log_evidence`, that `discounted`, its
#'     `posterior`, and the `noise` share that was learned (under a prior, the mean of the voxels'
#'     posterior means). The log evidence is in nats and relative to noise alone, so 0 means that
#'     nothing was explained.
#'     * `permutations` add the `p_value`, and `p_adjusted`, which allows for trying all the
#'       kernels.
#'     * With several subjects, `log_evidence` is their sum and `noise` their mean. `behind` is how
#'       far the model trails the best one per subject, `behind_se` its standard error between
#'       subjects, and `best_in` the number of subjects in which the model comes or ties first.
#'   * `subjects`, if there are several: each `subject`'s own values for each `model`.
#'   * `weights`, for a mixture: subjects by kernels, each row fitted without its subject.
#'   * `log_evidence` and `posterior`: matrices of kernels by voxels, `NA` for those left out. The
#'     subjects' voxels follow one another.
#'   * `voxels`: for each voxel, `"used"`, `"constant"` or `"missing"`.
#'   * `autocorrelation` and `redundancy`: each subject's.
#'   * `settings`: each subject's numbers of `trials`, `stimuli` and `runs`, the `noise_prior` and
#'     the `permutations`.
#' @seealso `vignette("brains")`
#' @examples
#' # Simulate 200 voxels that read out the second of three representations, in four noisy runs.
#' features <- replicate(3, matrix(rnorm(12 * 4), 12), simplify = FALSE)
#' kernels <- lapply(setNames(features, c("a", "b", "c")), linear_kernel)
#' stimuli <- rep(1:12, 4)
#' signal <- features[[2]] %*% matrix(rnorm(4 * 200), 4)
#' scan <- function() signal[stimuli, ] + rnorm(48 * 200, sd = 6)
#' runs <- rep(1:4, each = 12)
#'
#' compare_evidence(kernels, scan(), stimuli, runs, permutations = 19)
#' compare_evidence(kernels, list(scan(), scan(), scan()), stimuli, runs, mixture = TRUE)
#' @export
compare_evidence <- function(kernels, responses, stimuli = NULL, runs = NULL, noise_prior = NULL,
                             threads = NULL, nuisance = NULL, mixture = FALSE, permutations = 0,
                             autocorrelation = NULL, ...) {
  check_dots(...)
  check_noise_prior(noise_prior)
  check_autocorrelation(autocorrelation)
  check_flag(mixture)
  check_count(permutations, min = 0, max = 1e7)
  threads <- thread_count(threads)
  set <- kernel_set(as_kernel_list(kernels), threads, drops_mean = TRUE)
  given <- list(stimuli = stimuli, runs = runs, nuisance = nuisance)
  subjects <- by_subject(responses, given, \(...) set_recording(..., set, report_voxels, threads))
  if (mixture) check_mixture(names(set$kernels), subjects)
  models <- core_models(set$kernels)
  fits <- in_core("Weighing evidence", threads, core_evidence, subjects, models, list(
    noise_prior = as.double(noise_prior), autocorrelation = autocorrelation %||% NA_real_,
    mixture = mixture, flips = permutations,
    seeds = if (permutations > 0) draw_seeds(length(subjects)) else numeric()
  ))
  names(fits) <- names(subjects)
  options <- list(noise_prior = noise_prior, permutations = permutations)
  new_evidence(fits, subjects, names(set$kernels), mixture, options)
}

check_autocorrelation <- function(value) {
  if (!is.null(value) && !(is_number(value) && abs(value) < 1)) {
    refuse_argument(value, "NULL or a number between -1 and 1", "autocorrelation")
  }
}

check_noise_prior <- function(shares) {
  valid <- is.numeric(shares) && length(shares) > 0 && isTRUE(all(shares > 0 & shares <= 1))
  if (!is.null(shares) && !valid) {
    refuse_argument(shares, "NULL or noise shares above 0 and at most 1", "noise_prior")
  }
}

check_mixture <- function(models, subjects) {
  if (length(subjects) < 2 || length(models) < 2) {
    fail("argument", "A {.arg mixture} needs at least two kernels, and a list of at least two
                      subjects' {.arg responses} to cross-validate its weights.")
  }
  if ("mixture" %in% models) fail("names", "A kernel is already named {.val mixture}: rename it.")
}
