#' Which kernel explains measured responses?
#'
#' Weighs candidate kernels against one subject's responses, and gives the posterior probability
#' of each kernel for each voxel and for all voxels together. Neurons or channels serve as voxels.
#'
#' @section The model:
#' Each voxel is a noisy linear readout of the representation. Repeats of a stimulus share their
#' signal and have independent noise; stimuli may be repeated unequally often, or not be shown.
#'
#' * Run means are projected out of both the responses and the kernels, so it does not matter
#'   whether either is centred.
#' * Each voxel has its own scale \eqn{\sigma}, integrated over the prior \eqn{1/\sigma}. No result
#'   depends on a voxel's units.
#' * The noise share is the noise's part of the variance of single trials around their run's mean.
#'   By default each kernel gets the share that makes all voxels together most likely. One voxel
#'   says little about the share, so a prior that is wrong about it can decide the ranking.
#' * The kernels are equally probable beforehand.
#'
#' Pooling adds up the voxels' log evidence, which treats them as independent. Neighbouring voxels
#' seldom are, so the pooled posterior is too confident: see whether subjects agree on the ranking.
#'
#' @inheritParams compare_kernels
#' @param responses A matrix of trials by voxels. Further dimensions are flattened. Voxels that have
#'   missing values or are constant within runs are left out, with a warning.
#' @param stimuli The stimulus of each trial: its name in the kernels or, failing that, its position
#'   in them. `NULL` takes the row names of `responses`, or else one row per stimulus.
#' @param runs The run of each trial. `NULL` means a single run.
#' @param noise_prior `NULL` learns the noise share. Otherwise, equally probable shares from which
#'   each voxel draws its own: `0.9` fixes it, `ppoints(50)` is a uniform prior, and
#'   `qbeta(ppoints(50), 9, 1)` a beta prior.
#' @return A list of class `repcompare_evidence`, which [plot()][plot.repcompare_evidence] draws:
#'   * `pooled`: a data frame with each `model`'s `log_evidence`, its `posterior`, and the `noise`
#'     share that was learned (under a prior, the mean of the voxels' posterior means). The log
#'     evidence is in nats and relative to noise alone, so 0 means that nothing was explained.
#'   * `log_evidence` and `posterior`: matrices of kernels by voxels, `NA` for those left out.
#'   * `voxels`: for each voxel, `"used"`, `"constant"` or `"missing"`.
#'   * `settings`: the numbers of `trials`, `stimuli` and `runs`, and the `noise_prior`.
#' @seealso `vignette("brains")`
#' @examples
#' # Simulate 200 voxels that read out the second of three representations, in four noisy runs.
#' features <- replicate(3, matrix(rnorm(12 * 4), 12), simplify = FALSE)
#' kernels <- lapply(setNames(features, c("a", "b", "c")), linear_kernel)
#' stimuli <- rep(1:12, 4)
#' signal <- features[[2]] %*% matrix(rnorm(4 * 200), 4)
#' responses <- signal[stimuli, ] + rnorm(48 * 200, sd = 6)
#'
#' compare_evidence(kernels, responses, stimuli, runs = rep(1:4, each = 12))
#' @export
compare_evidence <- function(kernels, responses, stimuli = NULL, runs = NULL, noise_prior = NULL,
                             threads = NULL, ...) {
  check_dots(...)
  check_noise_prior(noise_prior)
  threads <- thread_count(threads)
  set <- kernel_set(as_kernel_list(kernels), threads)
  responses <- as_responses(responses)
  stimuli <- trial_positions(stimuli, responses, set)
  runs <- as_trial_factor(runs %||% rep(1, nrow(responses)), responses, "runs")
  measured <- remove_run_means(responses, runs)
  design <- contrast_design(stimuli, runs, threads)
  kernels <- Map(project_kernel, set$kernels, names(set$kernels), list(design), threads)
  data <- project_responses(measured$responses, stimuli, design, threads)
  fits <- map_kernels(kernels, function(kernel) {
    evidence_at <- evidence_function(kernel, data, design$freedom, threads)
    average_over_noise(evidence_at, noise_prior %||% fit_noise(evidence_at))
  })
  new_evidence(fits, measured$status, list(
    trials = length(stimuli), stimuli = length(design$shown), runs = nlevels(runs),
    noise_prior = noise_prior
  ))
}

