# From the held-out errors of each stimulus to the intervals and tests of fit_readout(). Scores are
# matrices as mean_errors() takes them: subjects by all stimuli, and then each one left out.

readout_tables <- function(fits, inputs, level) {
  readouts <- readout_names(inputs)
  if (is.null(fits[[1]]$held_out)) {
    mean_of <- function(entry) rowMeans(do.call(cbind, lapply(fits, \(fit) colMeans(fit[[entry]]))))
    columns <- lapply(c(log_evidence = "log_evidence", noise = "noise"), mean_of)
    return(list(models = data.frame(model = readouts, columns)))
  }
  scores <- held_out_scores(fits, inputs)
  main <- stats::setNames((scores$accuracy %||% scores$r2)[seq_along(readouts)], readouts)
  agreement <- scores$agreement[seq_along(readouts)]
  models <- score_table(main, agreement, level)
  means <- function(scores) vapply(scores, \(values) mean(values[, 1]), 1)
  is_probe <- !is.null(scores$accuracy)
  if (is_probe) models$r2 <- means(scores$r2[seq_along(readouts)])
  ceilings <- unlist(lapply(fits, \(fit) if (!anyNA(fit$ceiling %||% NA)) mean(fit$ceiling)))
  commonest <- function(subject) max(proportions(table(subject$classes)))
  list(
    models = models, differences = score_differences(main, models$p_value, level),
    unique_shares = if (inputs$combine) unique_shares(scores$r2, models, level),
    subjects = if (length(fits) > 1) subject_tables(main, agreement, names(fits), level),
    accuracy = if (is_probe) means(main),
    chance = c(
      accuracy = if (is_probe) mean(vapply(inputs$subjects, commonest, 1)),
      r2 = round(rev(means(scores$r2))[1], 12)
    ),
    mean_ceiling = if (length(ceilings) == length(fits)) mean(ceilings)
  )
}

# Lists of scores, in the order of the core's columns.
held_out_scores <- function(fits, inputs) {
  shown <- lapply(inputs$subjects, \(subject) sort(unique(subject$stimuli[subject$stimuli > 0])))
  stimuli <- sort(unique(unlist(shown)))
  # `sums(held_out, subject)` has a row per stimulus shown, and its first column is the divisor.
  ratios <- function(sums) {
    each <- Map(function(fit, subject, own) {
      left_out_ratios(sums(fit$held_out, subject), match(stimuli, own))
    }, fits, inputs$subjects, shown)
    lapply(seq_len(ncol(each[[1]])), \(k) do.call(rbind, lapply(each, \(values) values[, k])))
  }
  list(
    r2 = ratios(\(held_out, ...) cbind(held_out$totals, held_out$totals - held_out$losses)),
    agreement = ratios(\(held_out, ...) cbind(held_out$totals, held_out$agreement)),
    accuracy = if (!is.null(inputs$subjects[[1]]$classes)) ratios(correct_trials)
  )
}

correct_trials <- function(held_out, subject) {
  used <- subject$stimuli > 0
  correct <- held_out$classes[used, , drop = FALSE] == as.integer(subject$classes[used])
  rowsum(cbind(1, correct), subject$stimuli[used])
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
  pairs <- utils::combn(length(scores), 2)
  fits <- infer_scores(Map(`-`, scores[pairs[1, ]], scores[pairs[2, ]]))
  first_wins <- pmax(chance_of_more(fits), against_chance[pairs[1, ]])
  second_wins <- pmax(chance_of_more(fits, -fits$estimate), against_chance[pairs[2, ]])
  labels <- data.frame(first = names(scores)[pairs[1, ]], second = names(scores)[pairs[2, ]])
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
