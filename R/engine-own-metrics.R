# Users' own metrics, which run in R on the kernels that the core has checked.

# Pairs x samples. Every call starts from the same random state, so that none depends on the other
# pairs or on the workers.
run_own_metric <- function(comparison, samples, entry, progress) {
  pairs <- comparison$pairs
  keeping_random_state(vapply(seq_along(samples), function(index) {
    sample <- samples[[index]]
    # Shuffled stimuli take the names of those whose places they take.
    labels <- square_names(comparison$labels[sample$rows %||% TRUE])
    kernels_on <- function(rows) {
      members <- lapply(comparison$kernels, take_stimuli, rows)
      lapply(plain_kernels(members, comparison$settings$threads), `dimnames<-`, labels)
    }
    firsts <- kernels_on(sample$rows)
    seconds <- if (is.null(sample$other_rows)) firsts else kernels_on(sample$other_rows)
    vapply(seq_along(pairs$from), function(pair) {
      progress((index - 1) * length(pairs$from) + pair - 1)
      set.seed(comparison$settings$own_seed, "default", "default", "default")
      call_own_metric(entry, c(firsts[pairs$from[pair]], seconds[pairs$to[pair]]))
    }, 1)
  }, numeric(length(pairs$from))))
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
