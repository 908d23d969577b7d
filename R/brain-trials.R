# Measured responses, and the stimuli and runs that their trials belong to.

# A double matrix with a column per voxel. Missing values stay.
as_responses <- function(responses) {
  if (!is_matrix_like(responses) && !is.numeric(responses)) {
    refuse_argument(responses, "a numeric matrix with one column per voxel", "responses")
  }
  if (length(dim(responses)) > 2) {
    responses <- matrix(responses, nrow(responses), dimnames = list(rownames(responses), NULL))
  }
  responses <- as_double_matrix(responses, "Argument", "responses")
  if (length(responses) == 0) fail("shape", "{.arg responses} has no values.")
  responses
}

# For responses with one row per stimulus: the rows in the order of the kernel set's stimuli.
align_responses <- function(responses, set, hint = NULL) {
  if (nrow(responses) != set$size) {
    fail("stimuli", c(
      "The kernels have {count_stimuli(set$size)}, but {.arg responses} has
       {count_of(nrow(responses), 'row')}.",
      i = if (ncol(responses) == set$size) "Voxels belong in the columns: use {.fn t}." else hint
    ))
  }
  labels <- list(kernels = set$labels, responses = rownames(responses))
  match_stimuli(labels, rep(set$size, 2))$orders[[2]] %||% seq_len(set$size)
}

# One label per trial as a factor. Numbers and text are sorted the same way in every locale.
as_trial_factor <- function(labels, responses, arg = rlang::caller_arg(labels)) {
  force(arg)
  if (is.data.frame(labels) && ncol(labels) == 1) labels <- labels[[1]]
  if (!is.atomic(labels) || is.null(labels)) refuse_argument(labels, "a label per trial", arg)
  if (length(labels) != nrow(responses)) {
    fail("shape", c(
      "{.arg {arg}} has {length(labels)} label{?s}, but {.arg responses} has {nrow(responses)}
       row{?s}, one per trial.",
      i = if (length(labels) == ncol(responses)) "Voxels belong in the columns: use {.fn t}."
    ))
  }
  if (anyNA(labels)) fail("missing", "{.arg {arg}} is NA for trial {which.max(is.na(labels))}.")
  if (is.factor(labels)) {
    return(droplevels(labels))
  }
  levels <- sort(unique(c(labels)), method = "radix")
  if (is.character(levels)) levels <- levels[natural_order(levels)]
  factor(match(labels, levels), labels = label_text(levels))
}

# For each trial, the position of its stimulus in the kernel set.
trial_positions <- function(stimuli, responses, set) {
  labels <- rownames(responses)
  named <- !is.null(labels) && all(labels %in% set$labels)
  if (is.null(stimuli) && !named) {
    hint <- "Say which stimulus each row shows with {.arg stimuli}."
    return(order(align_responses(responses, set, hint)))
  }
  stimuli <- as_trial_factor(stimuli %||% labels, responses, "stimuli")
  find_stimuli(levels(stimuli), set)[as.integer(stimuli)]
}

# Returns the usable voxels' `responses` less their run means, and the `status` of every voxel.
remove_run_means <- function(responses, runs) {
  runs <- as.integer(runs)
  if (!anyDuplicated(runs)) {
    fail("runs", "Every run has a single trial, so removing the run means leaves nothing.")
  }
  lost <- rowSums(is.finite(responses)) == 0
  if (any(lost)) {
    fail("missing", "Trial {which.max(lost)} is missing in every voxel: leave that row out.")
  }
  sizes <- colMeans(abs(responses))
  responses <- responses - (rowsum(responses, runs) / tabulate(runs))[runs, , drop = FALSE]
  status <- ifelse(colMeans(abs(responses)) > 1e-13 * sizes, "used", "constant")
  status[!is.finite(sizes)] <- "missing"
  report_voxels(status)
  list(responses = responses[, status == "used", drop = FALSE], status = status)
}

report_voxels <- function(status) {
  if (!any(status == "used")) {
    fail("missing", "Every voxel has missing values or is constant within runs.")
  }
  voxels <- split(names(status) %||% as.character(seq_along(status)), status)
  if (length(voxels) > 1) {
    caution("voxels", c(
      "{sum(status != 'used')} of {length(status)} voxels had to be left out.",
      i = if (!is.null(voxels$missing)) "Missing or infinite values: {first_few(voxels$missing)}.",
      i = if (!is.null(voxels$constant)) "Constant within runs: {first_few(voxels$constant)}."
    ))
  }
}

# Z'PZ, for the trials x stimuli indicators Z and the projection P that removes run means.
# `counts` holds the number of trials of each stimulus (rows) in each run (columns).
design_information <- function(counts) {
  diag(rowSums(counts), nrow(counts)) - counts %*% (t(counts) / colSums(counts))
}
