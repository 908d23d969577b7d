# From a study to the intervals and tests of rank_models().

# The tables `models`, `differences`, `ceiling` and `subjects`.
rank_study <- function(study, groups, options) {
  average <- study_averager(study)
  scores_of <- function(subjects) {
    list(
      models = score_study(study, groups, subjects = subjects),
      ceiling = lower_ceiling(study, average, groups, subjects)
    )
  }
  scores <- scores_of(study$subjects)
  upper <- upper_ceiling(study, average)
  tables <- test_scores(scores, upper, study, options)
  if (names(study$entries) == "alignment_distance" && is_crossvalidated(study)) {
    # The alignment bends a kernel's spectrum, and so turns the structure of noise into a score.
    # Cross-validated noise is as likely negated, and then gives the same bias.
    mirrored <- scores_of(lapply(study$subjects, `-`))
    odd <- Map(function(own, mirror) 1 + (own - mirror) / 2, scores, mirrored)
    nulls <- c(models = 1, differences = 0, ceiling = 1)
    tables <- Map(with_doubts_of, tables, test_scores(odd, upper, study, options), nulls)
  }
  c(tables, list(subjects = data.frame(
    subject = names(study$subjects), model = rep(names(study$models), each = nrow(upper)),
    estimate = c(scores$models[, , 1]), ceiling = scores$ceiling[, 1], upper_ceiling = upper$best
  )))
}

# A table that rules out the `null` only as far as the `other` does too.
with_doubts_of <- function(table, other, null) {
  tests <- intersect(c("p_value", "p_ceiling"), names(other))
  table[tests] <- Map(pmax, table[tests], other[tests])
  table$lower <- pmin(table$lower, ifelse((other$lower <= null) %in% TRUE, null, Inf))
  table$upper <- pmax(table$upper, ifelse((other$upper >= null) %in% TRUE, null, -Inf))
  table
}

# Conditions that are noisier than others set a kernel of means apart from chance, alike in all
# subjects. Debiased CKA does not see that. These are its tables over subjects, with p-values of 0
# where it has none.
debiased_tables <- function(study, level = 0.95) {
  study$entries <- find_metrics("debiased_cka_distance")
  tables <- rank_study(study, NULL, list(over = "subjects", level = level))
  lapply(tables[c("models", "differences", "ceiling")], function(table) {
    table$p_value[is.na(table$p_value)] <- 0
    table
  })
}

# Subjects who share only their noisy conditions have no ceiling to fall short of. The other tests
# are safe from that where they extend to other stimuli.
with_debiased_doubts <- function(tables, study, options) {
  is_testable <- length(study$subjects) > 2 && !lacks_pairs(c(study$models, study$subjects))
  if (!is_testable || is_crossvalidated(study)) {
    return(tables)
  }
  debiased <- debiased_tables(study, options$level)
  tables$ceiling$p_value <- max(tables$ceiling$p_value, debiased$ceiling$p_value)
  tables$models$p_ceiling <- pmax(tables$models$p_ceiling, debiased$ceiling$p_value)
  entry <- study$entries[[1]]
  for (part in if (options$over == "subjects") c("models", "differences")) {
    other <- debiased[[part]][c("lower", "upper", "p_value")]
    if (nrow(other) == 0) next
    nulls <- if (part == "models") c(entry$chance, 1) else c(0, 0)
    ends <- other[c("lower", "upper")] - nulls[2]
    other[c("lower", "upper")] <- nulls[1] + if (is_contrast(entry)) -rev(ends) else ends
    tables[[part]] <- with_doubts_of(tables[[part]], other, nulls[1])
  }
  tables
}

test_scores <- function(scores, upper, study, options) {
  entry <- study$entries[[1]]
  # The contrast is in the data's units, which can be tiny.
  unit <- max(abs(scores$models), abs(entry$chance), na.rm = TRUE)
  infer <- function(values) mean_errors(values, options$over, unit)
  models <- asplit(scores$models, 2)
  ceiling <- scores$ceiling
  if (options$over != "stimuli") {
    ceiling[, 1] <- as_if_independent(ceiling[, 1], upper$plain, entry)
  }

  # Scores on different pairs of stimuli cannot be held against one another.
  unused <- lacked_by_all(study$subjects)
  gaps <- lapply(study$models, function(model) which(is.na(model) & !unused))
  pairs <- which(lower.tri(diag(length(models))), arr.ind = TRUE)
  difference <- function(i, j) {
    models[[i]] - if (identical(gaps[[i]], gaps[[j]])) models[[j]] else NA
  }
  differences <- infer(Map(difference, pairs[, "col"], pairs[, "row"]))
  behind <- infer(lapply(models, function(own) advantage(ceiling, entry, than = own)))
  tables <- list(
    models = data.frame(
      model = names(study$models), against_chance(infer(models), entry, options$level),
      p_adjusted = NA, p_ceiling = replace(chance_of_more(behind), lengths(gaps) > 0, NA)
    ),
    differences = data.frame(
      first = names(study$models)[pairs[, "col"]], second = names(study$models)[pairs[, "row"]],
      with_interval(differences, options$level),
      p_value = 2 * chance_of_more(differences, abs(differences$estimate))
    ),
    ceiling = against_chance(infer(list(ceiling)), entry, options$level)
  )
  tables$ceiling$estimate <- mean(scores$ceiling[, 1])
  tables$ceiling$upper_ceiling <- mean(upper$best)
  tables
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

against_chance <- function(fits, entry, level) {
  table <- with_interval(fits, level)
  table$lower <- pmax(table$lower, entry$lower)
  table$upper <- pmin(table$upper, entry$upper)
  cbind(table, p_value = chance_of_more(fits, advantage(fits$estimate, entry)))
}
