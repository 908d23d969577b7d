# From a study to the intervals and tests of rank_models(). A test is a table of gains: larger is
# better and the null hypothesis is 0, whatever the metric.

# The `tests` of test_scores(), and the table of the `subjects`' own scores.
rank_study <- function(study, groups, options) {
  average <- averager(standard_subjects(study$subjects, study$entries))
  scores_of <- function(subjects) {
    list(
      models = score_study(study, groups, subjects = subjects),
      ceiling = lower_ceiling(study, average, groups, subjects)
    )
  }
  scores <- scores_of(study$subjects)
  upper <- upper_ceiling(study, average)
  tests <- test_scores(scores, upper, study, options)
  if (names(study$entries) == "alignment_distance" && is_crossvalidated(study)) {
    # The alignment bends a kernel's spectrum, and so turns the structure of noise into a score.
    # Cross-validated noise is as likely negated, and then gives the same bias.
    mirrored <- scores_of(lapply(study$subjects, `-`))
    odd <- Map(function(own, mirror) 1 + (own - mirror) / 2, scores, mirrored)
    tests <- Map(with_doubts_of, tests, test_scores(odd, upper, study, options))
  }
  list(tests = tests, subjects = data.frame(
    subject = names(study$subjects), model = rep(names(study$models), each = nrow(upper)),
    estimate = c(scores$models[, , 1]), ceiling = scores$ceiling[, 1], upper_ceiling = upper$best
  ))
}

# A test that rules out 0 only as far as the `other` does too.
with_doubts_of <- function(test, other) {
  test$p_value <- pmax(test$p_value, other$p_value)
  test$lower[which(test$lower > 0 & other$lower <= 0)] <- 0
  test$upper[which(test$upper < 0 & other$upper >= 0)] <- 0
  test
}

# Conditions that are noisier than others set a kernel of means apart from chance, alike in all
# subjects. Debiased CKA does not see that. These are its tests over subjects, with p-values of 0
# where it has none.
debiased_tests <- function(study, level = 0.95) {
  study$entries <- find_metrics("debiased_cka_distance")
  lapply(rank_study(study, NULL, list(over = "subjects", level = level))$tests, function(test) {
    test$p_value[is.na(test$p_value)] <- 0
    test
  })
}

# Subjects who share only their noisy conditions have no ceiling to fall short of. The other tests
# are safe from that where they extend to other stimuli.
with_debiased_doubts <- function(tests, study, options) {
  is_testable <- length(study$subjects) > 2 && !lacks_pairs(c(study$models, study$subjects))
  if (!is_testable || is_crossvalidated(study)) {
    return(tests)
  }
  debiased <- debiased_tests(study, options$level)
  tests$ceiling$p_value <- max(tests$ceiling$p_value, debiased$ceiling$p_value)
  tests$behind$p_value <- pmax(tests$behind$p_value, debiased$ceiling$p_value)
  doubted <- if (options$over == "subjects") c("models", "differences")
  replace(tests, doubted, Map(with_doubts_of, tests[doubted], debiased[doubted]))
}

# Tests the `models` and the lower `ceiling` against chance, the `differences` between models, and
# whether each is `behind` the ceiling.
test_scores <- function(scores, upper, study, options) {
  entry <- study$entries[[1]]
  # The contrast is in the data's units, which can be tiny.
  unit <- max(abs(scores$models), abs(entry$chance), na.rm = TRUE)
  test <- function(gains, two_sided = FALSE) {
    fits <- mean_errors(gains, options$over, unit)
    p_value <- if (two_sided) 2 * chance_of_more(fits, abs(fits$estimate)) else chance_of_more(fits)
    cbind(with_interval(fits, options$level), p_value)
  }
  models <- asplit(advantage(scores$models, entry), 2)
  ceiling <- advantage(scores$ceiling, entry)
  if (options$over != "stimuli") {
    ceiling[, 1] <- as_if_independent(ceiling[, 1], advantage(upper$plain, entry))
  }

  # Scores on different pairs of stimuli cannot be held against one another.
  unused <- lacked_by_all(study$subjects)
  gaps <- lapply(study$models, function(model) which(is.na(model) & !unused))
  difference <- \(i, j) models[[i]] - if (identical(gaps[[i]], gaps[[j]])) models[[j]] else NA
  shortfall <- \(i) ceiling - if (length(gaps[[i]]) == 0) models[[i]] else NA
  pairs <- pairs_among(seq_along(models))
  list(
    models = test(models), ceiling = test(list(ceiling)),
    differences = test(Map(difference, pairs$first, pairs$second), two_sided = TRUE),
    behind = test(lapply(seq_along(models), shortfall))
  )
}

pairs_among <- function(items) {
  cells <- which(lower.tri(diag(length(items))), arr.ind = TRUE)
  data.frame(first = items[cells[, "col"]], second = items[cells[, "row"]])
}

# For each matrix of subjects x samples in `values`: the `estimate`, its `se` and their `freedom`.
mean_errors <- function(values, over, unit) {
  spread <- switch(over, subjects = over_subjects, stimuli = over_stimuli, both = over_both)
  fits <- vapply(unname(values), function(one) c(mean(one[, 1]), spread(one)), numeric(3))
  list(estimate = fits[1, ], se = sqrt(fits[2, ]), freedom = fits[3, ], unit = unit)
}

# Each gives the variance of the mean and its degrees of freedom.
over_subjects <- function(values) c(stats::var(values[, 1]) / nrow(values), nrow(values) - 1)

over_stimuli <- function(values) {
  spread <- jackknife_spread(rbind(colMeans(values)), level = 0)
  c(spread$se^2, spread$freedom)
}

over_both <- function(values) {
  replicates <- t(values[, -1] - rowMeans(values[, -1]))
  freedom <- dim(replicates) - 1
  interaction <- freedom[1] * mean((replicates - rowMeans(replicates))^2) / freedom[2]
  alone <- c(over_subjects(values)[1], over_stimuli(values)[1])
  c(max(sum(alone) - interaction, alone), min(freedom))
}

# Equivalent models differ by rounding alone, which can be alike in all subjects.
least_error <- 1e-9

# The one-sided p-value of a `gain`. The `unit` of the `fits` is the size of their scores.
chance_of_more <- function(fits, gain = fits$estimate) {
  stats::pt(gain / pmax(fits$se, least_error * fits$unit %||% 1), fits$freedom, lower.tail = FALSE)
}

with_interval <- function(fits, level) {
  reach <- fits$se * stats::qt((1 + level) / 2, fits$freedom)
  estimate <- fits$estimate
  data.frame(estimate, se = fits$se, lower = estimate - reach, upper = estimate + reach)
}
