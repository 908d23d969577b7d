# The result of rank_models(), and how it prints.

new_ranking <- function(tests, subjects, study, options) {
  entry <- study$entries[[1]]
  adjusted <- \(table) cbind(table, p_adjusted = stats::p.adjust(table$p_value, options$adjust))
  models <- cbind(
    model = names(study$models), adjusted(as_scores(tests$models, entry)),
    p_ceiling = tests$behind$p_value
  )
  warn_unranked(models, names(study$entries))
  differences <- as_scores(tests$differences, entry, origin = 0, limits = c(-Inf, Inf))
  ceiling <- as_scores(tests$ceiling, entry)
  ceiling[c("estimate", "upper_ceiling")] <- lapply(subjects[c("ceiling", "upper_ceiling")], mean)
  settings <- list(
    metric = names(study$entries), label = entry$label, chance = entry$chance,
    subjects = length(study$subjects), stimuli = range(vapply(study$subjects, count_present, 1L))
  )
  about <- list(control = names(study$control), larger_is_better = is_contrast(entry))
  about$metrics <- metrics_to_store(study$entries)
  structure(class = "repcompare_ranking", list(
    models = models, differences = cbind(pairs_among(models$model), adjusted(differences)),
    ceiling = ceiling, subjects = subjects, settings = c(settings, options, about)
  ))
}

# From a test of gains over `origin` back to the metric's own values.
as_scores <- function(test, entry, origin = entry$chance, limits = c(entry$lower, entry$upper)) {
  if (!is_contrast(entry)) {
    gains <- test[c("estimate", "upper", "lower")]
    test[c("estimate", "lower", "upper")] <- lapply(gains, function(gain) origin - gain)
  }
  test$lower <- pmax(test$lower, limits[1])
  test$upper <- pmin(test$upper, limits[2])
  test
}

warn_unranked <- function(models, metric) {
  if (anyNA(models$se)) {
    caution("undefined", c(
      "{.val {metric}} is undefined for {.val {models$model[is.na(models$se)]}} with some subject or
       without some stimulus, so {?its/their} tests are NA.",
      i = "That happens where a kernel or its RDM does not vary, {.arg control} explains all of a
           model, or there are too few stimuli.",
      i = if (any(is.na(models$se) & !is.na(models$estimate))) {
        "A model that rests on one stimulus can be tested with {.code over = \"subjects\"}."
      }
    ))
  }
}

# By how much `values` are better than `than`, for the metric of a ranking.
ranking_advantage <- function(values, settings, than = settings$chance) {
  advantage(values, list(linear = settings[["larger_is_better"]]), than)
}

best_first <- function(x) order(-ranking_advantage(x$models$estimate, x$settings))

#' @export
as.data.frame.repcompare_ranking <- function(x, ...) as.data.frame(x$models, ...)

#' @export
print.repcompare_ranking <- function(x, n = 20, digits = 3, ...) {
  settings <- x$settings
  ranked <- x$models[best_first(x), ]
  shown <- ranked[c("model", "estimate", "lower", "upper", "p_adjusted", "p_ceiling")]
  shown$beats <- tabulate(match(clear_wins(x)$winner, ranked$model), nrow(ranked))
  header <- sprintf(
    "%s, for %s. Chance is %s, and %s is better.", format_score(ranked_label(settings), settings),
    format_study(settings), settings$chance,
    if (isTRUE(settings[["larger_is_better"]])) "larger" else "smaller"
  )
  footer <- c(
    format_ranking_intervals(settings),
    "p_adjusted: better than chance? p_ceiling: worse than the lower noise ceiling?",
    sprintf(
      "beats: the models that it is better than at p < %g (%s); see $differences.",
      1 - settings$level, format_adjustment(settings)
    ),
    if (anyNA(x$differences$estimate) && !anyNA(x$models$estimate)) {
      "Models that leave out different pairs of stimuli are not tested against one another."
    },
    format_ceiling(x$ceiling, digits), ranking_advice(x)
  )
  print_result(shown, header, footer, n, digits)
  invisible(x)
}

# The `winner` and `loser` of each significant difference.
clear_wins <- function(x) {
  clear <- x$differences[which(x$differences$p_adjusted < 1 - x$settings$level), ]
  ahead <- ranking_advantage(clear$estimate, x$settings, than = 0) > 0
  data.frame(
    winner = as.character(ifelse(ahead, clear$first, clear$second)),
    loser = as.character(ifelse(ahead, clear$second, clear$first))
  )
}

format_score <- function(label, settings) {
  if (length(settings$control) > 0) paste(label, "beyond", first_few(settings$control)) else label
}

format_study <- function(settings) {
  stimuli <- format_ends(format_count(settings$stimuli))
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
  values <- lapply(ceiling, format, digits = digits)
  interval <- if (!is.na(ceiling$se)) sprintf(" (%s to %s)", values$lower, values$upper)
  upper <- if (!is.null(values$upper_ceiling)) paste0(", upper ", values$upper_ceiling)
  if (!is.na(ceiling$estimate)) {
    paste0("Noise ceiling: lower ", values$estimate, interval, upper, ".")
  }
}

ranking_advice <- function(x) {
  beyond_ceiling <- ranking_advantage(x$models$estimate, x$settings, than = x$ceiling$estimate)
  if (isTRUE(x$ceiling$p_value >= 1 - x$settings$level)) {
    "The ceiling is not clearly better than chance, so reaching it shows nothing."
  } else if (any(beyond_ceiling > 0, na.rm = TRUE)) {
    "A model passes the lower ceiling, so reaching that does not show that a model is complete."
  }
}

# A ranking that version 2.0 saved has no record of the alignment's definition.
ranked_label <- function(settings) {
  is_old <- settings$metric == "alignment_distance" && is.null(settings$metrics)
  if (is_old) metric_label(old_alignment) else settings$label
}
