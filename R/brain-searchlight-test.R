# The test of one subject's sites. src/core/brain/subject_tests.h has the statistics.

# Fewer runs have too few patterns of signs for a test. More than the most are flipped in groups,
# because memory grows with their pairs.
least_runs_to_flip <- 8
most_groups_to_flip <- 16

# The shuffles that estimate each site's spread, to about 7%.
pilot_shuffles <- 128

# Adds the tests to the `table` of a searchlight's scores.
test_subject <- function(table, job, permutations, clusters, threshold, threads) {
  rule <- cluster_rule(clusters, length(job$sites), rep(stats::qnorm(1 - threshold), nrow(table)))
  runs <- nlevels(job$design$runs)
  test <- if (runs >= least_runs_to_flip) flip_runs else shuffle_trials
  found <- test(job, runs, permutations, rule, threads)
  settings <- list(subjects = 1, flips = found$draws, draws_are = found$kind)
  with_tests(table, found$tests, settings, clusters, threshold)
}

flip_runs <- function(job, runs, permutations, rule, threads) {
  # Negating all runs changes nothing, so the first keeps its sign.
  signs <- rbind(1, sign_flips(min(runs, most_groups_to_flip) - 1, permutations))
  progress <- progress_reporter("Flipping runs", ncol(signs))
  tests <- test_columns(core_flip_runs(job, signs, rule, threads, progress))
  list(tests = tests, draws = ncol(signs), kind = "sign flips of runs")
}

shuffle_trials <- function(job, runs, permutations, rule, threads) {
  count <- permutations + pilot_shuffles
  run <- as.integer(job$design$runs)
  places <- order(order(run))
  shuffle <- function(draw) order(run, stats::runif(length(run)))[places]
  orders <- c(list(seq_along(run)), lapply(seq_len(count), shuffle))
  signs <- cbind(1, matrix(sample(c(1, -1), runs * count, replace = TRUE), runs))
  progress <- progress_reporter("Shuffling trials", length(orders))
  tests <- test_columns(
    core_shuffle_trials(job, orders, signs, pilot_shuffles, rule, threads, progress)
  )
  list(tests = tests, draws = permutations + 1, kind = "shuffles within runs")
}
