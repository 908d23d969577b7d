# The linear model of the trials: a pattern for each stimulus, and in each run a mean and nuisance.

# Takes factors. `freedom` is the number of dimensions that the nuisance leaves in each run.
trial_design <- function(stimuli, runs, nuisance) {
  if (!anyDuplicated(runs)) {
    fail("runs", "Every run has a single trial, so removing the run means leaves nothing.")
  }
  nuisance <- nuisance_basis(cbind(1, as_nuisance(nuisance, length(runs))), runs)
  freedom <- tabulate(runs) - round(rowSums(rowsum(nuisance^2, runs)))
  if (sum(freedom) == 0) {
    fail("nuisance", "{.arg nuisance} is fitted within each run, where it leaves nothing: it needs
                      fewer regressors than the runs have trials.")
  }
  list(stimuli = stimuli, runs = runs, nuisance = nuisance, freedom = unname(freedom))
}

as_nuisance <- function(nuisance, trials) {
  if (is.null(nuisance)) {
    return(matrix(0, trials, 0))
  }
  if (!is_matrix_like(nuisance) && !is.numeric(nuisance) && !is.logical(nuisance)) {
    refuse_argument(nuisance, "a numeric vector or matrix with a row per trial", "nuisance")
  }
  nuisance <- as_double_matrix(nuisance, "Argument", "nuisance")
  if (nrow(nuisance) != trials) {
    fail("shape", "{.arg nuisance} has {count_of(nrow(nuisance), 'row')}, but there are
                   {count_of(trials, 'trial')}.")
  }
  check_finite(nuisance, "Argument", "nuisance")
  nuisance
}

# Makes the regressors orthonormal within each run, and zero in a run where they add nothing.
nuisance_basis <- function(regressors, runs) {
  run_norms <- function(x) sqrt(rowsum(x^2, runs))[as.integer(runs)]
  basis <- regressors[, 0, drop = FALSE]
  for (k in seq_len(ncol(regressors))) {
    # The second pass removes what rounding left in the first.
    rest <- remove_nuisance(remove_nuisance(regressors[, k], basis, runs), basis, runs)
    is_new <- run_norms(rest) > 1e-12 * run_norms(regressors[, k])
    basis <- cbind(basis, ifelse(is_new, rest / run_norms(rest), 0))
  }
  unname(basis)
}

# `values` has a row per trial.
remove_nuisance <- function(values, basis, runs) {
  for (k in seq_len(ncol(basis))) {
    values <- values - basis[, k] * unname(rowsum(basis[, k] * values, runs))[as.integer(runs), ]
  }
  values
}

# Z'PZ in the `runs` that are TRUE, for the trials x stimuli indicators Z and the projection P that
# removes the nuisance.
design_information <- function(design, runs, threads) {
  used <- runs[as.integer(design$runs)]
  sum_in_cells <- function(values) tapply(values, design[c("stimuli", "runs")], sum, default = 0)
  loadings <- matrix(apply(design$nuisance * used, 2, sum_in_cells), nlevels(design$stimuli))
  counts <- tabulate(design$stimuli[used], nlevels(design$stimuli))
  diag(counts, length(counts)) - outer_product(loadings, threads)
}
