# How the result of explain_distance() reads.

#' @export
print.repcompare_explanation <- function(x, n = 3, ends = 3, ...) {
  check_count(n, min = 0)
  check_count(ends)
  parts <- x$parts
  figures <- sprintf("%5.3f  %8.3f", parts$tvd, parts$bhattacharyya)
  meanings <- c("", "without the means", "the least that the spectra allow", "chance, centred")
  writeLines(c(
    paste("# Why x and y differ:", format_settings(x, "tvd")),
    sprintf(" %-13s  %5s  %8s", "", "tvd", "bhatt."),
    trimws(sprintf(" %-13s  %s  %s", parts$part, figures, meanings), "right")
  ))
  if (!differs(x)) {
    writeLines("# Their predictions are the same.")
    return(invisible(x))
  }
  for (k in leading_directions(x, n)) {
    writeLines(c(
      "", paste("#", direction_title(x, k)),
      listed("high", direction_end(x, k, ends)), listed("low", direction_end(x, k, -ends))
    ))
  }
  top <- utils::head(order(-x$stimuli$influence), ends)
  shares <- sprintf("%.1f%%", 100 * x$stimuli$influence[top] / parts$bhattacharyya[1])
  writeLines(c(
    "", "# The distance would fall most without:", listed(shares, x$stimuli$stimulus[top]),
    "# Shares are of the Bhattacharyya distance."
  ))
  invisible(x)
}

#' @export
as.data.frame.repcompare_explanation <- function(x, ...) as.data.frame(x$directions, ...)

differs <- function(x) any(x$directions$share > 0)

# The first `count` directions that have any share to speak of.
leading_directions <- function(x, count) utils::head(which(x$directions$share > 1e-6), count)

direction_title <- function(x, k) {
  ratio <- x$directions$variance_ratio[k]
  sprintf(
    "Direction %d, %.1f%% of the distance: %s varies %.3g times as much%s", k,
    100 * x$directions$share[k], ifelse(ratio > 1, "y", "x"), pmax(ratio, 1 / ratio),
    mean_note(x, k)
  )
}

# The ends of a nearly constant pattern mean little.
mean_note <- function(x, k) {
  if (mean(x$patterns[, k])^2 > mean(x$patterns[, k]^2) / 2) ", mostly in the mean" else ""
}

# The positions of the `count` highest stimuli of a direction, or of the lowest if it is negative.
end_positions <- function(x, k, count) {
  utils::head(order(-sign(count) * x$patterns[, k]), min(abs(count), nrow(x$patterns) %/% 2))
}

direction_end <- function(x, k, count) x$stimuli$stimulus[end_positions(x, k, count)]

# Short words share a line, and others, such as sentences, get one each.
listed <- function(tags, stimuli) {
  room <- max(getOption("width") - 9, 20)
  texts <- short_labels(stimuli, room)
  are_words <- length(tags) == 1 && !any(grepl("[ ,]", texts))
  if (are_words && nchar(toString(texts), "width") <= room) texts <- toString(texts)
  sprintf(" %-6s %s", c(tags, character(length(texts)))[seq_along(texts)], texts)
}
