# The one way in which brain functions prepare: models and subjects on one list of stimuli, checked
# once. Whatever a kernel lacks is NA: a row and column for a stimulus, or two cells for a pair.

# Returns the lists of matrices `models`, `control` and `subjects`, the metrics' `entries`, and the
# valid `comparison` of them all. Without a choice for `incomplete`, nothing may be lacking.
new_study <- function(kernels, against, entries, settings, incomplete, control = NULL) {
  matrices <- function(x, arg) plain_kernels(as_kernel_list(x, arg), settings$threads)
  given <- list(
    models = matrices(kernels, "kernels"),
    control = if (!is.null(control)) matrices(control, "control"),
    subjects = matrices(against, "against")
  )
  entries <- entries %||% default_metric(given)
  if (!is.null(control)) check_control(entries)
  if (missing(incomplete)) {
    return(check_study(given, entries, settings))
  }
  incomplete <- check_choice(as_text(incomplete), c("stop", "shared", "own"), "incomplete")
  given$subjects <- pad_kernels(given$subjects, c(given$models, given$control))
  settle_gaps(check_study(given, entries, settings, find_gaps), incomplete)
}

chance_metric <- function(metric) {
  entries <- if (identical(as_text(metric), "contrast")) contrast_metric() else find_metric(metric)
  if (is.null(entries[[1]]$chance)) {
    usable <- names(metric_field(c(contrast_metric(), built_in_metrics()), "chance"))
    fail("metric", c(
      "{.val {names(entries)}} has no built-in chance level. What unrelated kernels score depends on
       their spectra, so models would differ as significantly on shuffled brains as on real ones.",
      i = "Use {.or {.val {usable}}}.",
      i = if (is_own(entries)) "If your metric has one, give it to {.fn new_metric} as
                                {.arg chance}.",
      i = "{.fn compare_group} shows any metric beside its own chance level."
    ), .envir = rlang::env(usable = usable))
  }
  entries
}

# The alignment does not depend on how strong a subject's signal is, and so finds more.
default_metric <- function(given) {
  needs_contrast <- !is.null(given$control) || nrow(given$models[[1]]) == 2 ||
    lacks_pairs(c(given$models, given$subjects))
  chance_metric(if (needs_contrast) "contrast" else "alignment_distance")
}

check_control <- function(entries) {
  if (!is_contrast(entries[[1]])) {
    fail("metric", c(
      "{.arg control} needs {.code metric = \"contrast\"}, not {.val {names(entries)}}.",
      i = "Other scores find a model in subjects who follow the control alone."
    ))
  }
}

# The cells that `gaps_of` finds in a kernel are checked as zeros.
check_study <- function(given, entries, settings, gaps_of = function(kernel) NULL) {
  # The contrast takes the kernels that CKA takes.
  checked <- if (is_contrast(entries[[1]])) find_metrics("cka_distance") else entries
  part <- factor(rep(names(given), lengths(given)), names(given))
  kernels <- c(given$models, given$control, given$subjects)
  gaps <- lapply(kernels, gaps_of)
  sides <- split(fill_cells(kernels, gaps, 0), part == "subjects")
  names(sides[[1]]) <- make.unique(names(sides[[1]])) # A control may be one of the models.
  comparison <- prepare_comparison(sides[[1]], sides[[2]], checked, settings)
  gaps <- Map(take_stimuli, gaps, comparison$orders)
  parts <- split(fill_cells(comparison$kernels, gaps, NA), part)
  c(parts, list(entries = entries, comparison = comparison))
}

# Gives kernels that name fewer stimuli than the `models` their size.
pad_kernels <- function(kernels, models) {
  small <- which(vapply(kernels, nrow, 1) < nrow(models[[1]]))
  if (length(small) > 0) models <- align_members(models)
  for (k in small) {
    rows <- model_positions(kernels[[k]], names(kernels)[k], models)
    padded <- matrix(NA_real_, models$size, models$size, dimnames = square_names(models$labels))
    padded[rows, rows] <- kernels[[k]]
    kernels[[k]] <- padded
  }
  kernels
}

