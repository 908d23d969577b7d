#' A kernel from noisy trials
#'
#' Estimates the kernel of the patterns behind noisy responses. The kernel of their means would
#' hold the noise as well, and favour models that resemble it. This one multiplies only patterns
#' from different runs, so it is unbiased if the runs' noise is independent.
#'
#' Each run's mean is removed, and its patterns are multiplied with the least-squares patterns from
#' all other runs. If every run shows each stimulus equally often, that is the mean product over all
#' pairs of runs. Runs may also repeat or lack stimuli, as long as all stimuli remain linked through
#' shared runs when any one run is left out.
#'
#' Voxels count in their own units. To weigh them by their reliability, divide each by its noise's
#' standard deviation first.
#'
#' @inheritParams compare_evidence
#' @param stimuli,runs The stimulus and the run of each trial, as numbers, text or factors.
#' @return A centred kernel, averaged over voxels. Its rows are named by the stimuli, in the order
#'   of a factor's levels or else sorted, with `"s2"` before `"s10"`. Being unbiased, it is often
#'   indefinite: pass it through [nearest_kernel()] before comparing it.
#' @seealso `vignette("brains")`
#' @examples
#' patterns <- matrix(rnorm(4 * 500), 4)
#' stimuli <- rep(1:4, 6)
#' responses <- patterns[stimuli, ] + rnorm(24 * 500, sd = 3)
#'
#' crossvalidated_kernel(responses, stimuli, runs = rep(1:6, each = 4))
#' linear_kernel(scale(patterns, scale = FALSE)) / 500
#' @export
crossvalidated_kernel <- function(responses, stimuli, runs, threads = NULL, ...) {
  check_dots(...)
  threads <- thread_count(threads)
  if (missing(stimuli) || missing(runs)) {
    fail("argument", "Cross-validation needs the {.arg stimuli} and the {.arg runs} of the trials.")
  }
  responses <- as_responses(responses)
  stimuli <- as_trial_factor(stimuli, responses)
  runs <- as_trial_factor(runs, responses)
  check_stimulus_limit(nlevels(stimuli))
  counts <- unclass(table(stimuli, runs))
  check_crossvalidation(counts)
  responses <- remove_run_means(responses, runs)$responses
  kernel <- cross_run_kernel(responses, as.integer(stimuli), as.integer(runs), counts, threads)
  check_overflow(kernel, "responses")
  dimnames(kernel) <- square_names(levels(stimuli))
  kernel
}

# For centred patterns U, a run's sums by stimulus have the expectation G U, where G is that run's
# design_information(). Times the other runs' estimate of U they have G U U', and the G add up.
cross_run_kernel <- function(responses, stimuli, runs, counts, threads) {
  # The information says nothing of the mean over stimuli; a constant added to it fixes that at 0.
  solve_design <- function(counts, sums) solve(design_information(counts) + 1 / nrow(counts), sums)
  all_sums <- t(rowsum(responses, stimuli))
  products <- matrix(0, nrow(counts), nrow(counts))
  for (run in cli::cli_progress_along(colnames(counts), "Cross-validating")) {
    shown <- counts[, run] > 0
    own <- t(rowsum(responses[runs == run, , drop = FALSE], stimuli[runs == run]))
    others <- all_sums
    others[, shown] <- others[, shown] - own
    crossed <- cross_product(others, own, threads)
    products[, shown] <- products[, shown] + solve_design(counts[, -run, drop = FALSE], crossed)
  }
  kernel <- solve_design(counts, t(products)) / ncol(responses)
  double_centre(kernel / 2 + t(kernel) / 2)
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
