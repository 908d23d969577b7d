# On the routes by products (see product_route.h) most of the work belongs to single members. Each
# goes to one worker for that, before the pairs are shared out.

# As the core numbers its routes.
kernel_tiles_route <- 3
by_products <- function(comparison) comparison$route >= kernel_tiles_route

is_all_stimuli <- function(samples) {
  length(samples) == 1 && length(c(samples[[1]]$rows, samples[[1]]$other_rows)) == 0
}

worker_digests <- function(comparison, sample, workers) {
  launch <- function(member) {
    comparison$pairs[c("from", "to")] <- list(member, member)
    on_worker(digest_on_worker, list(worker_share(comparison, 1), sample))
  }
  members <- seq_along(comparison$kernels)
  collect_futures(members, launch, workers, progress_reporter("Sketching", length(members)))
}

digest_on_worker <- function(comparison, sample) {
  in_core(no_progress, comparison$settings$threads, core_digest, comparison, sample)
}

# Workers would each form the tiles of a member's kernel again, and those are all the work.
tiles_stay_here <- function(comparison) {
  comparison$route == kernel_tiles_route && any(metric_field(comparison$entries, "tiled")) &&
    !all(vapply(comparison$kernels, has_kernel, NA))
}
