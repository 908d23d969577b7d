# The evidence of one subject's trials for one kernel, as ?compare_evidence describes it.

# Validates a subject's trials. Returns their `design`, the `status` of every voxel, the usable
# voxels' `responses`, their projection `data`, and the set's `kernels` projected alike.
evidence_subject <- function(responses, stimuli, runs, nuisance, set, threads) {
  responses <- as_responses(responses)
  positions <- trial_positions(stimuli, responses, set)
  runs <- as_trial_factor(runs %||% rep(1, nrow(responses)), responses, "runs")
  design <- trial_design(factor(positions), runs, nuisance)
  subject <- usable_responses(responses, design)
  # Dividing first keeps the squares from overflowing.
  subject$responses <- scale_columns(subject$responses, colMeans(abs(subject$responses)))
  design <- c(design, list(shown = sort(unique(positions))), contrast_basis(design, threads))
  c(subject, list(
    design = design, data = project_responses(subject$responses, design, threads),
    kernels = Map(project_kernel, set$kernels, names(set$kernels), list(design), threads)
  ))
}

# Once the nuisance is gone, signal can reach only the dimensions that contrast stimuli. In an
# orthonormal basis of these, `from_signal` gives the coordinates of a signal over the stimuli
# shown, and `from_sums` those of trials summed by stimulus.
contrast_basis <- function(design, threads) {
  every_run <- rep(TRUE, nlevels(design$runs))
  parts <- symmetric_eigen(design_information(design, every_run, threads), threads)
  kept <- parts$values > 1e-12 * length(design$stimuli)
  if (!any(kept)) {
    fail("runs", "No run has two different stimuli that its mean and any {.arg nuisance} do not
                  account for, which leaves no signal.")
  }
  basis <- parts$vectors[, kept, drop = FALSE]
  lengths <- sqrt(parts$values[kept])
  list(from_signal = scale_columns(basis, 1 / lengths), from_sums = scale_columns(basis, lengths))
}

project_kernel <- function(kernel, name, design, threads) {
  kernel <- kernel[design$shown, design$shown] / max(diag(kernel))
  half <- cross_product(kernel, design$from_signal, threads)
  projected <- cross_product(design$from_signal, half, threads)
  if (sum(diag(projected)) <= 1e-13 * max(diag(kernel)) * sum(design$freedom)) {
    fail("zero", c(
      "Kernel {.val {name}} predicts no difference between the stimuli of any run.",
      i = "Leave it out: noise alone always has a log evidence of 0."
    ))
  }
  projected
}

# Each voxel at unit length: its `contrasts`, and the square of the `remainder` that is pure noise,
# which together have `freedom` dimensions.
project_responses <- function(responses, design, threads) {
  sums <- scale_columns(rowsum(responses, design$stimuli), sqrt(colSums(responses^2)))
  contrasts <- cross_product(design$from_sums, sums, threads)
  list(
    contrasts = contrasts, remainder = pmax(1 - colSums(contrasts^2), 0),
    freedom = sum(design$freedom)
  )
}

# Returns each voxel's `log_evidence`, and the `noise` share. `prior` is NULL to learn that.
weigh_kernel <- function(axes, data, prior, threads) {
  evidence_at <- evidence_function(axes, data, threads)
  shares <- c(prior %||% fit_noise(evidence_at))
  weighed <- weigh_rows(evidence_at(shares))
  list(log_evidence = weighed$log_mean, noise = mean(colSums(shares * weighed$posterior)))
}

# Returns a function from noise shares to the log evidence, shares x voxels. With its scale
# integrated out, a voxel y has a density proportional to det(S)^(-1/2) (y' S^-1 y)^(-freedom/2).
# Taking S in units of the noise makes that 1 for noise alone.
evidence_function <- function(axes, data, threads) {
  # An axis without signal is noise like the remainder, so a model of low rank takes little work.
  kept <- axes$values > 64 * .Machine$double.eps * max(axes$values)
  squares <- squares_along(axes$vectors[, kept, drop = FALSE], data$contrasts, threads)
  remainder <- if (all(kept)) data$remainder else pmax(1 - colSums(squares), 0)
  signal <- axes$values[kept] * data$freedom / length(kept)
  function(noise) {
    variances <- scale_columns(variances_along(signal, noise), noise)
    forms <- cross_product(1 / variances, squares, threads) + down_columns(remainder, length(noise))
    -(colSums(log(variances)) + data$freedom * log(forms)) / 2
  }
}

# A grid comes first because the evidence can have several peaks, and is flat towards a share of 1.
fit_noise <- function(evidence_at) {
  pooled <- function(logits) rowSums(evidence_at(stats::plogis(logits)))
  grid <- seq(-14, 12, by = 2)
  middle <- grid[which.max(pooled(grid))]
  near <- chebyshev_interpolant(function(x) pooled(middle + 2 * x), nodes = 16)
  best <- stats::optimize(near, c(-1, 1), maximum = TRUE, tol = 1e-6)
  if (best$objective > 1e-6) stats::plogis(middle + 2 * best$maximum) else 1
}

# Stands in for a smooth `f` on [-1, 1], which it calls once. The evidence at many shares costs
# hardly more than at one, because reading the responses takes most of the time.
chebyshev_interpolant <- function(f, nodes) {
  angles <- pi * (seq_len(nodes) - 0.5) / nodes
  degrees <- seq_len(nodes) - 1
  weights <- colSums(f(cos(angles)) * cos(outer(angles, degrees))) * (2 - (degrees == 0)) / nodes
  function(x) sum(weights * cos(degrees * acos(x)))
}

# Bayes' rule in each column of log likelihoods, with equally probable rows.
weigh_rows <- function(logs) {
  top <- logs[cbind(max.col(t(logs), "first"), seq_len(ncol(logs)))]
  odds <- exp(logs - rep(top, each = nrow(logs)))
  totals <- colSums(odds)
  list(posterior = scale_columns(odds, totals), log_mean = top + log(totals / nrow(logs)))
}
