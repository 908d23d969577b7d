# Spreading a job over the workers of the user's future::plan().

# Zero without a plan.
worker_count <- function() {
  planned <- isNamespaceLoaded("future") && !inherits(future::plan(), "sequential")
  if (planned) min(future::nbrOfWorkers(), 100) else 0
}

run_on_workers <- function(comparison, samples, tally) {
  workers <- worker_count()
  blocks <- worker_blocks(comparison$pairs, length(samples), workers)
  comparison <- without_spare_features(comparison, samples)
  # Workers may not see this machine's files.
  if (length(blocks) == 1 || any(vapply(comparison$kernels, is_streamed, NA))) {
    return(run_job(comparison, samples, tally))
  }
  if (by_products(comparison) && is_all_stimuli(samples)) {
    comparison$digests <- worker_digests(comparison, samples[[1]], workers)
    if (tiles_stay_here(comparison)) {
      return(run_job(comparison, samples, tally))
    }
  }
  needed <- own_metric_globals(comparison$entries)
  launch <- function(block) {
    arguments <- list(worker_share(comparison, block$pairs), samples[block$samples])
    on_worker(run_quietly, arguments, needed)
  }
  shape <- c(length(comparison$pairs$from), length(samples), length(comparison$entries))
  progress <- tally(length(blocks), prod(shape) / length(blocks))
  parts <- collect_futures(blocks, launch, workers, progress)
  gather(Map(c, blocks, index = seq_along(blocks)), shape, \(block) parts[[block$index]])
}

# A future of `task` for `arguments`, the first of which is a comparison. `needed` has any further
# `globals` and `packages`.
on_worker <- function(task, arguments, needed = NULL) {
  future::future(quote(do.call(.repcompare_run, .repcompare_arguments)),
    substitute = FALSE, envir = globalenv(), packages = c("repcompare", needed$packages),
    globals = c(needed$globals, .repcompare_run = run_on_worker,
      .repcompare_arguments = list(c(task, arguments))
    )
  )
}

# Unless told otherwise, a worker takes the share of its machine's cores that future grants it. An
# interrupt must still return a value, or the worker would never be free again.
run_on_worker <- function(task, comparison, ...) {
  threads <- thread_count(comparison$settings$requested_threads %||% parallelly::availableCores())
  tryCatch(task(with_settings(comparison, threads = threads), ...), interrupt = \(i) NULL)
}

run_quietly <- function(comparison, samples) {
  run_job(comparison, samples, progress_tally(no_progress))
}

# Blocks of samples if there are enough, else tiles of the table of pairs, which need few members.
worker_blocks <- function(pairs, samples, workers) {
  if (samples >= workers) {
    shares <- unname(split(seq_len(samples), seq_len(samples) %% workers))
    return(lapply(shares, function(share) list(pairs = seq_along(pairs$from), samples = share)))
  }
  ranks <- lapply(pairs[c("from", "to")], function(side) match(side, unique(side)))
  is_line <- length(pairs$from) == max(ranks$from, ranks$to)
  count <- if (is_line) workers else ceiling(sqrt(2 * workers))
  bands <- lapply(ranks, function(rank) (rank - 1) %/% ceiling(max(rank) / count))
  tiles <- unname(split(seq_along(pairs$from), bands, drop = TRUE))
  lapply(tiles, function(tile) list(pairs = tile, samples = seq_len(samples)))
}

# The comparison of some pairs, with only the members that it needs. Joint moments need all.
worker_share <- function(comparison, pairs) {
  comparison <- with_pairs(comparison, pairs)
  # Samples have their share of noise, and a function might drag much along.
  comparison$settings$noise <- NULL
  if (is.null(comparison$moments)) {
    ends <- comparison$pairs[c("from", "to")]
    used <- unique(unlist(ends, use.names = FALSE))
    comparison[c("kernels", "pairs")] <- list(comparison$kernels[used], lapply(ends, match, used))
    comparison$digests <- comparison$digests[used]
  }
  comparison
}

# Features are spare where their kernels or their moments say it all.
without_spare_features <- function(comparison, samples) {
  resampled <- any(vapply(samples, \(sample) length(c(sample$rows, sample$other_rows)) > 0, NA))
  by_kernels <- comparison$route == 0 && all(vapply(comparison$kernels, has_kernel, NA))
  if (by_kernels || (!is.null(comparison$moments) && !resampled)) {
    comparison$kernels <- lapply(comparison$kernels, without_features)
  }
  comparison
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
