# The samples of stimuli on which a comparison runs.

# One sample for each element of `rows`, which indexes as in R and is NULL for all stimuli. The
# second of each pair takes any `other_rows` instead, so shuffling those gives a permutation.
make_samples <- function(comparison, rows = list(NULL), other_rows = list(NULL), seeds = NULL) {
  seeds <- seeds %||% sample_seeds(comparison, length(rows))
  sizes <- vapply(rows, sample_size, 1, comparison$size)
  noise <- vapply(unique(sizes), noise_share, 1, noise = comparison$settings$noise)
  Map(list,
    rows = rows, other_rows = other_rows, stimuli = sizes,
    noise = noise[match(sizes, unique(sizes))], seed = seeds
  )
}

sample_size <- function(rows, pool) {
  if (is.null(rows) || rows[1] < 0) pool - length(rows) else length(rows)
}

sample_seeds <- function(comparison, count) {
  takes_draws <- any(is_sampled(comparison$entries, comparison$settings))
  if (takes_draws) draw_seeds(count) else numeric(count)
}

# Samples of up to `stimuli` that are made only when their turn comes. `make` takes some of the
# numbers 1 to `count`, each once and in order, and returns those samples.
samples_on_demand <- function(count, stimuli, make) {
  structure(list(count = count, stimuli = stimuli, make = make), class = "repcompare_samples")
}

as_samples_on_demand <- function(samples) {
  if (inherits(samples, "repcompare_samples")) {
    return(samples)
  }
  largest <- max(vapply(samples, `[[`, 1, "stimuli"))
  samples_on_demand(length(samples), largest, function(chosen) samples[chosen])
}

# The observed order comes first. With one seed for all, each order is judged by the same function.
shuffled_samples <- function(comparison, permutations, seed = sample_seeds(comparison, 1),
                             shuffle = function() sample.int(comparison$size)) {
  force(seed)
  observed <- seq_len(comparison$size)
  samples_on_demand(permutations + 1, comparison$size, function(chosen) {
    orders <- lapply(chosen, function(k) if (k == 1) observed else shuffle())
    make_samples(comparison, list(NULL), orders, seed)
  })
}

# All stimuli, and then all but each of the `groups`, which number the stimuli from 1.
leave_out_samples <- function(comparison, groups) {
  make_samples(comparison, c(list(NULL), unname(split(-seq_along(groups), groups))))
}
