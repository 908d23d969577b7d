# The number of stimuli up to which kernels are formed.

stimulus_limit <- function() {
  limit <- getOption("repcompare.max_stimuli", 20000)
  if (identical(limit, Inf)) limit else check_number(limit, 1, arg = "repcompare.max_stimuli")
}

check_stimulus_limit <- function(stimuli, way_out = NULL) {
  if (stimuli <= stimulus_limit()) {
    return(invisible())
  }
  # A pair holds two kernels, two factors for each and two matrices of scratch space.
  fail("size", c(
    "A kernel of {format_count(stimuli)} stimuli takes {format_bytes(8 * stimuli^2)} of memory, and
     comparing two takes {format_bytes(64 * stimuli^2)}.",
    i = "The option {.code repcompare.max_stimuli} raises the limit of
         {format_count(stimulus_limit())}.",
    i = way_out %||% "{.fn compare_features} needs no kernels where stimuli outnumber features."
  ))
}