check_noise_prior <- function(shares) {
  valid <- is.numeric(shares) && length(shares) > 0 && isTRUE(all(shares > 0 & shares <= 1))
  if (!is.null(shares) && !valid) {
    refuse_argument(shares, "NULL or noise shares above 0 and at most 1", "noise_prior")
  }
}

# Once run means are gone, the trials have `freedom` dimensions, and signal can reach only those
# that contrast stimuli. In an orthonormal basis of these, `from_signal` gives the coordinates of a
# signal over the stimuli `shown`, and `from_sums` those of trials summed by stimulus.
contrast_design <- function(stimuli, runs, threads) {
  parts <- symmetric_eigen(design_information(unclass(table(stimuli, runs))), threads)
  kept <- parts$values > 1e-12 * length(stimuli)
  if (!any(kept)) {
    fail("runs", "No run has two different stimuli, so removing the run means leaves no signal.")
  }
  basis <- parts$vectors[, kept, drop = FALSE]
  lengths <- rep(sqrt(parts$values[kept]), each = nrow(basis))
  list(
    shown = sort(unique(stimuli)), freedom = length(stimuli) - nlevels(runs),
    from_signal = basis * lengths, from_sums = basis / lengths
  )
}

project_kernel <- function(kernel, name, design, threads) {
  kernel <- kernel[design$shown, design$shown] / max(diag(kernel))
  half <- cross_product(kernel, design$from_signal, threads)
  projected <- cross_product(design$from_signal, half, threads)
  if (sum(diag(projected)) <= 1e-13 * max(diag(kernel)) * design$freedom) {
    fail("zero", c(
      "Kernel {.val {name}} predicts no difference between the stimuli of any run.",
      i = "Leave it out: noise alone always has a log evidence of 0."
    ))
  }
  projected
}

# Each voxel at unit length: its `contrasts`, and the square of the `remainder` that is pure noise.
project_responses <- function(responses, stimuli, design, threads) {
  # Dividing first keeps the squares from overflowing.
  responses <- responses / rep(colMeans(abs(responses)), each = nrow(responses))
  sums <- rowsum(responses, stimuli)
  sums <- sums / rep(sqrt(colSums(responses^2)), each = nrow(sums))
  contrasts <- cross_product(design$from_sums, sums, threads)
  list(contrasts = contrasts, remainder = pmax(1 - colSums(contrasts^2), 0))
}

# Returns a function from noise shares to the log evidence, shares x voxels. With its scale
# integrated out, a voxel y has a density proportional to det(S)^(-1/2) (y' S^-1 y)^(-freedom/2).
# Taking S in units of the noise makes that 1 for noise alone.
evidence_function <- function(kernel, data, freedom, threads) {
  axes <- principal_axes(kernel, data$contrasts, threads)
  signal <- freedom * pmax(axes$shares, 0)
  function(noise) {
    variances <- 1 + outer(signal, (1 - noise) / noise)
    forms <- cross_product(1 / variances, axes$squares, threads) +
      rep(data$remainder, each = length(noise))
    -(colSums(log(variances)) + freedom * log(forms)) / 2
  }
}

# A grid comes first because the evidence can have several peaks, and is flat towards a share of 1.
fit_noise <- function(evidence_at) {
  pooled <- function(logit) rowSums(evidence_at(stats::plogis(logit)))
  grid <- seq(-14, 12, by = 2)
  best <- stats::optimize(pooled, grid[which.max(pooled(grid))] + c(-2, 2), maximum = TRUE)
  if (best$objective > 1e-6) stats::plogis(best$maximum) else 1
}

average_over_noise <- function(evidence_at, shares) {
  weighed <- weigh_rows(evidence_at(c(shares)))
  list(log_evidence = weighed$log_mean, noise = mean(crossprod(c(shares), weighed$posterior)))
}

# Bayes' rule in each column of log likelihoods, with equally probable rows.
weigh_rows <- function(logs) {
  top <- logs[cbind(max.col(t(logs), "first"), seq_len(ncol(logs)))]
  odds <- exp(logs - rep(top, each = nrow(logs)))
  totals <- colSums(odds)
  list(posterior = odds / rep(totals, each = nrow(logs)), log_mean = top + log(totals / nrow(logs)))
}
