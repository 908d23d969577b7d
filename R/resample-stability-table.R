#' Summarise the stability of each metric
#'
#' The median and the largest standard deviation over all pairs, for each subset size and metric:
#' Table 1 of Schütt (2024). In the console and in knitr it prints as a row for each size and a
#' column for each metric. A note names sizes whose subsets overlap enough to matter (see
#' [stability()]).
#'
#' @param x A result of [stability()].
#' @param ... Must be empty.
#' @return A data frame of class `repcompare_stability_table` with the columns `size`, `metric`,
#'   `median`, `max` and `pairs`, the number of pairs for which the metric is defined.
#'   [plot()][plot.repcompare_stability] draws it.
#' @examples
#' run <- stability(example_kernels()[2:8], sizes = c(10, 20, 40), repeats = 20, method = "exact")
#' stability_table(run)
#' head(as.data.frame(stability_table(run)))
#' @export
stability_table <- function(x, ...) {
  check_dots(...)
  x <- usable_rows(check_result(x, "repcompare_stability", "stability()"))
  cell <- in_given_order(paste(x$size, x$metric))
  is_defined <- !is.na(x$sd)
  summarise <- function(summary) as.double(tapply(x$sd[is_defined], cell[is_defined], summary))
  columns <- list(
    size = x$size[!duplicated(cell)], metric = x$metric[!duplicated(cell)],
    median = summarise(stats::median), max = summarise(max),
    pairs = tabulate(cell[is_defined], nlevels(cell))
  )
  about <- list(
    settings = known_settings(x), metrics = attr(x, "metrics"), undefined = anyNA(x$sd)
  )
  new_result(columns, "repcompare_stability_table", about)
}

#' @export
print.repcompare_stability_table <- function(x, digits = 3, ...) {
  if (!has_cells(x)) {
    return(NextMethod())
  }
  cells <- table_cells(x, digits)
  writeLines(paste("#", table_heading(x)))
  print(cells, quote = FALSE, right = TRUE)
  writeLines(paste("#", table_notes(plain_rows(x))))
  invisible(x)
}

#' @rawNamespace S3method(knitr::knit_print, repcompare_stability_table, knit_stability_table)
knit_stability_table <- function(x, ...) {
  if (!has_cells(x)) {
    return(print(x))
  }
  cells <- table_cells(x)
  colnames(cells) <- metric_label(colnames(cells), x)
  caption <- paste(c(paste0(table_heading(x), "."), table_notes(plain_rows(x))), collapse = " ")
  table <- knitr::kable(cells, "pipe", align = "r", caption = caption)
  knitr::asis_output(paste(c("", table, ""), collapse = "\n"))
}

has_cells <- function(x) length(lost_columns(x)) == 0 && !all(is.na(x$metric))

table_cells <- function(x, digits = 3) {
  check_count(digits, max = 15)
  x <- plain_rows(x)
  sizes <- unique(x$size)
  metrics <- unique(x$metric)
  labels <- paste0("n=", sizes)
  cells <- matrix("", length(sizes), length(metrics), dimnames = list(labels, metrics))
  cells[cbind(match(x$size, sizes), match(x$metric, metrics))] <-
    ifelse(is.na(x$median), "NA", sprintf("%.*f/%.*f", digits, x$median, digits, x$max))
  cells
}

table_heading <- function(x) {
  paste("Median/maximum standard deviation over", format_subsets(x))
}

table_notes <- function(x) {
  c(
    paste0(format_settings(x), "; ", overlap_notes(x)[1]), overlap_notes(x)[-1],
    if (isTRUE(attr(x, "undefined"))) "Pairs for which a metric is undefined are left out."
  )
}

overlap_notes <- function(x) {
  correct <- attr(x, "settings")$correct
  large <- unique(x$size[(if (correct) 2 else 5) * x$size > attr(x, "settings")$pool])
  c(
    paste(if (correct) "corrected" else "not corrected", "for overlap."),
    if (length(large) > 0) {
      sprintf(
        "Subsets of %s exceed %s of the pool, so their values may be too %s.",
        paste(large, collapse = " and "), if (correct) "half" else "a fifth",
        if (correct) "high" else "low"
      )
    }
  )
}
