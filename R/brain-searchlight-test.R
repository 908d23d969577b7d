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
  runs <- as.integer(factor(job$runs[job$stimuli > 0]))
  if (max(runs) >= least_runs_to_flip) {
    # Negating all runs changes nothing, so the first keeps its sign.
    signs <- rbind(1, sign_flips(min(max(runs), most_groups_to_flip) - 1, permutations))
    tests <- in_core("Flipping runs", threads, core_flip_runs, job, signs, rule)
    draws <- list(flips = ncol(signs), draws_are = "sign flips of runs")
  } else {
    shuffles <- trial_shuffles(runs, permutations + pilot_shuffles)
    tests <- in_core("Shuffling trials", threads, core_shuffle_trials, job, shuffles, rule)
    draws <- list(flips = permutations + 1, draws_are = "shuffles within runs")
  }
  with_tests(table, tests, c(subjects = 1, draws), clusters, threshold)
}

# The TrialShuffles of src/core/brain/subject_tests.h, which counts the trials run by run.
trial_shuffles <- function(runs, count) {
  places <- order(order(runs))
  orders <- replicate(count, places[order(runs, stats::runif(length(runs)))], simplify = FALSE)
  signs <- random_signs(max(runs), count)
  list(orders = c(list(seq_along(runs)), orders), signs = signs, pilots = pilot_shuffles)
}
