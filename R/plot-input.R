# What the plots of distances accept: a comparison, or the means of a stability run.

# Returns a table of distances whose attribute `caption` says how they were made.
plotted_distances <- function(x, size = NULL) {
  classes <- c("repcompare_distances", "repcompare_stability")
  x <- usable_rows(x, classes, "compare_kernels() or stability()")
  if (inherits(x, "repcompare_stability")) {
    return(stability_means(x, size))
  }
  if (!is.null(size)) fail("argument", "{.arg size} applies only to a result of {.fn stability}.")
  structure(x, caption = format_settings(x))
}

# Subsetting by a condition that is NA leaves rows that are all NA, and users make factors of names.
usable_rows <- function(x, class, source) {
  if (!inherits(x, class)) refuse_argument(x, paste("a result of", source), "x")
  lost <- setdiff(attr(x, "columns"), names(x))
  if (length(lost) > 0) fail("argument", "{.arg x} has lost the column{?s} {.field {lost}}.")
  x <- x[!is.na(x$metric), ]
  if (nrow(x) == 0) fail("argument", "{.arg x} has no rows.")
  for (column in intersect(c("from", "to", "metric"), names(x))) {
    x[[column]] <- as.character(x[[column]])
  }
  x
}

# `se` is the error of a mean over finitely many subsets, which their overlap does not enlarge.
stability_means <- function(x, size = NULL) {
  size <- size %||% max(x$size)
  x <- at_size(x, size)
  settings <- attr(x, "settings")
  shrinkage <- if (settings$correct) sqrt(1 - size / settings$pool) else 1
  columns <- c(
    as.list(x)[c("from", "to", "metric")],
    list(estimate = x$mean, se = x$sd * shrinkage / sqrt(settings$repeats))
  )
  about <- result_attributes(x)[c("settings", "kernels", if (has_against(x)) "against")]
  about$caption <- paste0("Means over ", format_subsets(x), ": ", format_settings(x))
  new_result(columns, "repcompare_distances", about)
}

at_size <- function(x, size) {
  if (!is_number(size) || !size %in% x$size) {
    refuse_argument(size, paste("one of", toString(unique(x$size))), "size")
  }
  drop_unused_sizes(x[x$size == size, ])
}

# Forgets the settings of sizes that no row has any more.
drop_unused_sizes <- function(x) {
  settings <- attr(x, "settings")
  kept <- settings$stimuli %in% x$size
  settings[c("stimuli", "noise")] <- lapply(settings[c("stimuli", "noise")], `[`, kept)
  structure(x, settings = settings)
}

has_against <- function(x) !is.null(attr(x, "against"))

# The metrics that a user picked from those in the table `x`, or all of them.
chosen_metrics <- function(x, metrics) {
  if (is.null(metrics)) {
    return(unique(x$metric))
  }
  if (length(metrics) == 0) refuse_argument(metrics, "the names of metrics", "metrics")
  for (metric in metrics) check_choice(metric, unique(x$metric), "metrics")
  unique(metrics)
}
