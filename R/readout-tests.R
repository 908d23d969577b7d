# From the held-out errors of each stimulus to the intervals and tests of fit_readout(). Scores are
# matrices as mean_errors() takes them: subjects by all stimuli, and then each one left out.

readout_tables <- function(fits, inputs, level) {
  readouts <- readout_names(inputs)
  subjects <- inputs$subjects
  mean_of <- function(items, value) Reduce(`+`, lapply(items, value)) / length(items)
  if (is.null(subjects[[1]]$folds)) {
    return(list(models = data.frame(
      model = readouts, log_evidence = mean_of(fits, \(fit) colMeans(fit$log_evidence)),
      noise = mean_of(fits, \(fit) colMeans(fit$noise))
    )))
  }
  is_probe <- !is.null(subjects[[1]]$classes)
  scores <- function(terms) held_out_scores(lapply(fits, `[[`, "trials"), subjects, terms)
  own <- function(scores) stats::setNames(scores[seq_along(readouts)], readouts)
  r2 <- scores(\(trials, ...) cbind(trials$totals, trials$totals - trials$losses))
  agreement <- own(scores(\(trials, ...) cbind(trials$totals, trials$agreement)))
  main <- own(if (is_probe) scores(correct_trials) else r2)
  models <- score_table(main, agreement, level)
  if (is_probe) models$r2 <- mean_of(fits, \(fit) colMeans(fit$r2))
  ceiling <- mean_of(fits, \(fit) mean(fit$ceiling))
  list(
    models = models, differences = score_differences(main, models$p_value, level),
    unique_shares = if (inputs$combine) unique_shares(r2, models, level),
    subjects = if (length(fits) > 1) subject_tables(main, agreement, names(fits), level),
    accuracy = if (is_probe) stats::setNames(models$estimate, readouts),
    chance = c(
      accuracy = if (is_probe) mean_of(subjects, \(x) max(proportions(table(x$classes)))),
      r2 = round(1 - mean_of(fits, \(fit) sum(fit$trials$baseline)), 12)
    ),
    mean_ceiling = if (!is.na(ceiling)) ceiling
  )
}

# `terms(trials, subject)` has a row per trial. Each column's sum over that of the first is a score.
held_out_scores <- function(trials, subjects, terms) {
  stimuli <- sort(setdiff(unlist(lapply(subjects, `[[`, "stimuli")), 0))
  each <- Map(function(own, subject) {
    sums <- rowsum(terms(own, subject), subject$stimuli)
    left_out_ratios(sums, match(stimuli, sort(unique(subject$stimuli))))
  }, trials, subjects)
  lapply(seq_len(ncol(each[[1]])), \(k) do.call(rbind, lapply(each, \(values) values[, k])))
}

correct_trials <- function(trials, subject) {
  used <- subject$stimuli > 0
  1 * cbind(used, used & trials$classes == as.integer(subject$classes))
}

# `rows` are those to leave out in turn, NA for a stimulus that the subject lacks. A pair of stimuli
# enters a held-out score twice, once in each one's fold, but the jackknife sees each term alone.
# Stretching its steps allows for the worst case, in which the two terms are the same.
left_out_ratios <- function(sums, rows) {
  steps <- rbind(0, unname(sums[rows, , drop = FALSE]))
  steps[is.na(steps)] <- 0
  left <- down_columns(colSums(sums), nrow(steps)) - steps
  ratios <- left[, -1, drop = FALSE] / pmax(left[, 1], 1e-12)
  whole <- down_columns(ratios[1, ], nrow(ratios))
  whole + sqrt(2) * (ratios - whole)
}

infer_scores <- function(scores) {
  mean_errors(scores, if (nrow(scores[[1]]) > 1) "both" else "stimuli", unit = 1)
}

with_holm <- function(table, p_value) {
  cbind(table, p_value, p_adjusted = stats::p.adjust(p_value, "holm"))
}

score_table <- function(scores, agreement, level) {
  table <- cbind(model = names(scores), with_interval(infer_scores(scores), level))
  table$upper <- pmin(table$upper, 1)
  with_holm(table, chance_of_more(infer_scores(agreement)))
}

# On noise alone one model does overfit less than another, which makes it no better a model. So the
# better one must also pass its own test, whose p-values are `against_chance`.
score_differences <- function(scores, against_chance, level) {
  if (length(scores) < 2) {
    return(NULL)
  }
  pairs <- pairs_among(seq_along(scores))
  fits <- infer_scores(Map(`-`, scores[pairs$first], scores[pairs$second]))
  first_wins <- pmax(chance_of_more(fits), against_chance[pairs$first])
  second_wins <- pmax(chance_of_more(fits, -fits$estimate), against_chance[pairs$second])
  labels <- pairs_among(names(scores))
  with_holm(cbind(labels, with_interval(fits, level)), pmin(1, 2 * pmin(first_wins, second_wins)))
}

# The last of the `models` is their combination, and its scores without each follow it in `r2`.
unique_shares <- function(r2, models, level) {
  combined <- nrow(models)
  fits <- infer_scores(lapply(r2[combined + seq_len(combined - 1)], \(less) r2[[combined]] - less))
  table <- cbind(model = models$model[-combined], with_interval(fits, level))
  with_holm(table, pmax(chance_of_more(fits), models$p_value[combined]))
}

subject_tables <- function(scores, agreement, subjects, level) {
  stack_rows(lapply(seq_along(subjects), function(s) {
    own <- function(scores) lapply(scores, \(values) values[s, , drop = FALSE])
    cbind(subject = subjects[s], score_table(own(scores), own(agreement), level))
  }))
}
