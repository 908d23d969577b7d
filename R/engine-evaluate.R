# The engine behind every comparison: pairs of members x samples of stimuli x metrics, in blocks.

# Returns the arrays `estimate` and `se`, pairs x samples x metrics, with NA where undefined. Jobs
# that are `local` stay in this process and show no progress, because they are one of many.
evaluate <- function(comparison, samples = make_samples(comparison), local = FALSE) {
  samples <- as_samples_on_demand(samples)
  entries <- comparison$entries
  shape <- c(length(comparison$pairs$from), samples$count, length(entries))
  check_job_size(shape[1], shape[2], shape[3])
  workers <- if (local) 0 else worker_count()
  tally <- progress_tally(if (local) no_progress else progress_reporter("Comparing", prod(shape)))
  run <- function(chosen) {
    job <- new_job(comparison, samples$make(chosen))
    if (workers > 0) {
      return(run_on_workers(job, entries, comparison$settings, tally, workers))
    }
    run_job(job, entries, comparison$settings, tally)
  }
  turns <- block_ranges(shape[2], samples$stimuli + shape[1] + 100, 2^21 * max(workers, 1))
  gather(lapply(turns, \(chosen) list(samples = chosen)), shape, entries, \(x) run(x$samples))
}

# Runs a job in this process, a block at a time.
run_job <- function(job, entries, settings, tally) {
  blocks <- memory_blocks(job, entries)
  run <- function(block) run_block(restrict_job(job, block), entries, settings, tally)
  gather(blocks, job_shape(job, entries), entries, run)
}

# Puts together the values that `run` gives for each of `blocks`. A block lists its `pairs`,
# `samples` or `metrics` where it does not have all.
gather <- function(blocks, shape, entries, run) {
  if (length(blocks) == 1) {
    return(run(blocks[[1]]))
  }
  estimate <- se <- array(0, shape, list(NULL, NULL, names(entries)))
  for (block in blocks) {
    part <- run(block)
    pairs <- block$pairs %||% TRUE
    samples <- block$samples %||% TRUE
    metrics <- block$metrics %||% TRUE
    estimate[pairs, samples, metrics] <- part$estimate
    se[pairs, samples, metrics] <- part$se
  }
  list(estimate = estimate, se = se)
}

# Metrics that take the same route and the same form of kernel run together.
run_block <- function(job, entries, settings, tally) {
  marked <- by_moments(entries)
  has_features <- any(vapply(job$kernels, is_representation, NA))
  forms <- ifelse(drops_mean(entries, settings$center) & has_features, "centred", "plain")
  groups <- metric_blocks(replace(forms, marked, "moments"))
  formed <- if (!all(marked)) with_job_kernels(job, settings$threads)
  gather(groups, job_shape(job, entries), entries, function(group) {
    chosen <- entries[group$metrics]
    if (group$kind == "moments") {
      return(run_on_moments(job, chosen, settings, tally))
    }
    kernels <- lapply(formed$kernels, member_kernel, group$kind == "centred")
    run_on_kernels(replace(formed, "kernels", list(kernels)), chosen, settings, tally)
  })
}
