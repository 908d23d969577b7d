# What the plots of distances accept: a comparison, or the means of a stability run.

# Returns a table of distances whose attribute `caption` says how they were made.
plotted_distances <- function(x, size = NULL) {
  columns <- c("from", "to", "metric", "estimate", "se")
  if (is_plain_table(x) && all(columns %in% names(x)) && is.null(size)) {
    # As from a text file or a merge, so nothing is known of how it was made.
    x <- usable_rows(new_result(as.list(x)[columns], "repcompare_distances", NULL))
    find_metrics(unique(x$metric), "x$metric")
    return(check_one_value(x))
  }
  classes <- c("repcompare_distances", "repcompare_stability")
  x <- usable_rows(check_result(x, classes, "compare_kernels() or stability()"))
  if (inherits(x, "repcompare_stability")) {
    return(stability_means(x, size))
  }
  if (!is.null(size)) fail("argument", "{.arg size} applies only to a result of {.fn stability}.")
  structure(check_one_value(x), caption = format_settings(x))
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
  check_one_value(new_result(columns, "repcompare_distances", about))
}

at_size <- function(x, size) {
  if (!is_number(size) || !size %in% x$size) {
    refuse_argument(size, paste("one of", toString(unique(x$size))), "size")
  }
  drop_unused_sizes(x[x$size == size, ])
}

rows_of_metrics <- function(x, metrics) {
  metrics <- chosen_metrics(x, metrics)
  rows <- as.data.frame(x)[x$metric %in% metrics, ]
  rows$metric <- factor(rows$metric, metrics)
  rows
}
