# What a table's footer and a plot's caption say when its distances are easy to misread.

# What a result keeps for advice_lines(): a row for each dominated `kernel`, with the `side` of the
# pairs that it is on, or NULL if there is none.
advice_table <- function(comparison) {
  found <- comparison$dominated
  kept <- found$cause != "mean" | !comparison$settings$center
  if (any(kept)) list2DF(lapply(found[c("kernel", "side", "cause", "value")], `[`, kept))
}

# A line or two about the rows that `x` has, or NULL.
advice_lines <- function(x) {
  advice <- attr(x, "advice", exact = TRUE)
  if (is.null(advice)) {
    return(NULL)
  }
  metrics <- as.character(row_metrics(x))
  predictive <- stored_field(metrics, "predictive", x) %in% TRUE
  advice$label <- with_side(advice, x)
  concerning <- function(cause, rows) {
    advice[advice$cause == cause & is_in_rows(advice, x, rows), ]
  }
  is_cka <- metrics %in% c("cka_distance", "cka_angle", "debiased_cka_distance")
  c(
    mean_advice(concerning("mean", predictive)),
    components_advice(concerning("components", predictive | is_cka))
  )
}

# A name that stands on both sides of the table says which is meant.
with_side <- function(advice, x) {
  titles <- attr(x, "sides", exact = TRUE) %||% c(NA, NA)
  titles <- ifelse(is.na(titles), c("kernels", "against"), titles)
  is_shared <- advice$kernel %in% intersect(attr(x, "kernels"), attr(x, "against"))
  paste0(advice$kernel, ifelse(is_shared, paste(" of", titles[1 + (advice$side == "to")]), ""))
}

# A table of differences names no kernels, but holds only those that it compares.
is_in_rows <- function(advice, x, rows) {
  if (is.null(x[["from"]])) {
    return(any(rows))
  }
  on_side <- function(side) advice$side %in% c(side, "both") & advice$kernel %in% x[[side]][rows]
  on_side("from") | on_side("to")
}

mean_advice <- function(found) {
  if (nrow(found) > 0) {
    shares <- sprintf("%.0f%%", 100 * found$value)
    paste(
      "Caution: the mean dominates", worst_kernels(found$label, shares, -found$value),
      "and can drive distances between predictions.",
      "Try center = TRUE, or the metric \"alignment_distance\"."
    )
  }
}

components_advice <- function(found) {
  if (nrow(found) > 0) {
    ranks <- sprintf("effective rank %.1f", found$value)
    paste(
      "Caution: a few components dominate", worst_kernels(found$label, ranks, found$value),
      "and can drive TVD, JSD and CKA. Try features with standardize = TRUE, or the metric",
      "\"alignment_distance\"; describe_kernels() shows more."
    )
  }
}

# For example "a (97%), b (96%) and 3 more".
worst_kernels <- function(names, figures, worst_first) {
  items <- unique(sprintf("%s (%s)", names, figures)[order(worst_first)])
  if (length(items) > 2) {
    return(paste0(toString(items[1:2]), " and ", format_count(length(items) - 2), " more,"))
  }
  paste0(paste(items, collapse = " and "), ",")
}
