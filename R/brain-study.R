# Models and subjects on one list of stimuli, of which a subject may lack some.

# Returns the validated `models` and `subjects`, the stimuli's `labels` and `size`, the positions
# of those `present` in each subject, and the metric's `entries` and `settings`.
new_study <- function(kernels, against, entries, threads, incomplete) {
  settings <- comparison_settings(threads = threads)
  incomplete <- check_choice(as_text(incomplete), c("stop", "shared", "own"), "incomplete")
  models <- kernel_set(as_kernel_list(kernels), settings$threads, allow_indefinite = TRUE)
  subjects <- plain_kernels(as_kernel_list(against, "against"), settings$threads)
  subjects <- Map(pad_kernel, subjects, names(subjects), list(models))
  set <- kernel_set(
    c(models$kernels, lapply(subjects, `[[`, "kernel")), settings$threads,
    allow_indefinite = TRUE
  )
  present <- lapply(subjects, function(subject) {
    labels <- list(set = set$labels, subject = kernel_labels(subject$kernel))
    which(subject$present[match_stimuli(labels, rep(set$size, 2))$orders[[2]] %||% TRUE])
  })
  kernels <- lapply(set$kernels, `dimnames<-`, square_names(set$labels))
  is_model <- seq_along(kernels) <= length(models$kernels)
  list(
    models = kernels[is_model], subjects = kernels[!is_model], labels = set$labels,
    size = set$size, present = choose_present(present, set$size, incomplete), entries = entries,
    settings = settings
  )
}

# A `kernel` of the models' size, with zeros for the stimuli that are not `present`.
pad_kernel <- function(kernel, name, models) {
  if (nrow(kernel) == models$size && is_automatic(kernel_labels(kernel))) {
    check_set_order(models, name)
  }
  if (nrow(kernel) > models$size || (nrow(kernel) == models$size && !anyNA(kernel))) {
    return(list(kernel = kernel, present = rep(TRUE, models$size)))
  }
  if (nrow(kernel) < models$size) {
    positions <- model_positions(kernel_labels(kernel), nrow(kernel), name, models)
    padded <- matrix(NA_real_, models$size, models$size, dimnames = square_names(models$labels))
    padded[positions, positions] <- kernel
    kernel <- padded
  }
  present <- unname(rowSums(!is.na(kernel)) > 0)
  kernel[!present, ] <- kernel[, !present] <- 0
  list(kernel = kernel, present = present)
}

# Where `count` stimuli, fewer than the models have, stand among theirs.
model_positions <- function(labels, count, name, models) {
  if (is.null(labels) || anyDuplicated(labels)) {
    fail("stimuli", "The models have {count_stimuli(models$size)}, but {.val {name}} has
                     {format_count(count)}, and no names that say which.")
  }
  heading <- paste0(name, " has fewer stimuli than the models, so they are matched by name.")
  with_heading(heading, find_stimuli(labels, models))
}

choose_present <- function(present, size, incomplete) {
  lacking <- which(lengths(present) < size)
  if (length(lacking) > 0 && incomplete == "stop") {
    fail("stimuli", c(
      "{.val {names(lacking)[1]}} has only {lengths(present)[lacking[1]]} of the models'
       {count_stimuli(size)}.",
      i = "{.code incomplete = \"own\"} scores each subject on the stimuli that it has.",
      i = "{.code incomplete = \"shared\"} uses those that all subjects have."
    ))
  }
  if (incomplete == "shared") present[] <- list(Reduce(intersect, present))
  if (min(lengths(present)) < 3) {
    fail("stimuli", "Models can differ only on 3 or more stimuli, but some subject is left with
                     {min(lengths(present))}.")
  }
  present
}

# Each stimulus's group, numbered from 1, or 0 for a group that no subject has.
present_groups <- function(groups, study) {
  groups <- stimulus_groups(groups, study)
  used <- sort(unique(groups[unlist(study$present)]))
  if (length(used) < 3) {
    fail("stimuli", "The subjects' stimuli must fall into 3 or more {.arg groups}.")
  }
  match(groups, used, nomatch = 0)
}

# The metric for the pairs of `kernels` and `against` (rows) on each set of `rows` (columns).
score_pairs <- function(kernels, against, study, pairs = "all", rows = list(NULL)) {
  comparison <- prepare_comparison(kernels, against, study$entries, study$settings, pairs)
  matrix(evaluate(comparison, make_samples(comparison, rows))$estimate, ncol = length(rows))
}
