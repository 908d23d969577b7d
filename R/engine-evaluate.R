# Hands a comparison's pairs x samples x metrics to the core, here or on workers.

# Returns the arrays `estimate` and `se`, pairs x samples x metrics, with NA where undefined. Jobs
# that are `local` stay in this process and show no progress, because they are one of many.
evaluate <- function(comparison, samples = make_samples(comparison), local = FALSE) {
  samples <- as_samples_on_demand(samples)
  shape <- c(length(comparison$pairs$from), samples$count, length(comparison$entries))
  check_job_size(shape[1], shape[2], shape[3])
  workers <- if (local) 0 else worker_count()
  tally <- progress_tally(if (local) no_progress else progress_reporter("Comparing", prod(shape)))
  turns <- block_ranges(shape[2], samples$stimuli + shape[1] + 100, 2^21 * max(workers, 1))
  values <- gather(lapply(turns, \(chosen) list(samples = chosen)), shape, function(turn) {
    (if (workers > 0) run_on_workers else run_job)(comparison, samples$make(turn$samples), tally)
  })
  lapply(values, `dimnames<-`, list(NULL, NULL, names(comparison$entries)))
}

# Runs a comparison on a list of samples in this process.
run_job <- function(comparison, samples, tally) {
  own <- is_own(comparison$entries)
  count <- length(comparison$pairs$from) * length(samples)
  progress <- tally(100, count * sum(!own) / 100)
  values <- in_core(progress, comparison$settings$threads, core_compare, comparison, samples)
  for (k in which(own)) {
    values$estimate[, , k] <-
      run_own_metric(comparison, samples, comparison$entries[[k]], tally(count, 1))
  }
  values$se[is.na(values$estimate)] <- NA
  values
}

# Puts together the values that `run` gives for each of `blocks`. A block lists its `pairs` or
# `samples` where it does not have all.
gather <- function(blocks, shape, run) {
  if (length(blocks) == 1) {
    return(run(blocks[[1]]))
  }
  estimate <- se <- array(0, shape)
  for (block in blocks) {
    part <- run(block)
    estimate[block$pairs %||% TRUE, block$samples, ] <- part$estimate
    se[block$pairs %||% TRUE, block$samples, ] <- part$se
  }
  list(estimate = estimate, se = se)
}
