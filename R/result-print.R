# How result tables are printed.

#' @rdname distances
#' @export
print.repcompare_result <- function(x, n = 20, digits = NULL, ...) {
  if (is.null(pair_kind(x))) {
    print(as.data.frame(x), digits = digits, ...)
    return(invisible(x))
  }
  table <- as_result(x, result_attributes(x))
  words <- pair_wording(table, result_class(x))
  header <- c(paste0(words$title, ": ", format_settings(table)), words$subtitle)
  footer <- c(words$notes, wrap_footer(table_advice(table)), definition_note(table))
  shown <- bare_frame(x)[!names(x) %in% words$hidden]
  if (is_power(x) && is.numeric(x$readouts)) shown$readouts <- trimws(format_count(x$readouts))
  print_result(shown, header, footer, n, digits %||% words$digits %||% 4)
  invisible(x)
}

wrap_footer <- function(text) strwrap(text, getOption("width") - 2)

table_advice <- function(x) if (length(lost_columns(x)) == 0) advice_lines(x)

# For example "200 stimuli, noise 0.667, exact". Only settings that matter to `metrics` are given.
format_settings <- function(x, metrics = if (is_power(x)) "tvd" else x[["metric"]]) {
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

# Prints the first `n` rows between `header` and `footer`.
print_result <- function(x, header, footer = NULL, n = 20, digits = 4) {
  if (!identical(n, Inf)) check_count(n, min = 0)
  check_count(digits, max = 22)
  shown <- bare_frame(x)[seq_len(min(n, nrow(x))), , drop = FALSE]
  shown[] <- Map(format_column, shown, grepl("(^|_)se$|_sd$", names(shown)), digits)
  writeLines(paste("#", header))
  print(shown, row.names = FALSE, right = FALSE)
  hidden <- nrow(x) - nrow(shown)
  if (hidden > 0) footer <- c(paste(format_count(hidden), "more rows: print(x, n = Inf)"), footer)
  footer <- unique(c(footer, definition_note(x)))
  if (length(footer) > 0) writeLines(paste("#", footer))
  invisible(x)
}

# Each number to its own digits, and standard errors to two.
format_column <- function(values, is_error, digits) {
  if (!is.double(values)) {
    return(values)
  }
  vapply(if (is_error) signif(values, 2) else values, format, "", digits = digits)
}
