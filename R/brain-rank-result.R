# From the scores of rank_models() to its intervals, tests and tables.

# `scores` is from score_study().
new_ranking <- function(scores, study, options) {
  entry <- study$entries[[1]]
  infer <- function(values) stack_rows(lapply(values, mean_with_error, options$over))
  models <- against_chance(infer(scores$models), entry, options$level)
  models$p_adjusted <- stats::p.adjust(models$p_value, options$adjust)
  models$p_ceiling <- chance_of_more(infer(lapply(scores$models, `-`, scores$ceiling_spread)))
  warn_unranked(names(scores$models), models$se, names(study$entries))

  ceiling <- against_chance(infer(list(scores$ceiling_spread)), entry, options$level)
  ceiling$estimate <- mean(scores$ceiling[, 1])
  settings <- list(
    metric = names(study$entries), label = entry$label, chance = entry$chance,
    subjects = length(study$subjects), stimuli = range(lengths(study$present))
  )
  structure(class = "repcompare_ranking", list(
    models = cbind(model = names(scores$models), models),
    differences = model_differences(scores$models, options), ceiling = ceiling,
    subjects = subject_scores(scores, names(study$subjects)), settings = c(settings, options)
  ))
}

# `values` is subjects x samples. Returns the `estimate`, its `se` and the degrees of `freedom`.
mean_with_error <- function(values, over) {
  subjects <- list(variance = stats::var(values[, 1]) / nrow(values), freedom = nrow(values) - 1)
  spread <- switch(over,
    subjects = subjects,
    stimuli = over_stimuli(values),
    both = over_both(values, subjects)
  )
  data.frame(estimate = mean(values[, 1]), se = sqrt(spread$variance), freedom = spread$freedom)
}

over_stimuli <- function(values) {
  spread <- jackknife_spread(rbind(colMeans(values)), level = 0)
  list(variance = spread$se^2, freedom = spread$freedom)
}

over_both <- function(values, subjects) {
  replicates <- t(values[, -1] - rowMeans(values[, -1]))
  steps <- nrow(replicates) - 1
  interaction <- steps * mean((replicates - rowMeans(replicates))^2) / subjects$freedom
  alone <- c(subjects$variance, over_stimuli(values)$variance)
  list(variance = max(sum(alone) - interaction, alone), freedom = min(subjects$freedom, steps))
}

# Equivalent models differ by rounding alone, which can be alike in all subjects.
least_error <- 1e-9

# The one-sided p-value of estimates above `null`.
chance_of_more <- function(fits, null = 0) {
  t <- (fits$estimate - null) / pmax(fits$se, least_error)
  stats::pt(t, fits$freedom, lower.tail = FALSE)
}

chance_of_less <- function(fits, null = 0) {
  fits$estimate <- -fits$estimate
  chance_of_more(fits, -null)
}

with_interval <- function(fits, level) {
  reach <- fits$se * stats::qt((1 + level) / 2, fits$freedom)
  cbind(fits[c("estimate", "se")], lower = fits$estimate - reach, upper = fits$estimate + reach)
}

against_chance <- function(fits, entry, level) {
  table <- with_interval(fits, level)
  table$lower <- pmax(table$lower, entry$lower)
  table$upper <- pmin(table$upper, entry$upper)
  cbind(table, p_value = chance_of_less(fits, entry$chance))
}

model_differences <- function(scores, options) {
  pairs <- which(lower.tri(diag(length(scores))), arr.ind = TRUE)
  first <- pairs[, "col"]
  second <- pairs[, "row"]
  difference <- function(i, j) mean_with_error(scores[[i]] - scores[[j]], options$over)
  # The empty table keeps the columns where there is a single model.
  fits <- stack_rows(c(list(difference(1, 1)[0, ]), Map(difference, first, second)))
  p_value <- 2 * pmin(chance_of_more(fits), chance_of_less(fits))
  data.frame(
    first = names(scores)[first], second = names(scores)[second],
    with_interval(fits, options$level), p_value,
    p_adjusted = stats::p.adjust(p_value, options$adjust)
  )
}

subject_scores <- function(scores, subjects) {
  data.frame(
    subject = subjects, model = rep(names(scores$models), each = length(subjects)),
    estimate = unlist(lapply(scores$models, function(values) values[, 1]), use.names = FALSE),
    ceiling = scores$ceiling[, 1]
  )
}

warn_unranked <- function(models, errors, metric) {
  if (anyNA(errors)) {
    caution("undefined", c(
      "{.val {metric}} is undefined for {.val {models[is.na(errors)]}} with some subject or without
       some stimulus, so {?its/their} tests are NA.",
      i = "That happens where a kernel or its RDM does not vary, or there are too few stimuli."
    ))
  }
}

#' @export
as.data.frame.repcompare_ranking <- function(x, ...) as.data.frame(x$models, ...)

#' @export
print.repcompare_ranking <- function(x, n = 20, digits = 3, ...) {
  settings <- x$settings
  ranked <- x$models[order(x$models$estimate), ]
  shown <- ranked[c("model", "estimate", "lower", "upper", "p_adjusted", "p_ceiling")]
  shown$beats <- tabulate(match(clear_wins(x)$winner, ranked$model), nrow(ranked))
  header <- paste0(settings$label, " to ", format_study(settings), "; chance is ", settings$chance)
  footer <- c(
    format_ranking_intervals(settings),
    "p_adjusted: better than chance? p_ceiling: worse than the noise ceiling?",
    sprintf(
      "beats: the models that it is better than at p < %g (%s); see $differences.",
      1 - settings$level, format_adjustment(settings)
    ),
    format_ceiling(x$ceiling, digits), ranking_advice(x)
  )
  print_result(shown, header, footer, n, digits)
  invisible(x)
}

# The `winner` and `loser` of each significant difference.
clear_wins <- function(x) {
  clear <- x$differences[which(x$differences$p_adjusted < 1 - x$settings$level), ]
  ahead <- clear$estimate < 0
  data.frame(
    winner = as.character(ifelse(ahead, clear$first, clear$second)),
    loser = as.character(ifelse(ahead, clear$second, clear$first))
  )
}

format_study <- function(settings) {
  stimuli <- paste(format_count(unique(settings$stimuli)), collapse = " to ")
  paste(count_of(settings$subjects, "subject"), "on", stimuli, "stimuli")
}

format_ranking_intervals <- function(settings) {
  over <- switch(settings$over,
    both = "subjects and stimuli",
    subjects = "subjects, for these stimuli only",
    stimuli = "stimuli, for these subjects only"
  )
  sprintf("%g%% intervals and tests over %s.", 100 * settings$level, over)
}

format_adjustment <- function(settings) {
  switch(settings$adjust,
    none = "not adjusted",
    fdr = ,
    BH = ,
    BY = "false discovery rate",
    "family-wise"
  )
}

format_ceiling <- function(ceiling, digits) {
  values <- format(unlist(ceiling[c("estimate", "lower", "upper")]), digits = digits)
  interval <- if (!is.na(ceiling$se)) sprintf(" (%s to %s)", values[2], values[3])
  if (!is.na(ceiling$estimate)) paste0("Noise ceiling: ", values[1], interval, ".")
}

ranking_advice <- function(x) {
  if (isTRUE(x$ceiling$p_value >= 1 - x$settings$level)) {
    "The ceiling is not clearly better than chance, so reaching it shows nothing."
  } else if (any(x$models$estimate < x$ceiling$estimate, na.rm = TRUE)) {
    "A model passes the ceiling, so reaching it does not show that a model is complete."
  }
}
