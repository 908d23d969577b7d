# What sets the kinds of tables of pairs apart. Their methods all belong to `repcompare_result` and
# look here, so a function only has to name its class.

# For example "jackknife".
result_class <- function(x) {
  classes <- class(x)
  substring(classes[startsWith(classes, "repcompare_")][1], nchar("repcompare_") + 1)
}

# How the table is laid out, or NULL if it is no table of pairs.
pair_kind <- function(x) {
  columns <- attr(x, "columns")
  switch(result_class(x),
    distances = ,
    intervals = ,
    baseline = new_kind(),
    stability = new_kind(value = "mean", along = "size"),
    jackknife = if ("first" %in% columns) new_kind(ends = c("first", "second")) else new_kind(),
    power = if ("se" %in% columns) {
      new_kind(value = "accuracy", along = "readouts", self = 0.5)
    } else {
      new_kind(value = "readouts", along = "accuracy", self = Inf)
    }
  )
}

# * `ends` are the columns that name a pair, and `value` is its main result.
# * `self` is that result for a representation and itself.
# * `along` is a column, besides `metric`, whose values each give a pair another row.
new_kind <- function(ends = c("from", "to"), value = "estimate", self = 0, along = NULL) {
  list(ends = ends, value = value, self = self, along = along)
}

is_power <- function(x) inherits(x, "repcompare_power")

# Tables of power have no such column, since they all come from one metric.
row_metrics <- function(x) if (is_power(x)) rep("tvd", nrow(x)) else x[["metric"]]

# How a table of pairs of this `class` prints: its `title` and `notes`, and any `subtitle`, `hidden`
# columns and `digits` of its own.
pair_wording <- function(x, class) {
  switch(class,
    distances = list(title = "Distances", notes = monte_carlo_note(x)),
    intervals = list(
      title = sampling_intervals(x),
      notes = "They leave out the uncertainty from the choice of stimuli: see jackknife()."
    ),
    baseline = list(title = "Distances and chance", notes = baseline_notes(x), hidden = "null"),
    stability = list(
      title = paste("Stability over", format_subsets(x)), notes = stability_note(x), digits = 3
    ),
    jackknife = list(
      title = "Jackknife over stimuli", subtitle = jackknife_subtitle(x),
      notes = paste0(jackknife_intervals(x), ". There is no Monte Carlo error."),
      hidden = if (is_one_difference(x)) c("first", "second"), digits = 3
    ),
    power = list(
      title = "Accuracy of an ideal observer", notes = monte_carlo_note(x),
      hidden = if (is.null(monte_carlo_note(x))) "se"
    )
  )
}

monte_carlo_note <- function(x) {
  if (any(x[["se"]] > 0, na.rm = TRUE)) {
    "se is Monte Carlo error, not uncertainty from the choice of stimuli."
  }
}

# For example "95% intervals". Here and below, a setting that is not known is left unsaid.
interval_name <- function(level, name) if (is.null(level)) name else paste0(100 * level, "% ", name)

sampling_intervals <- function(x) interval_name(attr(x, "level"), "Monte Carlo intervals")

jackknife_intervals <- function(x) {
  interval_name(attr(x, "settings")$level, "intervals for the choice of stimuli")
}

baseline_notes <- function(x) {
  c(
    paste("chance is the mean over", format_shuffles(x)),
    if ("p_adjusted" %in% names(x)) "p_adjusted allows for picking the best of one call's pairs.",
    monte_carlo_note(x)
  )
}

format_shuffles <- function(x) {
  count <- attr(x, "permutations")
  paste0(
    if (!is.null(count)) paste0(format_count(count), " "), "shuffles of the stimuli",
    if (!is.null(attr(x, "blocks"))) " within blocks", "."
  )
}

format_subsets <- function(x) {
  settings <- attr(x, "settings")
  if (is.null(settings)) {
    return("subsets")
  }
  paste(format_count(settings$repeats), "subsets of a pool of", format_count(settings$pool))
}

stability_note <- function(x) {
  correct <- attr(x, "settings")$correct
  paste0(
    "sd is the spread between samples of stimuli",
    if (!is.null(correct)) paste0(", ", if (!correct) "not ", "corrected for their overlap"), "."
  )
}

jackknife_subtitle <- function(x) {
  settings <- attr(x, "settings")
  c(
    if (isTRUE(settings$groups < settings$stimuli)) paste("Left out in", settings$groups, "groups"),
    if (is_one_difference(x)) sprintf("(%s) minus (%s)", x$first, x$second)[!is.na(x$first)][1]
  )
}

is_one_difference <- function(x) {
  is_constant <- function(column) length(unique(stats::na.omit(x[[column]]))) == 1
  is_constant("first") && is_constant("second")
}
