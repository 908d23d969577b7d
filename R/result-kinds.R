# What sets the kinds of tables of pairs apart. Their methods all belong to `repcompare_result` and
# look here, so a function only has to name its class. NULL for any other table.
pair_kind <- function(x) {
  columns <- attr(x, "columns")
  switch(c(grep("^repcompare_", class(x), value = TRUE), "none")[1],
    repcompare_distances = new_kind("Distances"),
    repcompare_intervals = new_kind(
      function(x) interval_name(attr(x, "level"), "Monte Carlo intervals"),
      notes = \(x) "They leave out the uncertainty from the choice of stimuli: see jackknife()."
    ),
    repcompare_baseline = new_kind(
      "Distances and chance",
      notes = baseline_notes, shown = function(x) x[names(x) != "null"]
    ),
    repcompare_stability = new_kind(
      function(x) paste("Stability over", format_subsets(x)),
      value = "mean", along = "size", digits = 3, notes = stability_note
    ),
    repcompare_jackknife = new_kind(
      "Jackknife over stimuli",
      ends = if ("first" %in% columns) c("first", "second") else c("from", "to"), digits = 3,
      subtitle = jackknife_subtitle, notes = jackknife_note,
      shown = function(x) if (is_one_difference(x)) x[!names(x) %in% c("first", "second")] else x
    ),
    repcompare_power = if ("se" %in% columns) {
      power_kind(value = "accuracy", along = "readouts", self = 0.5)
    } else {
      power_kind(value = "readouts", along = "accuracy", self = Inf)
    }
  )
}

# * `ends` are the columns that name a pair, and `value` is its main result.
# * `self` is that result for a representation and itself.
# * `along` is a column, besides `metric`, whose values each give a pair another row.
# * `metric` is the metric behind a table that has no such column.
# * `title`, `subtitle` and `notes` give the lines printed around the columns that are `shown`.
new_kind <- function(title, ends = c("from", "to"), value = "estimate", self = 0, along = NULL,
                     metric = NULL, subtitle = function(x) NULL, notes = monte_carlo_note,
                     shown = identity, digits = 4) {
  list(
    title = if (is.function(title)) title else function(x) title, ends = ends, value = value,
    self = self, along = along, metric = metric, subtitle = subtitle, notes = notes, shown = shown,
    digits = digits
  )
}

power_kind <- function(...) {
  new_kind("Accuracy of an ideal observer", ..., metric = "tvd", shown = function(x) {
    if (is.numeric(x$readouts)) x$readouts <- trimws(format_count(x$readouts))
    if (is.null(monte_carlo_note(x))) x$se <- NULL
    x
  })
}

monte_carlo_note <- function(x) {
  if (any(x[["se"]] > 0, na.rm = TRUE)) {
    "se is Monte Carlo error, not uncertainty from the choice of stimuli."
  }
}

# For example "95% intervals". Here and below, a setting that is not known is left unsaid.
interval_name <- function(level, name) if (is.null(level)) name else paste0(100 * level, "% ", name)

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

jackknife_note <- function(x) {
  paste0(jackknife_intervals(x), ". There is no Monte Carlo error.")
}

jackknife_intervals <- function(x) {
  interval_name(attr(x, "settings")$level, "intervals for the choice of stimuli")
}

is_one_difference <- function(x) {
  is_constant <- function(column) length(unique(stats::na.omit(x[[column]]))) == 1
  is_constant("first") && is_constant("second")
}
