# Outputs that read out `features` with the given share of noise, and have a variance of 1.
simulate_outputs <- function(features, outputs, noise, stimuli = seq_len(nrow(features))) {
  weights <- matrix(rnorm(ncol(features) * outputs), ncol = outputs)
  weights <- weights / sqrt(mean(rowSums(features^2)))
  sqrt(1 - noise) * (features %*% weights)[stimuli, , drop = FALSE] +
    sqrt(noise) * rnorm(length(stimuli) * outputs)
}

feature_models <- function(stimuli, widths) lapply(widths, \(p) matrix(rnorm(stimuli * p), stimuli))

as_models <- function(features) lapply(features, as_representation)

# Trials by columns, each trial correlating by `rho` with the one before it in its run.
smooth_noise <- function(runs, columns, rho) {
  noise <- matrix(rnorm(length(runs) * columns), ncol = columns)
  for (t in which(c(FALSE, diff(runs) == 0))) {
    noise[t, ] <- rho * noise[t - 1, ] + sqrt(1 - rho^2) * noise[t, ]
  }
  noise
}

# fit_readout() for one kernel in plain R, from the trials' full covariance, with the prior from
# plain EM until it stands still.
plain_readout <- function(kernel, responses, stimuli, runs, targets) {
  ratios <- c(0, exp(3 * sinh(seq(-2, 2.6, by = 0.1))))
  basis <- qr.Q(qr(outer(runs, unique(runs), "==")), TRUE)[, -seq_along(unique(runs))]
  shares <- tabulate(stimuli, nrow(kernel)) / length(stimuli)
  centring <- diag(nrow(kernel)) - rep(shares, each = nrow(kernel))
  kernel <- centring %*% kernel %*% t(centring)
  kernel <- kernel / mean(diag(crossprod(basis, kernel[stimuli, stimuli] %*% basis)))
  y <- crossprod(basis, responses)
  cross <- kernel[targets, stimuli] %*% basis
  given <- lapply(ratios, function(ratio) {
    inverse <- solve(diag(nrow(y)) + ratio * crossprod(basis, kernel[stimuli, stimuli] %*% basis))
    forms <- colSums(y * (inverse %*% y))
    spread <- ratio * diag(kernel)[targets] - ratio^2 * rowSums(cross %*% inverse * cross)
    list(
      log = (c(determinant(inverse)$modulus) - nrow(y) * log(forms / colSums(y^2))) / 2,
      mean = ratio * cross %*% inverse %*% y,
      variance = outer(1 + 1 / length(runs) + spread, forms / (nrow(y) - 2))
    )
  })
  odds <- exp(do.call(rbind, lapply(given, `[[`, "log")))
  prior <- rep(1 / 48, 48)
  for (step in 1:2000) prior <- proportions(rowSums(proportions(prior * odds, 2)) + 1 / 48)
  posterior <- proportions(prior * odds, 2)
  average <- function(entry) {
    Reduce(`+`, lapply(1:48, \(g) sweep(given[[g]][[entry]], 2, posterior[g, ], "*")))
  }
  list(
    mean = sweep(average("mean"), 2, colMeans(responses), "+"), sd = sqrt(average("variance")),
    noise = colSums(posterior / (1 + ratios)), log_evidence = log(colSums(prior * odds))
  )
}
