# What is asked of a pair's spectrum of contrasts, beyond the metrics.

# An entry for evaluate() that `answer`s from the spectra of a block of pairs: see run_spectra().
# All such entries of a comparison share one decomposition of each pair.
spectrum_question <- function(answer) {
  spectrum_metric("", "tvd", from_spectra = answer)
}

# The metrics put the larger determinant first, and the paper's draws depend on that order.
orientation <- function(spectra) ifelse(colSums(atanh(as.matrix(spectra))) > 0, -1, 1)

# The `estimate` and `se` of a quantity, for each column of `spectra`.
spectrum_distance <- function(spectra, quantity, settings, seed, progress = no_progress) {
  closed_form <- function(terms) {
    list(estimate = settings$readouts * colSums(as.matrix(terms)), se = 0)
  }
  switch(quantity,
    bhattacharyya = closed_form(bhattacharyya_terms(spectra)),
    symmetric_kl = closed_form(2 * spectra^2 / ((1 - spectra) * (1 + spectra))),
    core_spectrum_distance(
      spectra * rep(orientation(spectra), each = NROW(spectra)), quantity == "divergence", settings,
      seed, progress
    )
  )
}

# The Bhattacharyya distance of one readout is the sum of these.
bhattacharyya_terms <- function(contrasts) abs(log1p(-contrasts^2)) / 4

# The derivatives of any quantity of the spectrum with respect to one pair's contrasts.
spectrum_slopes <- function(contrasts, quantity, settings, seed) {
  room <- (1 - contrasts) * (1 + contrasts)
  switch(quantity,
    bhattacharyya = settings$readouts * contrasts / (2 * room),
    symmetric_kl = settings$readouts * 4 * contrasts / room^2,
    {
      sign <- orientation(contrasts)
      progress <- progress_reporter("Differentiating")
      of_divergence <- quantity == "divergence"
      sign * core_spectrum_slopes(sign * contrasts, of_divergence, settings, seed, progress)
    }
  )
}

# The `contrasts` r of two covariances by falling magnitude, and in the columns of `directions` the
# vectors v with (second - first) v = r (first + second) v and v' (first + second) v = 1.
contrast_directions <- function(first, second, threads) {
  parts <- in_core("Finding directions", core_contrast_eigen, first, second, threads)
  if (max(abs(second - first)) <= entry_rounding(first)) parts$values[] <- 0
  by_magnitude <- order(abs(parts$values), decreasing = TRUE)
  limit <- 1 - .Machine$double.eps
  list(
    contrasts = pmin(pmax(parts$values[by_magnitude], -limit), limit),
    directions = parts$vectors[, by_magnitude, drop = FALSE]
  )
}
