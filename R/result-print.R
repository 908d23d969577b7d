# How result tables are printed.

#' @rdname distances
#' @export
print.repcompare_result <- function(x, n = 20, digits = NULL, ...) {
  kind <- pair_kind(x)
  if (is.null(kind)) {
    print(as.data.frame(x), digits = digits, ...)
    return(invisible(x))
  }
  table <- as_result(x, result_attributes(x))
  header <- c(paste0(kind$title(table), ": ", format_settings(table)), kind$subtitle(table))
  footer <- c(kind$notes(table), wrap_footer(table_advice(table)), definition_note(table))
  print_result(kind$shown(as.data.frame(table)), header, footer, n, digits %||% kind$digits)
  invisible(x)
}

wrap_footer <- function(text) strwrap(text, getOption("width") - 2)

table_advice <- function(x) if (length(lost_columns(x)) == 0) advice_lines(x)

# For example "200 stimuli, noise 0.667, exact". Only settings that matter to `metrics` are given.
format_settings <- function(x, metrics = pair_kind(x)$metric %||% x[["metric"]]) {
  settings <- result_attributes(x)$settings
  if (is.null(settings)) {
    return("settings not known for every row")
  }
  entries <- stored_metrics(x, metrics)
  # Of a stability run's sizes, only those that some row still has.
  used <- settings$stimuli %in% x[["size"]] | !any(settings$stimuli %in% x[["size"]])
  stimuli <- count_stimuli(settings$stimuli[used])
  if (!any(metric_field(entries, "predictive"))) {
    centred <- isTRUE(settings$center) && "center" %in% metric_field(entries, "mean")
    return(toString(c(stimuli, if (centred) "centred")))
  }
  method <- if (any(is_sampled(entries, settings))) {
    sampler <- if (settings$method == "paper") "draws of the paper's sampler" else "draws"
    paste(format_count(settings$draws), sampler)
  }
  toString(c(
    stimuli, paste("noise", paste(signif(settings$noise[used], 3), collapse = "/")),
    if (settings$center) "centred",
    if (isTRUE(settings$readouts > 1)) paste(format_count(settings$readouts), "readouts"),
    method %||% "exact"
  ))
}

# Prints the first `n` rows between `header` and `footer`, each number to its own digits and
# standard errors to two.
print_result <- function(x, header, footer = NULL, n = 20, digits = 4) {
  if (!identical(n, Inf)) check_count(n, min = 0)
  check_count(digits, max = 22)
  shown <- utils::head(as.data.frame(x), min(n, nrow(x)))
  is_error <- grepl("(^|_)se$|_sd$", names(shown)) & vapply(shown, is.double, NA)
  shown[is_error] <- lapply(shown[is_error], signif, 2)
  shown[] <- lapply(shown, function(column) {
    if (is.double(column)) vapply(column, format, "", digits = digits) else column
  })
  writeLines(paste("#", header))
  print(shown, row.names = FALSE, right = FALSE)
  hidden <- nrow(x) - nrow(shown)
  if (hidden > 0) footer <- c(paste(format_count(hidden), "more rows: print(x, n = Inf)"), footer)
  footer <- unique(c(footer, definition_note(x)))
  if (length(footer) > 0) writeLines(paste("#", footer))
  invisible(x)
}
