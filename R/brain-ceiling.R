# The noise ceiling: each subject against the average of all others.

means_of_others <- function(kernels, own = seq_along(kernels)) {
  total <- Reduce(`+`, kernels)
  lapply(own, function(k) (total - kernels[[k]]) / (length(kernels) - 1))
}

# For each of the `members` of a study, the average of its other `subjects`.
others_averages <- function(study, subjects, members) {
  present <- study$present[subjects]
  scaled <- Map(with_unit_norm, study$subjects[subjects], present)
  own <- stats::setNames(match(members, subjects), names(study$subjects)[members])
  if (length(unique(present)) == 1) {
    return(means_of_others(scaled, own))
  }
  # Kernels that were centred on different stimuli have only their distances in common.
  has_both <- function(rows) outer(tabulate(rows, study$size), tabulate(rows, study$size))
  known <- lapply(present, has_both)
  distances <- Map(function(kernel, known) squared_distances(kernel) * known, scaled, known)
  lapply(own, function(k) {
    average <- Reduce(`+`, distances[-k]) / Reduce(`+`, known[-k])
    average[is.na(average)] <- mean(average[lower.tri(average)], na.rm = TRUE)
    diag(average) <- 0
    double_centre(-average / 2)
  })
}

# The trace of a cross-validated kernel can be zero or less, so it is no scale.
with_unit_norm <- function(kernel, rows) {
  kernel <- kernel / max(abs(kernel))
  kernel / max(sqrt(mean(double_centre(kernel[rows, rows])^2)), .Machine$double.eps)
}

# The ceiling's columns in the table of compare_group().
noise_ceiling <- function(comparison, permutations, seed) {
  subjects <- unname(comparison$kernels[-seq_along(comparison$pairs$kernels)])
  scaled <- scaled_subjects(subjects, comparison)
  # The first group is the observed one.
  distances_of <- function(groups) {
    draw <- function(group) lapply(subjects, \(kernel) if (group > 1) sample.int(nrow(kernel)))
    orders <- lapply(groups, draw)
    averages <- lapply(orders, function(order) means_of_others(Map(take_stimuli, scaled, order)))
    own <- lapply(orders, function(order) Map(take_stimuli, subjects, order))
    matched_distances(unlist(own, FALSE), unlist(averages, FALSE), comparison, seed)
  }
  blocks <- block_ranges(permutations + 1, length(subjects) * comparison$size^2, 2^21)
  distances <- lapply(cli::cli_progress_along(blocks, "Shuffling subjects"), function(block) {
    distances_of(blocks[[block]])
  })
  size <- c(length(subjects), permutations + 1, length(comparison$entries))
  distances <- array(do.call(rbind, distances), size)
  means <- colMeans(distances)
  shuffles <- summarise_shuffles(array(means, c(1, size[-1])))
  errors <- apply(distances[, 1, , drop = FALSE], 3, standard_error)
  # Two subjects give the same distance twice, which shows nothing of its spread.
  if (length(subjects) == 2) errors[] <- NA
  list(
    ceiling = means[1, ], ceiling_se = errors, ceiling_chance = shuffles$chance,
    ceiling_p_value = shuffles$p_value
  )
}

scaled_subjects <- function(subjects, comparison) {
  if (any_indefinite(comparison, comparison$settings$threads)) {
    return(lapply(subjects, with_unit_norm, TRUE))
  }
  lapply(subjects, standard_kernel, comparison$settings$center)
}

# Pairs x metrics, for kernels that are as valid as those of `comparison`.
matched_distances <- function(kernels, against, comparison, seed) {
  labels <- as.character(seq_along(kernels))
  names(kernels) <- names(against) <- labels
  comparison <- with_kernels_made(comparison, kernels, against, "matched")
  values <- evaluate(comparison, make_samples(comparison, seeds = seed), local = TRUE)
  matrix(values$estimate, length(kernels))
}
