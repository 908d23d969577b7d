# Users' own metrics, which run in R on the kernels that the core has checked.

# Pairs x samples. Every call starts from the same random state, so that none depends on the other
# pairs or on the workers.
run_own_metric <- function(comparison, samples, entry, progress) {
  pairs <- comparison$pairs
  keeping_random_state(unlist(Map(function(sample, before) {
    # Only a block of pairs has its kernels in memory.
    lapply(block_ranges(length(pairs$from), sample$stimuli^2), function(block) {
      firsts <- sampled_kernels(comparison, pairs$from[block], sample)
      seconds <- sampled_kernels(comparison, pairs$to[block], sample, sample$other_rows)
      vapply(seq_along(block), function(k) {
        progress(before + block[k] - 1)
        set.seed(comparison$settings$own_seed, "default", "default", "default")
        call_own_metric(entry, c(firsts[k], seconds[k]))
      }, 1)
    })
  }, samples, (seq_along(samples) - 1) * length(pairs$from))))
}

# The kernels of the `members` on a sample. `shuffled` stimuli take the names of those whose places
# they take.
sampled_kernels <- function(comparison, members, sample, shuffled = NULL) {
  distinct <- unique(members)
  kernels <- lapply(comparison$kernels[distinct], take_stimuli, shuffled %||% sample$rows)
  kernels <- plain_kernels(kernels, comparison$settings$threads)
  labels <- square_names(comparison$labels[sample$rows %||% TRUE])
  lapply(kernels, `dimnames<-`, labels)[match(members, distinct)]
}

call_own_metric <- function(entry, pair) {
  subject <- "The metric {.val {entry$name}}, on {.val {names(pair)}},"
  value <- withCallingHandlers(entry$compare(pair[[1]], pair[[2]]), error = function(error) {
    fail("metric", paste(subject, "failed."), parent = error)
  })
  if (length(value) != 1 || !(is.numeric(value) || identical(c(value), NA))) {
    fail("metric", paste(subject, "must return one number, not {describe(value)}."))
  }
  if (is.na(value)) NA_real_ else as.double(value)
}
