# Jobs, and their division into blocks. A job has `kernels` (members), the positions `from` and `to`
# of its pairs, and `samples`. `on_other_rows` says which members take a sample's other rows.

new_job <- function(comparison, samples) {
  pairs <- comparison$pairs
  members <- comparison$kernels
  job <- list(
    kernels = members, from = pairs$from, to = pairs$to, samples = samples,
    on_other_rows = seq_along(members) > length(pairs$kernels), size = comparison$size,
    labels = comparison$labels
  )
  if (!is_shuffled(samples)) {
    job$moments <- comparison$moments
  } else if (is.null(pairs$against)) {
    # Within one set, a member is the first of some pairs and the second of others.
    job$kernels <- c(members, members)
    job$on_other_rows <- rep(c(FALSE, TRUE), each = length(members))
    job$to <- job$to + length(members)
  }
  job
}

job_shape <- function(job, entries) c(length(job$from), length(job$samples), length(entries))

# Blocks whose working memory does not grow with the numbers of members and samples.
memory_blocks <- function(job, entries) {
  stimuli <- largest_sample(job$samples)
  marked <- by_moments(entries)
  # The core holds about three matrices for each member of a block.
  fitting <- function(bytes) bytes %/% (48 * stimuli^2)
  side <- if (all(marked)) Inf else min(max(fitting(2^25), min(fitting(2^31), 32), 4), 256)
  if (any(marked) && is.null(job$moments)) side <- 1
  fits <- length(job$kernels) <= 2 * side
  tiles <- if (fits) list(seq_along(job$from)) else pair_tiles(job, side, side)
  turns <- list(seq_along(job$samples))
  if (!all(marked) && !all(vapply(job$kernels, has_kernel, NA))) {
    turns <- block_ranges(length(job$samples), stimuli, 256)
  }
  unlist(lapply(turns, \(turn) lapply(tiles, \(tile) list(pairs = tile, samples = turn))), FALSE)
}

# A block for each kind of metric.
metric_blocks <- function(kinds) {
  lapply(unique(kinds), function(kind) list(metrics = which(kinds == kind), kind = kind))
}

# The pairs in tiles of their table, with up to `down` first and `across` second members in each.
pair_tiles <- function(job, down, across) {
  band <- function(positions, side) {
    (cumsum(tabulate(positions) > 0)[positions] - 1L) %/% as.integer(side)
  }
  tile <- band(job$from, down) * as.double(length(job$kernels)) + band(job$to, across)
  unname(split(seq_along(job$from), match(tile, unique(tile))))
}

# The job of one block, with only the members that it uses.
restrict_job <- function(job, block) {
  from <- job$from[block$pairs]
  to <- job$to[block$pairs]
  used <- which(tabulate(c(from, to)) > 0)
  job[c("kernels", "on_other_rows")] <- lapply(job[c("kernels", "on_other_rows")], `[`, used)
  job[c("from", "to")] <- list(match(from, used), match(to, used))
  job$samples <- job$samples[block$samples]
  if (!is.null(job$moments)) job$moments <- take_moments(job$moments, used)
  job
}

# The same job on only the stimuli that its samples use.
restrict_stimuli <- function(job) {
  if (any(vapply(job$samples, function(sample) leaves_out(sample$rows), NA))) {
    return(job)
  }
  rows <- sort(unique(unlist(lapply(job$samples, `[`, c("rows", "other_rows")), use.names = FALSE)))
  if (length(rows) == job$size) {
    return(job)
  }
  job$kernels <- lapply(job$kernels, take_stimuli, rows)
  job[c("size", "labels", "moments")] <- list(length(rows), job$labels[rows], NULL)
  change_rows(job, function(chosen) match(chosen, rows))
}

change_rows <- function(job, change) {
  job$samples <- lapply(job$samples, function(sample) {
    if (!is.null(sample$rows)) {
      sample$rows <- change(sample$rows)
      sample$other_rows <- change(sample$other_rows)
    }
    sample
  })
  job
}

# The job as the core takes it: every member has its kernel, and samples list the rows they keep.
with_job_kernels <- function(job, threads) {
  if (!all(vapply(job$kernels, has_kernel, NA))) {
    job <- restrict_stimuli(job)
    job$kernels <- with_kernels(job$kernels, threads)
  }
  change_rows(job, function(rows) if (leaves_out(rows)) seq_len(job$size)[rows] else rows)
}
