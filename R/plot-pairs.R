#' Plots of tables of pairs
#'
#' Draws any [table of pairs][distances], with one panel per metric. The caption gives the table's
#' settings, says what bars and marks mean, and repeats any advice from its printed footer.
#'
#' @section Types:
#' * `"heatmap"`, as in Figures 3A and 4B of Schütt (2024), is the default for all pairs. Kernels
#'   keep your order, grouped by the network named before the first `/` of their names. Undefined
#'   and missing pairs are grey. Where there are several metrics, colour shows each value as a share
#'   of the largest in its panel.
#' * `"line"` is the default for matched or listed `pairs`, and follows their order: layer against
#'   layer, or checkpoints over time. For all pairs it draws each row of the heat map as a line,
#'   which is the default for a few long rows with intervals or a chance level.
#' * `"points"` lists the pairs. It is the default for up to 30 pairs with intervals or a chance
#'   level, and is how a [jackknife_difference()] is drawn.
#' * `"curve"` shows accuracy against readouts. It is the default for [readout_power()] and
#'   [readouts_needed()] with several of them.
#'
#' Where names would overlap, a line plot shows every second or third, and other types show as many
#' as fit. Very long names are shortened in the middle.
#'
#' Names like `"gpt2/h.0"` say which model they belong to. If yours do not, the axes are titled
#' after the arguments of your call.
#'
#' @section Best matches:
#' `best = TRUE` frames the nearest kernel in each row of a heat map, other than the row's own. To
#' match one model's layers with another's, give the second as `against`. [best_matches()] gives the
#' same as a table.
#'
#' For a [jackknife()], dashed frames mark the matches that are not significantly worse than the
#' best: those for which the interval of [jackknife_difference()] includes zero, at the table's
#' `level`. That is more sensitive than asking whether two intervals overlap. It makes no allowance
#' for the number of comparisons.
#'
#' @param x A [table of pairs][distances].
#' @param metrics The metrics to draw. The default is all in `x`.
#' @param type `"heatmap"`, `"line"`, `"points"` or `"curve"`. `NULL` suits it to the table.
#' @param best Whether a heat map marks each row's best match.
#' @param numbers Whether a heat map writes the values in its cells, all to the same decimals.
#'   `NULL` does so where they fit, and for several metrics gives just two significant digits.
#' @param ... Must be empty.
#' @return A ggplot. A heat map's `$data` has a row for each cell, with the columns `from` (the
#'   cell's row), `to` (its column), `metric` (its panel) and `estimate`, and with `best = TRUE` a
#'   `match` of `"best"`, `"tied"` or `NA`. For other types it includes the table's columns.
#' @family plots
#' @name plot.repcompare_distances
#' @examples
#' kernels <- lapply(example_kernels(), function(kernel) kernel[1:40, 1:40])
#' plot(compare_kernels(kernels[2:15], method = "exact"), c("tvd", "cka_distance"))
#'
#' # Which layer of ResNet-50 does each layer of ResNet-18 match?
#' matches <- jackknife(kernels[c(6, 8, 10, 12)], kernels[17:24], "cka_distance")
#' plot(matches, best = TRUE)
#' plot(matches, type = "line")
#' @export
plot.repcompare_result <- function(x, metrics = NULL, type = NULL, best = FALSE, numbers = NULL,
                                   ...) {
  if (is.null(pair_kind(x))) {
    return(plot(as.data.frame(x), ...))
  }
  check_dots(...)
  plot_pairs(plotted_pairs(x, metrics), type, best, numbers)
}

# `shown` is from plotted_pairs().
plot_pairs <- function(shown, type, best, numbers) {
  if (!is.null(numbers)) check_flag(numbers)
  has_cells <- check_flag(best) || isTRUE(numbers)
  types <- plot_types(shown)
  type <- check_choice(type %||% if (has_cells) "heatmap" else types[1], types, "type")
  if (has_cells && type != "heatmap") {
    fail("argument", "{.arg best} and {.arg numbers} apply only to {.code type = \"heatmap\"}.")
  }
  switch(type,
    heatmap = heat_map(shown, best, numbers),
    curve = power_curves(shown),
    line = profile_plot(shown, joined = TRUE),
    points = if (is_difference(shown)) difference_plot(shown) else profile_plot(shown, FALSE)
  )
}

# The types that a table can take, its default first.
plot_types <- function(shown) {
  if (is_difference(shown)) {
    return("points")
  }
  x <- shown$table
  has_yardstick <- any(c("lower", "chance") %in% attr(x, "columns"))
  suits <- c(
    line = has_listed_pairs(x),
    curve = is_power(x) & nlevels(shown$panel) > 1,
    points = (has_yardstick | is_power(x)) & max(tabulate(shown$panel)) <= 30,
    line = has_yardstick & has_against(x) & length(unique(x$from)) <= 7
  )
  unique(c(names(which(suits)), "heatmap", "line", "points", if (is_power(x)) "curve"))
}

is_difference <- function(shown) "first" %in% shown$kind$ends
