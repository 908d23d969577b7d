# Marks on the cells of a heat map. Each kind gives its `layers` and a `note` for the caption.

match_marks <- function(cells, shown) {
  if (!is.null(shown$kind$metric)) fail("argument", "{.arg best} needs a table of distances.")
  x <- shown$table
  nearest <- nearest_cells(cells, is_square(x))
  tied <- if (inherits(x, "repcompare_jackknife")) cannot_be_told(cells, nearest, x)
  match <- replace(rep(NA_character_, nrow(cells)), which(tied %||% FALSE), "tied")
  match[which(cells$estimate == cells$estimate[nearest])] <- "best"
  frames <- function(kind, ...) {
    ggplot2::geom_tile(
      data = cells[match %in% kind, ], fill = NA, colour = "#FF6E3A", width = 0.9, height = 0.9, ...
    )
  }
  list(
    match = match, note = match_note(x, tied),
    layers = list(frames("tied", linewidth = 0.4, linetype = "22"), frames("best", linewidth = 0.8))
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

match_note <- function(x, tied) {
  paste0("Frames: each row's best match", if (!is.null(tied)) {
    paste0("; dashed, those that cannot be told from it (paired ", jackknife_intervals(x), ")")
  } else if (inherits(x, "repcompare_jackknife")) {
    ". To see which others cannot be told from it, plot one new jackknife() of all these pairs"
  })
}

chance_marks <- function(cells, shown) {
  x <- shown$table
  if (inherits(x, "repcompare_baseline")) {
    unclear <- cells[which(x$p_value[rows_of_cells(cells, x)] > 0.05), ]
    veil <- ggplot2::geom_tile(data = unclear, fill = "white", alpha = 0.6, width = 1, height = 1)
    list(layers = veil, note = "Pale cells: not nearer than chance (each pair's own p > 0.05)")
  }
}
