# Spreading a job over the workers of the user's future::plan().

has_workers <- function() {
  isNamespaceLoaded("future") && !inherits(future::plan(), "sequential")
}

run_on_workers <- function(job, entries, settings) {
  workers <- min(future::nbrOfWorkers(), 100)
  blocks <- split_job(job, workers)
  if (length(blocks) == 1) {
    return(run_job(job, entries, settings))
  }
  # The blocks hold what the workers need and no more, so their size is no accident.
  rlang::local_options(future.globals.maxSize = getOption("future.globals.maxSize", Inf))
  progress <- progress_reporter("Comparing on workers", 2 * length(blocks))
  futures <- lapply(seq_along(blocks), function(index) {
    progress(index - 1)
    arguments <- list(job = restrict_job(job, blocks[[index]]), metrics = names(entries),
      settings = settings[names(settings) != "noise"]
    )
    future::future(quote(do.call(run, arguments)),
      substitute = FALSE, envir = baseenv(), packages = "repcompare",
      globals = list(run = run_on_worker, arguments = arguments)
    )
  })
  values <- empty_values(length(job$from), length(job$samples), names(entries))
  for (index in seq_along(blocks)) {
    part <- future::value(futures[[index]])
    block <- blocks[[index]]
    values$estimate[block$pairs, block$samples, ] <- part$estimate
    values$se[block$pairs, block$samples, ] <- part$se
    progress(length(blocks) + index)
  }
  values
}

# future tells each worker its share of the machine's cores through availableCores().
run_on_worker <- function(job, metrics, settings) {
  settings$threads <- thread_count(min(settings$requested_threads, parallelly::availableCores()))
  run_job(job, find_metrics(metrics), settings, no_progress)
}

# Blocks of samples if there are enough, else tiles of the table of pairs, which need few kernels.
split_job <- function(job, workers) {
  pairs <- seq_along(job$from)
  samples <- seq_along(job$samples)
  if (length(samples) >= workers) {
    shares <- split(samples, samples %% workers)
    return(lapply(shares, function(share) list(pairs = pairs, samples = share)))
  }
  group <- function(positions) {
    ranks <- match(positions, sort(unique(positions)))
    groups <- if (min(length(unique(job$from)), length(unique(job$to))) == 1) {
      workers
    } else {
      ceiling(sqrt(2 * workers))
    }
    ceiling(ranks * groups / max(ranks))
  }
  tiles <- split(pairs, list(group(job$from), group(job$to)), drop = TRUE)
  lapply(tiles, function(tile) list(pairs = tile, samples = samples))
}

# The job of one block, with only the kernels and the stimuli that it uses.
restrict_job <- function(job, block) {
  used <- sort(unique(c(job$from[block$pairs], job$to[block$pairs])))
  part <- list(
    kernels = job$kernels[used], on_other_rows = job$on_other_rows[used],
    from = match(job$from[block$pairs], used), to = match(job$to[block$pairs], used),
    samples = job$samples[block$samples]
  )
  if (any(vapply(part$samples, function(sample) is.null(sample$rows), NA))) {
    return(part)
  }
  rows <- sort(unique(unlist(lapply(part$samples, `[`, c("rows", "other_rows")))))
  part$kernels <- lapply(part$kernels, function(kernel) kernel[rows, rows, drop = FALSE])
  part$samples <- lapply(part$samples, function(sample) {
    sample[c("rows", "other_rows")] <- lapply(sample[c("rows", "other_rows")], match, rows)
    sample
  })
  part
}
