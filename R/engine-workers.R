# Spreading a job over the workers of the user's future::plan().

# Zero without a plan.
worker_count <- function() {
  planned <- isNamespaceLoaded("future") && !inherits(future::plan(), "sequential")
  if (planned) min(future::nbrOfWorkers(), 100) else 0
}

run_on_workers <- function(job, entries, settings, tally, workers) {
  blocks <- worker_blocks(job, workers)
  job <- without_spare_features(job, entries)
  # Workers may not see this machine's files.
  if (length(blocks) == 1 || any(vapply(job$kernels, is_streamed, NA))) {
    return(run_job(job, entries, settings, tally))
  }
  needed <- own_metric_globals(entries)
  settings$noise <- NULL # Samples have their share, and a function might drag much along.
  launch <- function(block) {
    arguments <- list(restrict_stimuli(restrict_job(job, block)), entries, settings)
    future::future(quote(do.call(.repcompare_run, .repcompare_arguments)),
      substitute = FALSE, envir = globalenv(), packages = c("repcompare", needed$packages),
      globals = c(needed$globals, .repcompare_run = run_on_worker,
        .repcompare_arguments = list(arguments)
      )
    )
  }
  shape <- job_shape(job, entries)
  progress <- tally(length(blocks), prod(shape) / length(blocks))
  parts <- collect_futures(blocks, launch, workers, progress)
  gather(Map(c, blocks, index = seq_along(blocks)), shape, entries, \(block) parts[[block$index]])
}

# Unless told otherwise, a worker takes the share of its machine's cores that future grants it. An
# interrupt must still return a value, or the worker would never be free again.
run_on_worker <- function(job, entries, settings) {
  settings$threads <- thread_count(settings$requested_threads %||% parallelly::availableCores())
  tryCatch(run_job(job, entries, settings, progress_tally(no_progress)), interrupt = \(i) NULL)
}

# Blocks of samples if there are enough, else tiles of the table of pairs, which need few members.
worker_blocks <- function(job, workers) {
  samples <- seq_along(job$samples)
  if (length(samples) >= workers) {
    shares <- unname(split(samples, samples %% workers))
    return(lapply(shares, function(share) list(pairs = seq_along(job$from), samples = share)))
  }
  sides <- c(length(unique(job$from)), length(unique(job$to)))
  is_line <- length(job$from) == max(sides)
  bands <- if (is_line) workers else ceiling(sqrt(2 * workers))
  tiles <- pair_tiles(job, ceiling(sides[1] / bands), ceiling(sides[2] / bands))
  lapply(tiles, function(tile) list(pairs = tile, samples = samples))
}

without_spare_features <- function(job, entries) {
  marked <- by_moments(entries)
  resampled <- !all(vapply(job$samples, function(sample) is.null(sample$rows), NA))
  for_moments <- any(marked) && (resampled || is.null(job$moments))
  for_kernels <- !all(marked) && !all(vapply(job$kernels, has_kernel, NA))
  if (!for_moments && !for_kernels) job$kernels <- lapply(job$kernels, without_features)
  job
}

# The variables and packages that users' own metrics find in the session.
own_metric_globals <- function(entries) {
  found <- lapply(unname(entries[is_own(entries)]), function(entry) {
    place <- list2env(list(.repcompare_metric = entry$compare), parent = globalenv())
    future::getGlobalsAndPackages(quote(.repcompare_metric), place, maxSize = Inf)
  })
  globals <- do.call(c, lapply(found, function(one) lapply(one$globals, identity)))
  list(globals = globals[!duplicated(names(globals))], packages = metric_field(found, "packages"))
}
