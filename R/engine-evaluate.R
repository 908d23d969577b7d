# The engine behind every comparison: pairs of kernels x samples of stimuli x metrics.

# Validates everything. `sizes` are the numbers of stimuli that the samples will have, if not all.
# Returns a kernel set with the `pairs`, the metric table's `entries` and settled `settings`.
prepare_comparison <- function(kernels, against, entries, settings, sizes = NULL) {
  kernels <- as_kernel_list(kernels)
  if (!is.null(against)) against <- as_kernel_list(against, "against")
  pairs <- list_pairs(names(kernels), names(against))
  set <- kernel_set(c(kernels, against), settings$threads)
  comparison <- c(set, list(pairs = pairs, entries = entries, settings = settings))
  settle_center(comparison, sizes %||% set$size)
}

settle_center <- function(comparison, sizes) {
  settings <- comparison$settings
  noise <- min(vapply(sizes, noise_share, 1, noise = settings$noise))
  comparison$settings$center <- if (any(metric_field(comparison$entries, "predictive"))) {
    check_predictions(comparison, noise, settings$center, settings$threads)
  } else {
    isTRUE(settings$center)
  }
  comparison
}

# `from` and `to` are positions in c(kernels, against).
list_pairs <- function(kernels, against = NULL, arg = "kernels") {
  count <- length(kernels)
  if (!is.null(against)) {
    from <- rep(seq_len(count), each = length(against))
    to <- rep(count + seq_along(against), count)
  } else if (count > 1) {
    from <- rep(seq_len(count - 1), (count - 1):1)
    to <- sequence((count - 1):1, from = 2:count)
  } else {
    fail("argument", "{.arg {arg}} holds only one representation, and a comparison needs two.")
  }
  list(from = from, to = to, kernels = kernels, against = against)
}

# One sample for each element of `rows`, which is NULL for all stimuli. The kernels in `against`
# take `other_rows`, so shuffling those gives a permutation.
make_samples <- function(comparison, rows = list(NULL), other_rows = rows, seeds = NULL) {
  settings <- comparison$settings
  sampled <- any(is_sampled(comparison$entries, settings))
  seeds <- seeds %||% if (sampled) draw_seeds(length(rows)) else 0
  sizes <- ifelse(lengths(rows) == 0, comparison$size, lengths(rows))
  noise <- vapply(unique(sizes), noise_share, 1, noise = settings$noise)
  Map(list,
    rows = rows, other_rows = other_rows, stimuli = sizes,
    noise = noise[match(sizes, unique(sizes))], seed = seeds
  )
}

# Returns the arrays `estimate` and `se`, pairs x samples x metrics, with NA where undefined.
evaluate <- function(comparison, samples = make_samples(comparison)) {
  pairs <- comparison$pairs
  job <- list(
    kernels = comparison$kernels, from = pairs$from, to = pairs$to, samples = samples,
    on_other_rows = seq_along(comparison$kernels) > length(pairs$kernels)
  )
  run <- if (has_workers()) run_on_workers else run_job
  run(job, comparison$entries, comparison$settings)
}

run_job <- function(job, entries, settings, progress = NULL) {
  progress <- progress %||% progress_reporter("Comparing", length(job$from) * length(job$samples))
  quantities <- unique(metric_field(entries, "quantity"))
  core <- if (length(quantities) > 0) {
    within_memory(core_compare(job, quantities, settings, progress))
  }
  values <- empty_values(length(job$from), length(job$samples), names(entries))
  for (name in names(entries)) {
    entry <- entries[[name]]
    if (is.null(entry$quantity)) {
      measured <- core_measure(job, entry$measure, NA_real_, settings, progress)
      values$estimate[, , name] <- entry$transform(measured)
    } else {
      quantity <- core[[entry$quantity]]
      values$estimate[, , name] <- entry$transform(quantity$estimate)
      values$se[, , name] <- entry$se(quantity$estimate, quantity$se)
    }
  }
  undefined <- is.na(values$estimate)
  lapply(values, replace, undefined, NA)
}

empty_values <- function(pairs, samples, metrics) {
  zeros <- array(0, c(pairs, samples, length(metrics)), list(NULL, NULL, metrics))
  list(estimate = zeros, se = zeros)
}
