# How result tables are printed.

# For example "200 stimuli, noise 0.667, exact". Only settings that matter to `metrics` are given.
format_settings <- function(x, metrics = x$metric) {
  settings <- attr(x, "settings")
  entries <- metric_table()[unique(as.character(metrics))]
  stimuli <- count_stimuli(settings$stimuli)
  if (!any(metric_field(entries, "predictive"))) {
    return(stimuli)
  }
  method <- if (any(is_sampled(entries, settings))) {
    sampler <- if (settings$method == "paper") "draws of the paper's sampler" else "draws"
    paste(format_count(settings$draws), sampler)
  }
  toString(c(
    stimuli, paste("noise", paste(signif(settings$noise, 3), collapse = "/")),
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
  if (length(footer) > 0) writeLines(paste("#", footer))
  invisible(x)
}

monte_carlo_note <- function(x) {
  if (any(x[["se"]] > 0, na.rm = TRUE)) {
    "se is Monte Carlo error, not uncertainty from the choice of stimuli."
  }
}
