# Subjects' trials and models as the core's readout takes them: see src/core/readout/readout.h.

core_models <- function(values, is_kernel = TRUE) {
  Map(function(values, is_kernel) list(values = values, is_kernel = is_kernel), values, is_kernel)
}

# Calls `prepare(responses, ...)` for each subject, with its own entries of the arguments `given`.
# The result is a list, with names if `responses` is one.
by_subject <- function(responses, given, prepare) {
  if (!rlang::is_bare_list(responses)) {
    return(list(rlang::exec(prepare, responses, !!!given)))
  }
  responses <- name_entries(responses, "responses", "a matrix, or a list with one per subject")
  each <- Map(for_each_subject, given, names(given), list(names(responses)))
  one <- function(name, ...) with_heading(paste0("Subject ", name, ":"), prepare(...))
  rlang::inject(Map(one, names(responses), unname(responses), !!!each))
}

for_each_subject <- function(value, arg, subjects) {
  if (!rlang::is_bare_list(value)) {
    return(list(value))
  }
  if (length(value) != length(subjects)) {
    fail("shape", "{.arg {arg}} is a list of {length(value)}, but {.arg responses} has
                   {count_of(length(subjects), 'subject')}.")
  }
  in_order_of(value, subjects, arg, "responses", "subjects")
}

# `positions` are those of the trials' stimuli. Adds the `status` of every output to what the core
# needs, where a trial that was not recorded has the stimulus 0.
new_recording <- function(responses, positions, runs, nuisance, threads) {
  recorded <- recorded_trials(responses)
  positions[!recorded] <- 0L
  runs <- as_trial_factor(runs %||% rep(1, nrow(responses)), responses, "runs")
  if (!anyDuplicated(runs)) {
    fail("runs", "Every run has a single trial, so removing the run means leaves nothing.")
  }
  if (!any(has_contrast(positions, runs))) {
    fail("runs", "No run has two different stimuli, so its mean leaves no signal.")
  }
  recording <- list(
    responses = responses, outputs = seq_len(ncol(responses)), stimuli = positions,
    runs = as.integer(runs), nuisance = as_nuisance(nuisance, nrow(responses))
  )
  lengths <- in_core(no_progress, threads, core_residual_lengths, recording)
  status <- ifelse(is.na(lengths), "missing", ifelse(lengths > 0, "used", "constant"))
  recording$outputs <- which(status == "used")
  c(recording, list(status = stats::setNames(status, colnames(responses))))
}

# A new_recording() of responses to stimuli of the kernel `set`. `report` hears of its `status`.
set_recording <- function(responses, stimuli, runs, nuisance, set, report, threads) {
  responses <- as_responses(trials_first(responses, NROW(stimuli)))
  positions <- trial_positions(stimuli, responses, set)
  recording <- new_recording(responses, positions, runs, nuisance, threads)
  report(recording$status)
  recording
}

has_contrast <- function(positions, runs) {
  vapply(split(positions[positions > 0], runs[positions > 0]), \(own) any(own != own[1]), NA)
}

# Each recording's numbers of `trials`, `stimuli` and `runs`.
recording_sizes <- function(recordings) {
  count <- function(measure) vapply(recordings, \(x) measure(x, x$stimuli > 0), 1L)
  list(
    trials = count(\(x, used) sum(used)),
    stimuli = count(\(x, used) length(unique(x$stimuli[used]))),
    runs = count(\(x, used) length(unique(x$runs[used])))
  )
}

output_status <- function(recordings) unlist(lapply(unname(recordings), `[[`, "status"))

# Stacks the `parts` that the core gives for each recording's usable outputs, with NA for the other
# outputs and where a part is empty. NULL if all are.
for_all_outputs <- function(parts, recordings, columns) {
  if (all(lengths(parts) == 0)) {
    return(NULL)
  }
  filled <- Map(function(part, recording) {
    values <- matrix(NA_real_, length(recording$status), length(columns))
    if (length(part) > 0) values[recording$outputs, ] <- part
    values
  }, parts, recordings)
  `dimnames<-`(do.call(rbind, filled), list(names(output_status(recordings)), columns))
}

format_trials <- function(sizes) {
  if (length(sizes$trials) > 1) {
    return(count_of(length(sizes$trials), "subject"))
  }
  trials <- count_of(sizes$trials, "trial")
  paste(trials, "of", count_stimuli(sizes$stimuli), "in", count_of(sizes$runs, "run"))
}

format_left_out <- function(status) {
  counts <- table(status[status != "used"])
  toString(paste(format_count(c(counts)), names(counts)))
}
