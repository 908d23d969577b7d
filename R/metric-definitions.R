# Version 2.0 defined the alignment in another way, under the same name. Tables made since then
# record the definition among their `metrics`, so a table without that record holds the old one.

current_definitions <- list(alignment_distance = list(definition = 2))

# What rows of the old alignment are called once they stand among others.
old_alignment <- "alignment_distance_2.0"

holds_old_alignment <- function(x) {
  inherits(x, "repcompare_result") && is.null(attr(x, "metrics")[["alignment_distance"]]) &&
    "alignment_distance" %in% x[["metric"]]
}

# The entries that take the place of built-in ones for the table `x`.
superseded_metrics <- function(x) {
  names <- c(old_alignment, if (holds_old_alignment(x)) "alignment_distance")
  entry <- replace(built_in_metrics()$alignment_distance, "label", "Alignment distance of 2.0")
  lapply(stats::setNames(nm = names), \(name) entry)
}

definition_note <- function(x) {
  if (holds_old_alignment(x) || old_alignment %in% x[["metric"]]) {
    "The alignment of version 2.0 had another definition, and cannot be compared with today's."
  }
}

# Tables that are about to be combined. Unless all hold the old alignment, it gets its own name.
with_distinct_alignments <- function(tables) {
  is_old <- vapply(tables, holds_old_alignment, NA)
  if (!all(is_old)) tables[is_old] <- lapply(tables[is_old], rename_old_alignment)
  tables
}

rename_old_alignment <- function(x) {
  caution("definition", c(
    "A table holds the alignment as version 2.0 defined it, so those rows are now called
     {.val {old_alignment}}.",
    i = "To compare them with today's alignment, compute them again."
  ))
  x$metric <- replace(as.character(x$metric), x$metric == "alignment_distance", old_alignment)
  with_current_definitions(x)
}

with_current_definitions <- function(x) {
  attr(x, "metrics")[names(current_definitions)] <- current_definitions
  x
}
