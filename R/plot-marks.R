# Marks on the cells of a heat map. Each kind gives its `layers` and a `note` for the caption.

match_marks <- function(cells, shown) {
  if (is_power(shown$table)) fail("argument", "{.arg best} needs a table of distances.")
  x <- shown$table
  found <- judge_matches(cells, x)
  match <- replace(rep(NA_character_, nrow(cells)), which(found$tied %||% FALSE), "tied")
  match[found$best] <- "best"
  frames <- function(kind, ...) {
    ggplot2::geom_tile(
      data = cells[match %in% kind, ], fill = NA, colour = "#FF6E3A", width = 0.9, height = 0.9, ...
    )
  }
  list(
    match = match, note = match_note(x, found$tied),
    layers = list(frames("tied", linewidth = 0.4, linetype = "22"), frames("best", linewidth = 0.8))
  )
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
