# The noise ceiling. Its lower end is a subject's score against the average of all others, and its
# upper end that against the average of all.

# Puts the subjects on one scale, by what the one metric of `entries` sees of them. So the ceiling
# depends on nothing that the metric ignores.
standard_subjects <- function(subjects, entries, center = FALSE) {
  entry <- entries[[1]]
  # In the data's units, no model has a larger mean contrast than the subjects' mean.
  if (is_contrast(entry)) {
    return(subjects)
  }
  lapply(subjects, function(kernel) {
    kernel <- kernel / max(abs(kernel), na.rm = TRUE)
    if (entry$needs != "kernel") {
      standard_kernel(kernel, entry$mean == "ignored" || (entry$mean == "center" && center))
    } else if (is.null(entry$chance)) {
      # The trace of a cross-validated kernel can be zero or less, so it is no scale.
      kernel / max(sqrt(mean(double_centre(kernel)^2)), .Machine$double.eps)
    } else {
      with_standard_distances(kernel, if (is_own(entries)) "" else names(entries))
    }
  })
}

# The distances get a standard deviation of 1, and for RSA a mean of 0.
with_standard_distances <- function(kernel, metric) {
  distances <- squared_distances(kernel)
  pairs <- row(kernel) != col(kernel) & !is.na(distances)
  if (grepl("^rsa_(spearman|rho|tau)", metric)) distances[pairs] <- rank(distances[pairs])
  spread <- max(stats::sd(distances[pairs]), .Machine$double.eps)
  if (!startsWith(metric, "rsa_")) {
    return(kernel / spread)
  }
  distances[pairs] <- (distances[pairs] - mean(distances[pairs])) / spread
  -distances / 2
}

# A function that gives the average of the `kernels`, or of all but one.
averager <- function(kernels) {
  if (!any(vapply(kernels, anyNA, NA))) {
    total <- Reduce(`+`, kernels)
    return(function(but = NULL) Reduce(`-`, kernels[but], total) / (length(kernels) - length(but)))
  }
  # Kernels that were centred on different stimuli have only their distances in common.
  share_known <- averager(lapply(kernels, function(kernel) 1 * !is.na(kernel)))
  known_distances <- function(kernel) replace(squared_distances(kernel), is.na(kernel), 0)
  mean_known <- averager(lapply(kernels, known_distances))
  function(but = NULL) {
    shares <- share_known(but)
    distances <- mean_known(but) / shares
    distances[shares == 0] <- mean(distances[shares > 0 & lower.tri(shares)])
    double_centre(-`diag<-`(distances, 0) / 2)
  }
}

# Subjects x samples, as in score_study(). `subjects` may stand in for those that were averaged.
lower_ceiling <- function(study, average, groups, subjects = study$subjects) {
  if (length(subjects) < 2) {
    return(matrix(NA_real_, 1, 1 + max(groups, 0)))
  }
  progress <- progress_reporter("Scoring the noise ceiling", length(subjects))
  do.call(rbind, lapply(seq_along(subjects), function(s) {
    progress(s - 1)
    c(score_study(study, groups, list(others = average(but = s)), subjects[s], local = TRUE))
  }))
}

# Each subject's score against the `plain` average of all, and against the `best` model made of it.
upper_ceiling <- function(study, average) {
  if (length(study$subjects) < 2) {
    return(data.frame(plain = NA_real_, best = NA_real_))
  }
  models <- list(average = average())
  if (names(study$entries) == "alignment_distance") {
    models <- c(models, leading_projections(models$average, study))
  }
  scores <- matrix(score_study(study, NULL, models), ncol = length(models))
  best <- order(-advantage(colMeans(scores), study$entries[[1]]))[1]
  data.frame(plain = scores[, 1], best = scores[, best])
}

# The alignment is scaled by what a model's spectrum allows, so a few directions can beat the whole.
leading_projections <- function(kernel, study) {
  threads <- study$comparison$settings$threads
  used <- !diag(lacked_by_all(study$subjects))
  axes <- symmetric_eigen(double_centre(kernel[used, used]), threads)
  vectors <- matrix(0, length(used), sum(used))
  vectors[used, ] <- axes$vectors[, order(-axes$values)]
  ranks <- unique(round(1.5^seq(0, log(sum(used) - 1, 1.5))))
  projection <- function(k) weighted_outer_sum(vectors[, 1:k, drop = FALSE], rep(1, k), threads)
  lapply(stats::setNames(nm = ranks), projection)
}

# Gains that vary as independent subjects' would. A subject moves the `lower` ceiling through its
# own score, and again through the others' averages, by as much as those are unreliable.
as_if_independent <- function(lower, upper) {
  # Two subjects give the same score twice, which shows nothing of its spread.
  reliability <- if (length(lower) > 2) mean(lower) / mean(upper) else NA
  mean(lower) + (2 - min(max(reliability, 0), 1)) * (lower - mean(lower))
}

# Subjects x draws x metrics: the lower ceiling as observed, and then with each subject's stimuli
# shuffled in an order of their own.
shuffled_ceiling <- function(study, permutations, seed) {
  subjects <- unname(study$subjects)
  entries <- study$entries
  size <- study$comparison$size
  # Metrics that put the subjects on the same scale share their averages.
  standard <- lapply(seq_along(entries), function(k) {
    standard_subjects(subjects, entries[k], study$comparison$settings$center)
  })
  first_alike <- vapply(standard, function(own) Position(\(x) identical(x, own), standard), 1)
  mean_of_others <- function(kernels) lapply(seq_along(kernels), averager(kernels))
  distances <- array(0, c(length(subjects), permutations + 1, length(entries)))
  progress <- progress_reporter("Shuffling subjects", permutations + 1)
  for (draws in block_ranges(permutations + 1, length(subjects) * size^2, 2^21)) {
    orders <- lapply(draws, \(draw) lapply(subjects, \(kernel) if (draw > 1) sample.int(size)))
    shuffled <- function(kernels) lapply(orders, \(order) Map(take_stimuli, kernels, order))
    own <- unlist(shuffled(subjects), recursive = FALSE)
    for (metrics in split(seq_along(entries), first_alike)) {
      others <- unlist(lapply(shuffled(standard[[metrics[1]]]), mean_of_others), recursive = FALSE)
      names(own) <- names(others) <- seq_along(own)
      comparison <- with_kernels_made(study$comparison, own, others, "matched", entries[metrics])
      samples <- make_samples(comparison, seeds = seed)
      distances[, draws, metrics] <- evaluate(comparison, samples, local = TRUE)$estimate
    }
    progress(max(draws))
  }
  distances
}
