# A function that takes the amount done. Quick calls never pay for a bar, nor loops for each step.
progress_reporter <- function(label, total = NA, env = parent.frame()) {
  force(env)
  bar <- NULL
  due <- proc.time()[[3]] + min(getOption("cli.progress_show_after", 2), 0.1)
  function(done) {
    if (proc.time()[[3]] < due) {
      return(invisible())
    }
    due <<- proc.time()[[3]] + 0.05
    bar <<- bar %||%
      cli::cli_progress_bar(label, total = total, auto_terminate = FALSE, .envir = env)
    cli::cli_progress_update(set = done, id = bar)
  }
}

no_progress <- function(done) NULL

# Calls a `routine` of the core on `threads`. `progress` takes how much is done, or labels a bar of
# the call's own.
in_core <- function(progress, threads, routine, ...) {
  if (is.character(progress)) progress <- progress_reporter(progress, 100)
  within_memory(routine(..., list(threads = threads, progress = progress)))
}

# Shares one bar among steps that follow one another. `tally(units, weight)` starts the next step,
# and returns the function that takes how many of its units are done.
progress_tally <- function(progress) {
  total <- 0
  function(units, weight) {
    before <- total
    total <<- total + units * weight
    function(done) progress(before + done * weight)
  }
}
