# Keeping futures in flight, and leaving none behind.

# The values of `launch(task)`, a future, for all `tasks`. The first error or interrupt cancels the
# rest.
collect_futures <- function(tasks, launch, workers, progress) {
  # The tasks hold what the workers need and no more, so their size is no accident.
  rlang::local_options(future.globals.maxSize = getOption("future.globals.maxSize", Inf))
  values <- vector("list", length(tasks))
  running <- list()
  on.exit(lapply(running, cancel_future))
  launched <- 0
  while (launched < length(tasks) || length(running) > 0) {
    if (launched < length(tasks) && length(running) < workers) {
      launched <- launched + 1
      running[[as.character(launched)]] <- on_living_workers(launch(tasks[[launched]]))
      next
    }
    finished <- names(Filter(function(one) on_living_workers(future::resolved(one)), running))
    for (index in finished) {
      value <- on_living_workers(future::value(running[[index]]))
      if (is.null(value)) fail("worker", "A worker was interrupted before it had finished.")
      values[[as.integer(index)]] <- value
      running[[index]] <- NULL
    }
    progress(launched - length(running))
    if (length(finished) == 0) Sys.sleep(0.01)
  }
  values
}

on_living_workers <- function(code) {
  # future reports a cancelled task when its worker is next needed, maybe in a later call.
  mute_cancelled <- function(warning) {
    if (grepl("FutureCanceledError", conditionMessage(warning))) invokeRestart("muffleWarning")
  }
  tryCatch(withCallingHandlers(code, warning = mute_cancelled), FutureError = function(error) {
    fail("worker", c(
      "A worker died or could not be reached.",
      i = "It may have run out of memory or time. Set {.fn future::plan} again before you retry."
    ), parent = error)
  })
}

# Versions of future that cannot cancel at least tell where their workers on this machine are.
cancel_future <- function(one) {
  try(silent = TRUE, {
    if ("cancel" %in% getNamespaceExports("future")) {
      getExportedValue("future", "cancel")(one)
    } else if (.Platform$OS.type == "unix" && !future::resolved(one)) {
      session <- if (!is.null(one$node)) one$workers[[one$node]]$session_info
      is_here <- identical(session$system$nodename, Sys.info()[["nodename"]])
      tools::pskill(c(one$job$pid, if (is_here) session$process$pid), tools::SIGINT)
    }
  })
}
