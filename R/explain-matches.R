#' Which representation is nearest to each?
#'
#' Picks from a table of distances the nearest partner of each representation. These are the cells
#' that `plot(x, best = TRUE)` frames. To match one model's layers with another's, make the table
#' with the second model as `against`. Without `against`, each is matched with the nearest other.
#'
#' @param x A [table of distances][distances], as from [compare_kernels()] or [jackknife()].
#' @param metrics The metrics to match by. The default is all in `x`.
#' @param tied For a [jackknife()], `TRUE` adds the candidates that are not significantly worse than
#'   the best: those for which the interval of [jackknife_difference()] includes zero, at the
#'   table's `level`. It makes no allowance for the number of comparisons.
#' @param ... Must be empty.
#' @return A data frame with a row for each metric and representation, or several if candidates
#'   are exactly as near or `tied`:
#' * `from`, `to` and `metric`: the representation, its match and the metric. `to` is `NA` if all
#'   its distances are undefined.
#' * `estimate`: their distance.
#' * `margin`: how much further away the nearest other candidate is. It is negative for a tied
#'   candidate, and `NA` if there is no other.
#' * `clear`, for a jackknife: whether the best match is significantly nearer than every other
#'   candidate.
#' @examples
#' kernels <- lapply(example_kernels(), function(kernel) kernel[1:40, 1:40])
#' small <- kernels[c(6, 8, 10, 12)]
#' large <- kernels[17:24]
#' best_matches(compare_kernels(small, large, "alignment_distance"))
#' best_matches(jackknife(small, large, "alignment_distance"), tied = TRUE)
#' @export
best_matches <- function(x, metrics = NULL, tied = FALSE, ...) {
  check_dots(...)
  check_flag(tied)
  x <- if (inherits(x, "repcompare_stability")) rows_at(usable_rows(x), NULL) else distance_rows(x)
  metrics <- chosen_metrics(x, metrics)
  cells <- pair_cells(x, factor(x$metric, metrics))
  found <- judge_matches(cells, x)
  if (tied && is.null(found$tied)) {
    fail("argument", "{.code tied = TRUE} needs one {.fn jackknife} of all the pairs.")
  }
  cells$margin <- cells$estimate[found$rival] - cells$estimate
  count_in_row <- function(chosen) tabulate(found$row[chosen], nrow(cells))[found$row]
  if (!is.null(found$tied)) cells$clear <- count_in_row(found$tied) == 1
  unmatched <- count_in_row(found$best) == 0 & !duplicated(found$row)
  cells[unmatched, setdiff(names(cells), c("from", "metric"))] <- NA
  if (holds_old_alignment(x)) cells$metric[cells$metric == "alignment_distance"] <- old_alignment
  shown <- found$best | unmatched | (if (tied) found$tied else FALSE)
  `rownames<-`(cells[which(shown)[order(found$row[shown], cells$estimate[shown])], ], NULL)
}

# For each of the `cells` of the table `x`:
# * row: a number that it shares with the cells of the same `from` and `metric`.
# * rival: the position of that row's nearest other cell, or NA for a cell that takes no part.
# * best: whether it is as near as the nearest.
# * tied: whether it cannot be told from the nearest. NULL unless a jackknife says so for all.
judge_matches <- function(cells, x) {
  keys <- pair_key(cells$from, "", cells$metric)
  row <- match(keys, keys)
  ranked <- which(!is.na(cells$estimate) & !(is_square(x) & cells$from == as.character(cells$to)))
  ranked <- ranked[order(cells$estimate[ranked])]
  first_among <- function(candidates) {
    replace(rep(NA_integer_, nrow(cells)), ranked, candidates[match(row[ranked], row[candidates])])
  }
  nearest <- first_among(ranked)
  second <- first_among(setdiff(ranked, nearest))
  list(
    row = row, rival = ifelse(nearest == seq_along(row), second, nearest),
    best = (cells$estimate == cells$estimate[nearest]) %in% TRUE,
    tied = if (inherits(x, "repcompare_jackknife")) cannot_be_told(cells, nearest, x)
  )
}

# Whether the interval for each cell's difference from its `nearest` includes zero, or is undefined.
# NULL if the jackknife `x` does not hold the leave-out values of all its rows.
cannot_be_told <- function(cells, nearest, x) {
  replicates <- attr(x, "replicates")
  rows <- rows_of_cells(cells, x, rownames(replicates))
  if (anyNA(rows[!is.na(nearest)])) {
    return(NULL)
  }
  gaps <- cells$estimate - cells$estimate[nearest]
  left_out <- replicates[rows, , drop = FALSE] - replicates[rows[nearest], , drop = FALSE]
  spread <- jackknife_spread(cbind(gaps, left_out), known_settings(x)$level)
  is_clear <- gaps > spread$se * spread$quantile
  !is.na(nearest) & !is_clear %in% TRUE
}