model_positions <- function(kernel, name, models) {
  labels <- kernel_labels(kernel)
  if (is.null(labels) || anyDuplicated(labels)) {
    fail("stimuli", "The models have {count_stimuli(models$size)}, but {.val {name}} has
                     {format_count(nrow(kernel))}, and no names that say which.")
  }
  heading <- paste0(name, " has fewer stimuli than the models, so they are matched by name.")
  with_heading(heading, find_stimuli(labels, models))
}

# The cells of missing stimuli and pairs, or NULL. Any other NA is a fault, and stays to be refused.
find_gaps <- function(kernel) {
  if (anyNA(kernel) && !all(is.na(kernel))) {
    gaps <- unname(is.na(kernel) & is.na(t(kernel)))
    `diag<-`(gaps, rowSums(!gaps) == 0)
  }
}

fill_cells <- function(kernels, cells, value) {
  Map(\(kernel, own) if (is.null(own)) kernel else replace(kernel, own, value), kernels, cells)
}

lacked_by_any <- function(kernels) Reduce(\(gaps, kernel) gaps | is.na(kernel), kernels, FALSE)
lacked_by_all <- function(kernels) Reduce(\(gaps, kernel) gaps & is.na(kernel), kernels, TRUE)

# Takes from all subjects what no model uses, and then does as `incomplete` says.
settle_gaps <- function(study, incomplete) {
  unused <- lacked_by_all(study$models) | lacked_by_any(study$control)
  lacking <- Filter(\(kernel) anyNA(kernel) && anyNA(kernel[!unused]), study$subjects)
  if (length(lacking) > 0 && incomplete == "stop") refuse_incomplete(lacking[1], unused)
  if (length(lacking) > 0 && incomplete == "shared") unused <- unused | lacked_by_any(lacking)
  if (any(unused)) study$subjects <- lapply(study$subjects, replace, unused, NA)
  counts <- vapply(study$subjects, count_present, 1)
  if (min(counts) < 3 && !(is_contrast(study$entries[[1]]) && all(counts == 2))) {
    fail("stimuli", c(
      "Models can differ only on 3 or more stimuli, but {.val {names(which.min(counts))}} is left
       with {min(counts)}.",
      i = if (all(counts == 2)) "{.code metric = \"contrast\"} tests whether the two differ."
    ))
  }
  study
}

lacks_pairs <- function(kernels) {
  any(vapply(kernels, function(kernel) anyNA(take_stimuli(kernel, !is.na(diag(kernel)))), NA))
}

count_present <- function(kernel) sum(!is.na(diag(kernel)))

refuse_incomplete <- function(subject, unused) {
  stimuli <- c(count_present(replace(subject[[1]], unused, NA)), sum(!diag(unused)))
  fail("stimuli", c(
    if (stimuli[1] < stimuli[2]) {
      "{.val {names(subject)}} has only {stimuli[1]} of the models' {count_stimuli(stimuli[2])}."
    } else {
      "{.val {names(subject)}} is NA for pairs of stimuli that the models have."
    },
    i = "{.code incomplete = \"own\"} scores each subject on what it has.",
    i = "{.code incomplete = \"shared\"} uses what all subjects have."
  ))
}

# Cross-validation shows in negative eigenvalues, beyond those of rounding. No pair may be lacking.
is_crossvalidated <- function(study) {
  is_indefinite <- function(kernel) {
    centred <- double_centre(take_stimuli(kernel, !is.na(diag(kernel))))
    values <- symmetric_eigenvalues(centred, study$comparison$settings$threads)
    min(values) < -1e-3 * max(values)
  }
  !is.null(Find(is_indefinite, study$subjects))
}

# Each stimulus's group, numbered from 1, or 0 for a group that no subject has.
present_groups <- function(groups, study) {
  groups <- stimulus_groups(groups, study$comparison)
  used <- sort(unique(groups[!diag(lacked_by_all(study$subjects))]))
  if (length(used) < 3) {
    fail("stimuli", "The subjects' stimuli must fall into 3 or more {.arg groups}.")
  }
  match(groups, used, nomatch = 0)
}
