# The limits on the size of a kernel and of a job.

limit_option <- function(option, default) {
  limit <- getOption(option, default)
  if (identical(limit, Inf)) limit else check_number(limit, 1, arg = option)
}

stimulus_limit <- function() limit_option("repcompare.max_stimuli", 20000)

# The core lowers this to the memory that the machine has.
memory_limit <- function() limit_option("repcompare.max_memory", Inf)

check_stimulus_limit <- function(stimuli, way_out = NULL) {
  way_out <- way_out %||% "`as_representation()` needs no kernel where stimuli outnumber features."
  if (stimuli > stimulus_limit()) within_memory(core_check_size(stimuli, stimulus_limit(), way_out))
}

check_job_size <- function(pairs, samples, metrics) {
  limit <- limit_option("repcompare.max_values", 5e8)
  values <- as.double(pairs) * samples * metrics
  if (values > limit) {
    fail("size", c(
      "{count_of(pairs, 'pair')} x {count_of(samples, 'sample')} of stimuli x
       {count_of(metrics, 'metric')} would take more than {format_bytes(16 * values)} of memory.",
      i = "Ask for fewer with {.arg against}, {.arg pairs} or {.arg metrics}, or fewer repeats.",
      i = "The option {.code repcompare.max_values} raises the limit of {format_count(limit)}."
    ))
  }
}
