# Comparisons from the joint Gram matrix. Two predictions differ only within the span of their
# features, so a factor of that matrix stands in for the features, with one row per dimension.

compare_by_gram <- function(moments, comparison) {
  comparison$size <- moments$size
  entries <- comparison$entries
  predictive <- metric_field(entries, "predictive")
  comparison$settings$center <- check_moments(moments, comparison$settings, any(predictive))
  samples <- make_samples(comparison)
  pairs <- comparison$pairs
  values <- empty_values(length(pairs$from), 1, names(entries))
  progress <- progress_reporter("Comparing", length(pairs$from))
  for (pair in seq_along(pairs$from)) {
    reduced <- reduce_features(moments, c(pairs$from[pair], pairs$to[pair]))
    if (any(predictive)) {
      part <- compare_reduced(reduced, samples, entries[predictive], comparison$settings)
      values$estimate[pair, 1, predictive] <- part$estimate
      values$se[pair, 1, predictive] <- part$se
    }
    values$estimate[pair, 1, !predictive] <- reduced_baselines(reduced, entries[!predictive])
    progress(pair)
  }
  values$se[is.na(values$estimate)] <- NA
  new_distances(comparison, values)
}

# For the representations at `positions`: the constant vector `ones`, the features (`plain`,
# `shifted` and `centred`) and the shifted features' squared `norms`, in one orthonormal basis.
reduce_features <- function(moments, positions) {
  ends <- 1 + cumsum(moments$widths + 1)
  columns <- lapply(positions, function(k) (ends[[k]] - moments$widths[[k]]):ends[[k]])
  used <- c(1, unlist(columns))
  factor <- gram_factor(moments$gram[used, used], thread_count())
  ones <- factor[, 1]
  Map(function(columns, shift) {
    features <- columns[-length(columns)]
    shifted <- factor[, match(features, used), drop = FALSE]
    centred <- shifted - outer(ones, moments$gram[1, features] / moments$size)
    list(
      ones = ones, shifted = shifted, plain = shifted + outer(ones, shift), centred = centred,
      norms = factor[, match(max(columns), used)], size = moments$size,
      varies = sum(centred^2) > 1e-13 * sum(shifted^2)
    )
  }, columns, moments$shifts[positions])
}

reduced_kernel <- function(reduced, center) {
  tcrossprod(if (center) reduced$centred else reduced$plain)
}

# The checks that kernels get. Returns the settled `center`.
check_moments <- function(moments, settings, predictive) {
  center <- isTRUE(settings$center)
  facts <- do.call(Map, c(list(c), lapply(seq_along(moments$widths), function(k) {
    reduced <- reduce_features(moments, k)[[1]]
    kernel <- reduced_kernel(reduced, center)
    if (all(kernel == 0) || (center && !reduced$varies)) {
      fail("zero", "Representation {.val {names(moments$widths)[k]}} is all
                    zero{if (center) ' once centred' else ''}.")
    }
    list(
      norm = norm(kernel, "F"), trace = sum(diag(kernel)), asymmetry = 0, lowest_eigenvalue = 0,
      offset = sqrt(sum((kernel %*% reduced$ones)^2) / moments$size)
    )
  })))
  if (predictive) {
    named <- function(values) stats::setNames(values, names(moments$widths))
    center <- resolve_center(settings$center, named(is_centred(facts)))
    noise <- noise_share(settings$noise, moments$size)
    report_rounding(named(rounding_ratios(facts, moments$size, noise, FALSE)), noise)
  }
  center
}

compare_reduced <- function(reduced, samples, entries, settings) {
  job <- list(
    kernels = lapply(reduced, reduced_kernel, settings$center), on_other_rows = c(FALSE, FALSE),
    from = 1L, to = 2L, samples = samples
  )
  settings$center <- FALSE # The core would centre along the wrong vector.
  run_job(job, entries, settings, no_progress)
}

reduced_baselines <- function(reduced, entries) {
  vapply(entries, \(entry) entry$transform(entry$from_moments(reduced[[1]], reduced[[2]])), 1)
}
