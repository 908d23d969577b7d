# What all result tables share: a data frame that remembers how it was made.

# `about` becomes attributes. Subsetting keeps the class while all of `columns` remain.
new_result <- function(columns, class, about) {
  frame <- list2DF(columns)
  attributes(frame) <- c(attributes(frame), about, list(columns = names(columns)))
  class(frame) <- c(class, "repcompare_result", "data.frame")
  frame
}

result_attributes <- function(x) {
  about <- attributes(x)
  about[setdiff(names(about), c("names", "row.names"))]
}

#' @export
as.data.frame.repcompare_result <- function(x, ...) {
  attributes(x) <- list(names = names(x), row.names = .row_names_info(x, 0), class = "data.frame")
  as.data.frame(x, ...)
}

#' @export
`[.repcompare_result` <- function(x, ...) {
  part <- NextMethod()
  if (!is.data.frame(part)) {
    return(part)
  }
  part <- as.data.frame(part)
  if (all(attr(x, "columns") %in% names(part))) {
    attributes(part)[names(result_attributes(x))] <- result_attributes(x)
  }
  part
}

# Rows that were made in different ways have no settings in common, so they become a plain table.
#' @export
rbind.repcompare_result <- function(...) {
  parts <- Filter(Negate(is.null), list(...))
  joined <- do.call(rbind, lapply(parts, function(x) if (is.data.frame(x)) as.data.frame(x) else x))
  about <- unique(lapply(parts, result_attributes))
  if (length(about) == 1) attributes(joined)[names(about[[1]])] <- about[[1]]
  joined
}

# The attributes of a result from prepare_comparison(): how it was made, and the kernels' order.
describe_comparison <- function(comparison, sizes = comparison$size) {
  settings <- comparison$settings
  list(
    settings = c(
      list(stimuli = as.double(sizes), noise = vapply(sizes, noise_share, 1, noise = settings$noise)),
      settings[c("method", "draws", "center", "readouts")]
    ),
    kernels = comparison$pairs$kernels,
    against = comparison$pairs$against
  )
}

# For example "200 stimuli, noise 0.667, exact". Noise and method are left out if no metric has them.
format_settings <- function(x) {
  settings <- attr(x, "settings")
  entries <- metric_table()[unique(x$metric)]
  stimuli <- paste(paste(format_count(settings$stimuli), collapse = "/"), "stimuli")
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
    if (settings$readouts > 1) paste(format_count(settings$readouts), "readouts"),
    method %||% "exact"
  ))
}

# Prints the first `n` rows between `header` and `footer`, each number to its own digits.
print_result <- function(x, header, footer = NULL, n = 20, digits = 4) {
  if (!identical(n, Inf)) check_count(n, min = 0)
  shown <- utils::head(as.data.frame(x), min(n, nrow(x)))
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
