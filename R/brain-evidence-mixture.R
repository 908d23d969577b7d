# A non-negative mixture of the models, whose weights each subject takes from the others.

check_mixture <- function(models, subjects) {
  if (length(subjects) < 2 || length(models) < 2) {
    fail("argument", "A {.arg mixture} needs at least two kernels, and a list of at least two
                      subjects' {.arg responses} to cross-validate its weights.")
  }
  if ("mixture" %in% models) fail("names", "A kernel is already named {.val mixture}: rename it.")
}

# Returns the `weights`, subjects x models, and each subject's projected mixture in `kernels`.
crossvalidate_mixture <- function(subjects, set, threads) {
  # At equal variance between the stimuli, a model's weight is its share of the signal.
  spread <- function(kernel) mean(diag(double_centre(kernel / max(diag(kernel)))))
  spreads <- vapply(set$kernels, spread, 1)
  for (s in seq_along(subjects)) subjects[[s]]$kernels <- Map(`/`, subjects[[s]]$kernels, spreads)

  weights <- lapply(cli::cli_progress_along(subjects, "Fitting mixtures"), function(s) {
    fit_mixture(subjects[-s], threads)
  })
  list(
    weights = matrix(unlist(weights), length(subjects),
      byrow = TRUE, dimnames = list(names(subjects), names(spreads))
    ),
    kernels = Map(function(subject, weights) mix(subject$kernels, weights), subjects, weights)
  )
}

mix <- function(kernels, weights) Reduce(`+`, Map(`*`, kernels, weights))

# The parameters are the models' weights, then the log of each subject's strength of signal.
fit_mixture <- function(subjects, threads) {
  counts <- c(length(subjects[[1]]$kernels), length(subjects))
  # optim() asks for the value and the gradient apart, though they share nearly all their work.
  last <- NULL
  at <- function(parameters) {
    if (!identical(parameters, last$parameters)) {
      last <<- mixture_objective(parameters, subjects, threads)
    }
    last
  }
  best <- stats::optim(
    rep(c(1 / counts[1], log(0.1)), counts), \(x) -at(x)$value, \(x) -at(x)$gradient,
    method = "L-BFGS-B", lower = rep(c(0, -15), counts), upper = rep(c(1e3, 10), counts),
    control = list(maxit = 500)
  )
  weights <- pmax(best$par[seq_len(counts[1])], 0)
  # Subjects without signal favour no model.
  proportions(weights + all(weights == 0))
}

mixture_objective <- function(parameters, subjects, threads) {
  models <- seq_along(subjects[[1]]$kernels)
  weights <- parameters[models]
  strengths <- exp(parameters[-models])
  fits <- Map(mixture_evidence, subjects, lapply(strengths, `*`, weights), threads)
  slopes <- scale_columns(vapply(fits, `[[`, weights, "slopes"), 1 / strengths)
  list(
    parameters = parameters, value = sum(vapply(fits, `[[`, 1, "value")),
    gradient = c(rowSums(slopes), colSums(slopes * weights))
  )
}

# A subject's pooled log evidence, as in evidence_function(), and its `slopes` in the `weights`,
# which are in units of the noise.
mixture_evidence <- function(subject, weights, threads) {
  data <- subject$data
  identity <- diag(nrow(data$contrasts))
  root <- inverse_cholesky(identity + mix(subject$kernels, weights), threads)
  whitened <- matrix_product(root, data$contrasts, threads)
  forms <- colSums(whitened^2) + data$remainder
  scatter <- data$freedom * outer_product(scale_columns(whitened, sqrt(forms)), threads)
  excess <- matrix_product(scatter - length(forms) * identity, root, threads)
  gradient <- cross_product(root, excess, threads) / 2
  list(
    value = length(forms) * sum(log(diag(root))) - data$freedom * sum(log(forms)) / 2,
    slopes = vapply(subject$kernels, function(kernel) sum(gradient * kernel), 1)
  )
}
