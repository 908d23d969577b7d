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
    own <- batches$subjects[[k]]
    rivals <- batches$models[[k]]
    gaps <- lacked_by_any(c(subjects[own[1]], models[rivals[1]]))
    rows <- lapply(absent, setdiff, x = which(!diag(gaps)))
    # Two stimuli ask another question than three, so they are no sample of more.
    defined <- lengths(rows) >= max(min(length(rows[[1]]), 3), 2)
    count <- length(own) * length(rivals) * length(rows)
    batch <- list(
      subjects = subjects[own], models = models[rivals], gaps = gaps, rows = rows[defined],
      local = local || nrow(batches) > 1, progress = tally(count, 1)
    )
    if (any(defined)) scores[own, rivals, defined] <- score_batch(batch, study)
    if (batch$local) batch$progress(count)
  }
  scores
}

# The positions of the kernels that lack the same cells.
sets_by_gaps <- function(kernels) {
  key <- function(kernel) if (anyNA(kernel)) rlang::hash(which(is.na(unname(kernel)))) else ""
  gaps <- vapply(kernels, key, "")
  unname(split(seq_along(kernels), match(gaps, gaps)))
}

# A batch's `subjects` and `models` together lack the cells `gaps`, and each sample has its `rows`.
score_batch <- function(batch, study) {
  if (is_contrast(study$entries[[1]])) {
    batch_contrasts(batch, study)
  } else if (any(take_stimuli(batch$gaps, batch$rows[[1]]))) {
    correlate_known_pairs(batch, names(study$entries))
  } else {
    batch_distances(batch, study)
  }
}

batch_distances <- function(batch, study) {
  sides <- batch[c("models", "subjects")]
  if (any(batch$gaps)) sides <- lapply(sides, lapply, replace, batch$gaps, 0)
  if (is_own(study$entries)) {
    sides <- lapply(sides, lapply, `dimnames<-`, square_names(study$comparison$labels))
  }
  comparison <- with_kernels_made(study$comparison, sides[[1]], sides[[2]], "all", study$entries)
  evaluate(comparison, make_samples(comparison, batch$rows), batch$local)$estimate
}

batch_contrasts <- function(batch, study) {
  scores <- in_core(batch$progress, study$comparison$settings$threads, core_contrast_scores, list(
    kernels = batch$subjects, models = batch$models, controls = study$control,
    absent = lapply(batch$rows, setdiff, x = batch$rows[[1]])
  ))
  # The contrast grows with the dimensions, which is no effect of the stimuli left out.
  dimensions <- lengths(batch$rows) - 1
  scores * down_columns(dimensions[1] / dimensions, length(scores) / length(dimensions))
}

correlate_known_pairs <- function(batch, metric) {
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
  unlist(lapply(batch$rows, function(kept) {
    used <- row(known)[known] %in% kept & col(known)[known] %in% kept
    sides <- lapply(distances, function(values) values[used, , drop = FALSE])
    1 - suppressWarnings(stats::cor(sides$subjects, sides$models, method = methods[[metric]]))
  }))
}
