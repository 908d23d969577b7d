# Measured responses, and the stimuli, runs and nuisance of their trials.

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
  stimulus_rows(rownames(responses), set$size, set, "responses")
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
  labels <- labels[order_by_name(names(labels), rownames(responses)) %||% TRUE]
  if (is.factor(labels)) levels(labels) <- plain_names(levels(labels))
  labels <- if (is.factor(labels)) droplevels(labels) else sorted_factor(labels)
  check_not_a_voxel(labels, responses, arg)
  labels
}

sorted_factor <- function(labels) {
  if (is.character(labels)) labels <- plain_names(labels)
  levels <- sort(unique(c(labels)), method = "radix")
  if (is.character(levels)) levels <- levels[natural_order(levels)]
  factor(match(labels, levels), labels = label_text(levels))
}

# A table of trials often has its labels beside the voxels, where they would pass for a voxel
# without noise. as.matrix() keeps numbers, and data.matrix() turns a factor into its codes.
check_not_a_voxel <- function(labels, responses, arg) {
  numbers <- suppressWarnings(as.numeric(levels(labels)))
  for (values in list(numbers[labels], as.integer(labels))) {
    is_copy <- function(column) isTRUE(all(responses[, column] == values))
    copy <- if (nlevels(labels) > 1) Find(is_copy, which(responses[1, ] == values[1]))
    if (!is.null(copy)) {
      fail("labels", c(
        "Column {.val {colnames(responses)[copy] %||% copy}} of {.arg responses} equals
         {.arg {arg}}, so it holds labels and is no voxel.",
        i = "Leave it out of {.arg responses}."
      ))
    }
  }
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

# For each trial, the position of its stimulus in the kernel set.
trial_positions <- function(stimuli, responses, set) {
  labels <- rownames(responses)
  named <- !is.null(labels) && !is.null(locate_names(labels, set$labels))
  if (is.null(stimuli) && !named) {
    hint <- "Say which stimulus each row shows with {.arg stimuli}."
    return(order(align_responses(responses, set, hint)))
  }
  stimuli <- as_trial_factor(stimuli %||% labels, responses, "stimuli")
  find_stimuli(levels(stimuli), set)[as.integer(stimuli)]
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
