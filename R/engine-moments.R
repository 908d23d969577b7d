# Runs a block whose members are all features, by way of their moments.

run_on_moments <- function(job, entries, settings, tally) {
  threads <- settings$threads
  if (is.null(job$moments) && any(vapply(job$samples, \(sample) leaves_out(sample$rows), NA))) {
    job$moments <- moments_of(job$kernels, threads)
  }
  shape <- job_shape(job, entries)
  samples <- lapply(seq_len(shape[2]), function(index) list(samples = index))
  pairs <- lapply(seq_len(shape[1]), function(index) list(pairs = index))
  gather(samples, shape, entries, function(turn) {
    sample <- job$samples[[turn$samples]]
    moments <- sample_moments(job, sample, threads)
    gather(pairs, replace(shape, 2, 1), entries, function(block) {
      ends <- c(job$from[block$pairs], job$to[block$pairs])
      reduced <- reduce_moments(take_moments(moments, ends), threads)
      run_reduced(reduced, sample, entries, settings, tally)
    })
  })
}

sample_moments <- function(job, sample, threads) {
  if (is.null(sample$rows)) {
    return(job$moments)
  }
  rest <- if (leaves_out(sample$rows)) {
    remove_moments(job$moments, lapply(job$kernels, take_stimuli, -sample$rows), threads)
  }
  rows <- list(sample$rows, sample$other_rows)[1 + job$on_other_rows]
  rest %||% moments_of(Map(take_stimuli, job$kernels, rows), threads)
}

# Most metrics are the core's own on the reduced kernels. The others have a formula.
run_reduced <- function(reduced, sample, entries, settings, tally) {
  has_formula <- vapply(entries, function(entry) is.function(entry$from_moments), NA)
  forms <- ifelse(drops_mean(entries, settings$center), "centred", "plain")
  groups <- metric_blocks(replace(forms, has_formula, "formula"))
  sample[c("rows", "other_rows")] <- list(NULL)
  gather(groups, c(1, 1, length(entries)), entries, function(group) {
    chosen <- entries[group$metrics]
    if (group$kind == "formula") {
      tally(1, length(chosen))(1)
      readout <- c(sample[c("noise", "stimuli")], settings[c("center", "threads")])
      return(as_values(lapply(chosen, by_formula, reduced, readout), 1, 1))
    }
    job <- list(
      kernels = lapply(reduced, reduced_kernel, group$kind == "centred", settings$threads),
      from = 1L, to = 2L, samples = list(sample), on_other_rows = c(FALSE, FALSE)
    )
    run_on_kernels(job, chosen, settings, tally)
  })
}

by_formula <- function(entry, reduced, readout) {
  measure <- entry$from_moments(reduced[[1]], reduced[[2]], metric_parameter(entry), readout)
  list(estimate = entry$transform(measure))
}
