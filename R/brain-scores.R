# The scores of a study's subjects against models.

# Subjects x models x samples. The first sample has all stimuli, and each other lacks one of the
# `groups`. A step of a longer loop is `local`: it shows no progress of its own.
score_study <- function(study, groups = NULL, models = study$models, subjects = study$subjects,
                        local = FALSE) {
  absent <- c(list(NULL), lapply(seq_len(max(groups, 0)), function(group) which(groups == group)))
  scores <- array(NA_real_, c(length(subjects), length(models), length(absent)))
  batches <- expand.grid(subjects = sets_by_gaps(subjects), models = sets_by_gaps(models))
  progress <- if (local) no_progress else progress_reporter("Scoring", length(scores))
  tally <- progress_tally(progress)
  for (k in seq_len(nrow(batches))) {
    rows <- batches$subjects[[k]]
    columns <- batches$models[[k]]
    batch <- list(
      subjects = subjects[rows], models = models[columns], absent = absent,
      gaps = lacked_by_any(c(subjects[rows[1]], models[columns[1]])),
      local = local || nrow(batches) > 1
    )
    count <- length(rows) * length(columns) * length(absent)
    step <- tally(count, 1)
    scores[rows, columns, ] <- score_batch(study, batch, step)
    if (nrow(batches) > 1) step(count)
  }
  scores
}

# The positions of the kernels that lack the same cells.
sets_by_gaps <- function(kernels) {
  key <- function(kernel) if (anyNA(kernel)) rlang::hash(which(is.na(unname(kernel)))) else ""
  gaps <- vapply(kernels, key, "")
  unname(split(seq_along(kernels), match(gaps, gaps)))
}

score_batch <- function(study, batch, progress) {
  present <- which(!diag(batch$gaps))
  rows <- lapply(batch$absent, setdiff, x = present)
  if (is_contrast(study$entries[[1]])) {
    threads <- study$comparison$settings$threads
    scores <- contrast_scores(batch$subjects, batch$models, study$control, threads, batch$absent,
      progress = progress
    )
    # The contrast grows with the dimensions, which is no effect of the stimuli left out.
    shrinkage <- (lengths(rows) - 1) / (length(present) - 1)
    scores / down_columns(shrinkage, length(scores) / length(rows))
  } else if (any(batch$gaps[present, present])) {
    correlate_known_pairs(batch, names(study$entries), rows)
  } else {
    as_given <- function(kernels) {
      labels <- square_names(study$comparison$labels)
      lapply(kernels, \(kernel) `dimnames<-`(replace(kernel, is.na(kernel), 0), labels))
    }
    # Only users' own metrics can see the names.
    if (!any(batch$gaps) && !is_own(study$entries)) as_given <- identity
    comparison <- with_kernels_made(
      study$comparison, as_given(batch$models), as_given(batch$subjects), "all", study$entries
    )
    evaluate(comparison, make_samples(comparison, rows), batch$local)$estimate
  }
}

# Kernels x (models x samples), the models varying fastest. All are lists of symmetric matrices in
# one order of stimuli. Each sample leaves out the stimuli in its entry of `absent`.
contrast_scores <- function(kernels, models, control, threads, absent = list(NULL),
                            progress = no_progress) {
  absent <- lapply(absent, function(stimuli) as.integer(stimuli) - 1L)
  scores <- within_memory(
    core_contrast_scores(kernels, models, as.list(control), absent, threads, progress)
  )
  replace(scores, is.na(scores), NA)
}

correlate_known_pairs <- function(batch, metric, rows) {
  methods <- c(rsa_distance = "pearson", rsa_spearman_distance = "spearman")
  if (!metric %in% names(methods)) {
    fail("missing", c(
      "{.val {metric}} needs every pair of stimuli, but some are NA in
       {.val {names(Filter(anyNA, c(batch$models[1], batch$subjects[1])))[1]}}.",
      i = "{.or {.val {c('contrast', names(methods))}}} can leave pairs out."
    ))
  }
  known <- lower.tri(batch$gaps) & !batch$gaps
  distances <- lapply(batch[c("subjects", "models")], function(kernels) {
    do.call(cbind, lapply(kernels, function(kernel) {
      # Rounding must not break the ties of a categorical model.
      round(squared_distances(kernel / max(abs(kernel), na.rm = TRUE))[known], 12)
    }))
  })
  unlist(lapply(rows, function(kept) {
    used <- row(known)[known] %in% kept & col(known)[known] %in% kept
    sides <- lapply(distances, function(values) values[used, , drop = FALSE])
    1 - suppressWarnings(stats::cor(sides$subjects, sides$models, method = methods[[metric]]))
  }))
}
