# From a table to what its plots draw.

# The rows of a table of pairs, by `panel`: one for each metric or, in tables of power, for each
# number of readouts or accuracy. `quantity` names the values where all panels show the same.
plotted_pairs <- function(x, metrics, size = NULL) {
  kind <- pair_kind(x)
  x <- usable_rows(x)
  metrics <- chosen_metrics(x, metrics)
  if (is_power(x)) {
    panel <- in_given_order(x[[kind$along]])
    titles <- power_titles(unique(x[[kind$along]]), kind$along)
    quantity <- power_labels[[kind$value]]
  } else {
    x <- rows_at(x[x$metric %in% metrics, ], size, "size")
    panel <- factor(x$metric, metrics)
    titles <- metric_label(metrics, x)
    quantity <- if (length(titles) == 1) titles
  }
  list(table = x, kind = kind, panel = panel, titles = titles, quantity = quantity)
}

# No panel needs a title if the axis or legend says it all.
facet_panels <- function(shown, titles, ...) {
  panels <- list(metric = shown$panel)
  if (!identical(shown$titles, shown$quantity)) facet_titled(panels, "metric", titles, ...)
}

# For maps and scatter plots: a table with the column `estimate`, which for a stability run holds
# the means at one size.
plotted_distances <- function(x, size = NULL) {
  if (!inherits(x, "repcompare_stability")) {
    if (!is.null(size)) fail("argument", "{.arg size} applies only to a result of {.fn stability}.")
    return(structure(distance_rows(x), was_plain = is_plain_table(x)))
  }
  x <- rows_at(usable_rows(x), size, "size")
  x[c("estimate", "se")] <- list(x$mean, stability_errors(x))
  x
}

# How far each mean would move with other subsets of the pool. Where the run has no measure of that,
# it is the larger error of subsets that are drawn one by one.
stability_errors <- function(x) {
  settings <- known_settings(x)
  spread_in_pool <- x$sd * if (settings$correct) sqrt(1 - x$size / settings$pool) else 1
  measured <- c(attr(x, "mean_errors"), numeric())[stability_keys(x)]
  unname(ifelse(is.na(measured), spread_in_pool / sqrt(settings$repeats), measured))
}

# How the table `x` was made, the notes in `...` and any advice. A plain data frame never had
# settings, so it does not miss them.
table_caption <- function(x, ...) {
  means <- if (inherits(x, "repcompare_stability")) paste0("Means over ", format_subsets(x), ": ")
  made <- if (!isTRUE(attr(x, "was_plain"))) paste0(means, format_settings(x))
  caption(made, ..., table_advice(x))
}

rows_of_metrics <- function(x, metrics) {
  metrics <- chosen_metrics(x, metrics)
  rows <- as.data.frame(x)[x$metric %in% metrics, ]
  rows$metric <- factor(rows$metric, metrics)
  rows
}
