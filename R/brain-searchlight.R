#' Searchlights and time courses from one subject's trials
#'
#' Scores the models in a sphere around every voxel, or at every time, and can test where they beat
#' chance in this subject. The scores are those of [compare_sites()] for the kernels of
#' [crossvalidated_kernel()], but these are never held together, so a whole brain fits in memory.
#'
#' @section Testing one subject:
#' `permutations` tests the null hypothesis that a site's responses do not depend on the stimuli. A
#' site's statistic is its contrast over that contrast's spread under the null, and the corrections
#' for all sites and models are those of [test_sites()].
#'
#' * With eight runs or more, whole runs are negated at random. That is valid whatever the noise is
#'   like within runs. \eqn{R} runs allow \eqn{2^{R-1}}{2^(R-1)} such draws.
#' * With fewer, the trials are also shuffled within each run. Shuffling hides that neighbouring
#'   trials share noise and that some conditions are noisier, so each draw is divided by the spread
#'   that its own residuals imply. That assumes noise of a similar structure at all sites.
#'
#' No test can tell the stimuli from something that recurs with them in every run, such as the same
#' drift under a fixed order. The result holds for this subject and these stimuli only: for a group,
#' give the subjects' results to [test_sites()].
#'
#' @inheritParams crossvalidated_kernel
#' @inheritParams compare_sites
#' @inheritParams test_sites
#' @param responses Trials by voxels from [read_features()] for NIfTI files, an array of trials by
#'   channels by time, or any matrix if you give `sites`. Missing trials and voxels are left out as
#'   in [crossvalidated_kernel()].
#' @param stimuli,runs The stimulus and the run of each trial. The kernels may hold more stimuli.
#' @param radius The spheres' radius in millimetres.
#' @param permutations The number of draws for the test, or 0 for none. The test takes the contrast,
#'   without `control` or `whiten`.
#' @param sites In place of spheres, a list with each site's column numbers in `responses`, as for
#'   an atlas or a surface.
#' @param whiten Whether and how to whiten each site's noise, as in [crossvalidated_kernel()].
#' @return A data frame like that of [compare_sites()], for [plot()][plot.repcompare_sites] and
#'   [write_map()]. Spheres are named by their centres, which lie at `x`, `y` and `z` millimetres.
#'   `permutations` adds `p_value`, `p_adjusted`, `cluster` and `p_cluster`, as in [test_sites()].
#' @seealso `vignette("brains")`
#' @examples
#' # Simulate 20 channels that tell faces from houses from 100 ms on.
#' stimuli <- rep(c("face", "house"), 40)
#' times <- seq(0, 200, by = 20)
#' signal <- outer(outer(stimuli == "face", rnorm(20)), times >= 100)
#' trials <- array(signal + rnorm(signal, sd = 2), dim(signal), list(NULL, NULL, times))
#' searchlight(list(differ = diag(2)), trials, stimuli, rep(1:10, each = 8), permutations = 199)
#' @export
searchlight <- function(kernels, responses, stimuli, runs, radius = 8, permutations = 0,
                        metric = "contrast", threads = NULL, control = NULL, sites = NULL,
                        nuisance = NULL, whiten = FALSE, neighbours = NULL, threshold = 0.05, ...) {
  check_dots(...)
  check_number(radius, min = 0)
  check_count(permutations, min = 0, max = 1e6)
  check_threshold(threshold)
  scoring <- site_scoring(metric, threads)
  threads <- scoring$settings$threads
  is_linear <- is_contrast(scoring$entries[[1]]) && isFALSE(whiten)
  if (permutations > 0) check_testable(is_linear, control)
  trials <- repeated_trials(responses, stimuli, runs, nuisance, threads)
  if (is.null(sites) && length(trials$size) == 3) sites <- "time"
  whitening <- as_whitening(whiten, sites, trials)
  job <- c(trials, models_of_trials(kernels, control, trials, scoring))
  job$sites <- if (is.null(sites)) spheres(trials, radius, threads) else site_voxels(sites, trials)
  labels <- site_labels(names(job$sites), length(job$sites))
  space <- space_of(trials$responses, labels)
  clusters <- cluster_links(neighbours %||% if (identical(sites, "time")) sites, labels, space)

  scores <- if (is_linear) site_contrasts(job, threads) else score_kernels(job, whitening, scoring)
  table <- site_table(labels, names(job$models), scoring$entries, scores, space)
  if (permutations == 0) {
    return(table)
  }
  test_subject(table, job, permutations, clusters, threshold, threads)
}

check_testable <- function(is_linear, control) {
  if (!is_linear) {
    fail("argument", "{.arg permutations} needs the metric {.val contrast}, without {.arg whiten}.")
  }
  if (!is.null(control)) {
    fail("argument", c(
      "One subject cannot be tested with {.arg control}: permutations remove what the control
       explains along with the rest.",
      i = "Leave out {.arg permutations}, and give several subjects' results to {.fn test_sites}."
    ))
  }
}

# The checked `models` and `control` on the stimuli of the `trials`.
models_of_trials <- function(kernels, control, trials, scoring) {
  # The first model stands in for the subject.
  stand_in <- as_kernel_list(kernels)[1]
  study <- new_study(kernels, stand_in, scoring$entries, scoring$settings, "own", control)
  set <- study$comparison
  labels <- trials$labels
  # A stimulus whose trials are all missing keeps its place in models without names.
  listed <- Find(function(labels) length(labels) == set$size, trials[c("planned", "labels")])
  rows <- if (is.null(set$labels) && !is.null(listed)) {
    order(stimulus_rows(listed, set$size, set, "stimuli"))[listed %in% labels]
  } else {
    find_stimuli(labels, set)
  }
  on_trials <- function(kernel) `dimnames<-`(kernel[rows, rows], square_names(labels))
  lapply(study[c("models", "control")], lapply, on_trials)
}

spheres <- function(trials, radius, threads) {
  voxels <- colnames(trials$responses)
  space <- space_of(trials$responses, voxels) %||% fail("space", c(
    "{.arg responses} does not say where its voxels lie.",
    i = "Read it from NIfTI files with {.fn read_features}, or list each site's columns in
         {.arg sites}."
  ))
  if (anyDuplicated(voxels)) {
    fail("space", "{.arg responses} has the voxel {.val {voxels[anyDuplicated(voxels)]}} twice.")
  }
  stats::setNames(nm = voxels, in_core(
    "Finding spheres", threads, core_voxel_spheres, trials$outputs, voxel_places(voxels),
    space$affine[1:3, 1:3], radius
  ))
}

site_contrasts <- function(job, threads) {
  scores <- in_core("Scoring sites", threads, core_site_contrasts, job)
  list(estimate = c(replace(scores, !is.finite(scores), NA)))
}

score_kernels <- function(job, whitening, scoring) {
  kernels_at <- function(block) {
    site_kernels(job, whitening, job$sites[block], scoring$settings$threads, no_progress)
  }
  control <- if (length(job$control) > 0) job$control
  score_sites(job$models, control, kernels_at, length(job$sites), scoring, "own")
}
