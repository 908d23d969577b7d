#' Kernels from noisy trials
#'
#' Estimates the kernel of the patterns behind noisy responses, for one region or for every site of
#' a time course or searchlight. The kernel of the mean responses would hold the noise as well, and
#' favour models that resemble it. This one multiplies only patterns from different runs, so it is
#' unbiased if the runs' noise is independent.
#'
#' Each run's mean and `nuisance` are removed, and its patterns are multiplied with the
#' least-squares patterns from all other runs. If every run shows each stimulus equally often, that
#' is the mean product over all pairs of runs. Runs may also repeat or lack stimuli, as long as all
#' stimuli remain linked through shared runs when any one run is left out.
#'
#' @section Whitening:
#' Voxels count in their own units unless you whiten them. Whitening takes each product through the
#' inverse of the noise's covariance across voxels, which makes the kernel's squared distances the
#' crossnobis distances (Walther et al., 2016). `whiten` is one of:
#'
#' * `TRUE`, to estimate that covariance from the trials' residuals. Each run is whitened by the
#'   residuals of the other runs alone, since its own would bias the kernel upwards.
#' * A matrix of residuals with a column per voxel, such as those of a first-level GLM.
#' * A covariance matrix, which is used as it is.
#'
#' The correlations between residuals are shrunk towards zero by Schäfer and Strimmer's (2005) rule,
#' at each site apart. For a time course, a matrix has a column per channel and serves all times.
#'
#' @inheritParams compare_evidence
#' @param responses A matrix of trials by voxels. Further dimensions are flattened, and an array may
#'   have its trials last, as GLMsingle's betas do. Trials that are missing or zero in every voxel
#'   are left out, as for a run without a condition; zeros are data among counts or rates, or
#'   in fewer than ten columns. Voxels that have missing values or are constant within runs are left
#'   out too, with a warning unless there are `sites`.
#' @param stimuli,runs The stimulus and the run of each trial, as numbers, text or factors.
#' @param nuisance Regressors of no interest, such as head motion or reaction times: a vector or a
#'   matrix with a row per trial. They are fitted within each run, together with the stimuli.
#' @param whiten Whether and how to whiten the noise; see below.
#' @param sites `"time"` for a kernel at each time, where `responses` is trials by channels by time.
#'   For a searchlight or an atlas, a list with each site's column numbers in `responses`.
#' @return A centred kernel, averaged over voxels. Being unbiased, it is often indefinite, which
#'   [rank_models()] accepts and TVD does not; see [nearest_kernel()].
#'
#'   Its rows are named by the stimuli, in the order of a factor's levels or else sorted, with
#'   `"s2"` before `"s10"`. [matching] says how models are matched to them.
#'
#'   With `sites`, an array of stimuli by stimuli by sites for [compare_sites()], named like the
#'   times or the list. A site without a usable voxel is `NA`.
#' @references Walther, A. et al. (2016). Reliability of dissimilarity measures for multi-voxel
#'   pattern analysis. *NeuroImage*, 137, 188-200.
#'
#'   Schäfer, J. and Strimmer, K. (2005). A shrinkage approach to large-scale covariance matrix
#'   estimation. *Statistical Applications in Genetics and Molecular Biology*, 4(1).
#' @seealso `vignette("brains")`
#' @examples
#' patterns <- matrix(rnorm(4 * 500), 4)
#' stimuli <- rep(1:4, 6)
#' runs <- rep(1:6, each = 4)
#' responses <- patterns[stimuli, ] + rnorm(24 * 500, sd = 3)
#'
#' crossvalidated_kernel(responses, stimuli, runs)
#' linear_kernel(scale(patterns, scale = FALSE)) / 500
#'
#' regions <- list(front = 1:200, back = 201:500)
#' crossvalidated_kernel(responses, stimuli, runs, whiten = TRUE, sites = regions)
#' @export
crossvalidated_kernel <- function(responses, stimuli, runs, threads = NULL, nuisance = NULL,
                                  whiten = FALSE, sites = NULL, ...) {
  check_dots(...)
  threads <- thread_count(threads)
  trials <- repeated_trials(responses, stimuli, runs, nuisance, threads)
  voxels <- site_voxels(sites, trials)
  whitening <- as_whitening(whiten, sites, trials)
  if (is.null(sites)) report_voxels(trials$status)
  kernels <- site_kernels(trials, whitening, voxels, threads, "Cross-validating")
  if (is.null(sites)) {
    check_overflow(kernels, "responses")
    return(kernels[, , 1])
  }
  structure(kernels, space = space_of(trials$responses, names(voxels)))
}

# A new_recording() that can be cross-validated. Its stimuli have the `labels`, which are those of
# the `planned` ones that were recorded, and its runs the `run_names`. `size` is the dimensions that
# the responses had, and `channels` and `times` are the names along the second and third.
repeated_trials <- function(responses, stimuli, runs, nuisance, threads) {
  if (missing(stimuli) || missing(runs)) {
    fail("argument", "Cross-validation needs the {.arg stimuli} and the {.arg runs} of the trials.")
  }
  responses <- trials_first(responses, NROW(stimuli))
  shape <- list(
    size = dim(responses), channels = colnames(responses), times = dimnames(responses)[3][[1]]
  )
  responses <- as_responses(responses)
  stimuli <- as_trial_factor(stimuli, responses)
  runs <- as_trial_factor(runs, responses)
  trials <- new_recording(responses, as.integer(stimuli), runs, nuisance, threads)
  recorded <- trials$stimuli > 0
  shown <- stimuli[recorded, drop = TRUE]
  trials$stimuli[recorded] <- as.integer(shown)
  check_stimulus_limit(nlevels(shown))
  check_crossvalidation(unclass(table(shown, runs[recorded, drop = TRUE])))
  names <- list(labels = levels(shown), planned = levels(stimuli), run_names = levels(runs))
  c(trials, names, shape)
}

# Stimuli x stimuli x sites.
site_kernels <- function(trials, whitening, voxels, threads, progress) {
  kernels <- in_core(progress, threads, core_site_kernels, trials, whitening, voxels)
  kernels[!is.finite(kernels)] <- NA
  labels <- square_names(trials$labels)
  dim(kernels) <- c(lengths(labels), length(voxels))
  `dimnames<-`(kernels, c(labels, list(names(voxels))))
}

check_crossvalidation <- function(counts) {
  if (min(dim(counts)) < 2) {
    fail("runs", "Cross-validation needs at least two stimuli and two runs.")
  }
  rare <- rownames(counts)[rowSums(counts > 0) < 2]
  if (length(rare) > 0) {
    fail("runs", c(
      "Every stimulus must be in at least two runs, but {length(rare)} {?is/are} in only one:
       {first_few(rare)}.",
      i = "Leave out those trials, or use {.fn compare_evidence}, which needs no repeats."
    ))
  }
  for (run in seq_len(ncol(counts))) {
    linked <- linked_to_first(counts[, -run, drop = FALSE] > 0)
    if (!all(linked)) {
      fail("runs", c(
        "Without run {.val {colnames(counts)[run]}}, no chain of runs links stimulus
         {.val {rownames(counts)[1]}} to {.val {rownames(counts)[!linked][1]}}, so their difference
         cannot be told from the runs' means.",
        i = "If runs share a baseline, give them one label, so that each label covers all stimuli."
      ))
    }
  }
}
