# From a table to what its plots draw.

# The rows of a table of pairs, by `panel`: one for each metric or, in tables of power, for each
# number of readouts or accuracy. `quantity` names the values where all panels show the same.
plotted_pairs <- function(x, metrics, size = NULL) {
  kind <- pair_kind(x)
  x <- usable_rows(x)
  if (is.null(kind$metric)) {
    metrics <- chosen_metrics(x, metrics)
    x <- rows_at(x[x$metric %in% metrics, ], size, "size")
    titles <- metric_label(metrics, x)
    shown <- list(panel = factor(x$metric, metrics), quantity = if (length(titles) == 1) titles)
  } else {
    if (!is.null(metrics)) check_metrics(metrics, kind$metric, "metrics")
    titles <- power_titles(unique(x[[kind$along]]), kind$along)
    shown <- list(panel = in_given_order(x[[kind$along]]), quantity = power_label(kind$value))
  }
  c(shown, list(table = x, kind = kind, titles = titles))
}

# No panel needs a title if the axis or legend says it all.
facet_panels <- function(shown, titles, ...) {
  if (!identical(shown$titles, shown$quantity)) facet_metrics(levels(shown$panel), titles, ...)
}

# For maps and scatter plots of distances: a comparison, or the means of a stability run. The
# attribute `caption` says how they were made.
plotted_distances <- function(x, size = NULL) {
  if (inherits(x, "repcompare_stability")) {
    return(stability_means(rows_at(usable_rows(x), size, "size")))
  }
  if (!is.null(size)) fail("argument", "{.arg size} applies only to a result of {.fn stability}.")
  rows <- distance_rows(x)
  structure(rows, caption = if (!is_plain_table(x)) settings_line(rows))
}

# `se` is how far a mean would move with other subsets of the pool. Where the run has no measure of
# that, it is the larger error of subsets that are drawn one by one.
stability_means <- function(x) {
  settings <- known_settings(x)
  spread_in_pool <- x$sd * if (settings$correct) sqrt(1 - x$size / settings$pool) else 1
  measured <- as.double(attr(x, "mean_errors")[stability_keys(x)])[seq_len(nrow(x))]
  se <- ifelse(is.na(measured), spread_in_pool / sqrt(settings$repeats), measured)
  columns <- c(as.list(x)[c("from", "to", "metric")], list(estimate = x$mean, se = se))
  new_result(columns, "repcompare_distances", c(provenance(x), caption = settings_line(x)))
}

settings_line <- function(x) {
  line <- format_settings(x)
  if (!inherits(x, "repcompare_stability")) {
    return(line)
  }
  paste0("Means over ", format_subsets(x), ": ", line)
}

# How the table `x` was made, the notes in `...` and any advice.
table_caption <- function(x, ..., settings = settings_line(x)) {
  plot_caption(settings, ..., table_advice(x))
}

rows_of_metrics <- function(x, metrics) {
  metrics <- chosen_metrics(x, metrics)
  rows <- as.data.frame(x)[x$metric %in% metrics, ]
  rows$metric <- factor(rows$metric, metrics)
  rows
}
