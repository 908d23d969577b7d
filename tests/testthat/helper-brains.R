# Readouts of the centred kernel with the given share of noise, trials x voxels.
simulate_trials <- function(kernel, stimuli, voxels, noise) {
  parts <- eigen(double_centre(kernel), symmetric = TRUE)
  spread <- sqrt(pmax(parts$values, 0) * nrow(kernel) / sum(parts$values))
  signal <- parts$vectors %*% (spread * matrix(rnorm(nrow(kernel) * voxels), nrow(kernel)))
  sqrt(1 - noise) * signal[stimuli, ] + rnorm(length(stimuli) * voxels, sd = sqrt(noise))
}

noisy_subjects <- function(kernel, count = 4, noise = 0.6) {
  subject <- function() tcrossprod(simulate_trials(kernel, seq_len(nrow(kernel)), 60, noise))
  stats::setNames(replicate(count, subject(), simplify = FALSE), paste0("s", seq_len(count)))
}

uneven_experiment <- function(voxels = 5) {
  kernels <- model_kernels()
  stimuli <- c(1:7, 1, 1, 2, 5:7, 3, 3, 4)
  list(
    kernels = kernels, responses = simulate_trials(kernels$b, stimuli, voxels, 0.6),
    stimuli = stimuli, runs = rep(c("x", "y", "z"), c(7, 6, 3))
  )
}

# Subjects' tables as from compare_sites(), for `gains` over chance of sites x models x subjects.
site_scores <- function(gains, sites = seq_len(nrow(gains))) {
  lapply(seq_len(dim(gains)[3]), function(subject) {
    data.frame(
      site = sites, model = rep(letters[seq_len(ncol(gains))], each = nrow(gains)),
      metric = "alignment_distance", estimate = 1 - c(gains[, , subject])
    )
  })
}
