# A function that takes the amount done. Quick calls never pay for creating the bar.
progress_reporter <- function(label, total = NA, env = parent.frame()) {
  force(env)
  bar <- NULL
  function(done) {
    bar <<- bar %||%
      cli::cli_progress_bar(label, total = total, auto_terminate = FALSE, .envir = env)
    cli::cli_progress_update(set = done, id = bar)
  }
}

no_progress <- function(done) NULL
