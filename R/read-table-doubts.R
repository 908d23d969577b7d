# Rows and columns that may be no data. Only the user knows, so they are an error that `omit` or
# `keep_all` settles.

check_only_data <- function(values, table) {
  places <- list(paste("line", table$grid$lines[table$rows]), paste("column", table$columns))
  names <- lapply(1:2, function(margin) sprintf(" (%s)", dimnames(values)[[margin]]))
  few_rows <- values[spread(nrow(values)), , drop = FALSE]
  samples <- list(values[, spread(ncol(values)), drop = FALSE], t(few_rows))
  # Both margins of a symmetric table have the same.
  summaries <- rep_len(lapply(unique(lapply(samples, unname)), summary_rows), 2)
  doubts <- lapply(1:2, function(margin) {
    cells <- tally_cells(table$grid, margin, table[[c("columns", "rows")[margin]]])
    is_bare <- (cells$number + cells$missing == 0)[table[[c("rows", "columns")[margin]]]]
    # One stimulus of a kernel may well be the sum of others.
    subtotals <- if (!table$square || nrow(values) != ncol(values)) subtotal_rows(samples[[margin]])
    # An RDM's triangle has a row without values, and so has a stimulus that a subject lacks.
    sort(union(summaries[[margin]], c(subtotals, if (!table$square) which(is_bare))))
  })
  if (!table$square) doubts[[2]] <- union(doubts[[2]], describing_columns(values, table$row_names))
  omit <- unlist(Map(`[`, places, doubts))
  if (length(omit) > 0) {
    shown <- unlist(Map(`[`, Map(paste0, places, names), doubts))
    fail("file", "It may have totals, means, headings or labels in place of data, in
      {first_few(shown)}. Leave them out with {.code omit = {deparse1(omit)}}, or set
      {.code keep_all = TRUE}.", omit = omit, places = shown)
  }
}

# The rows at either end among which one is the sum, mean or standard deviation of the rest. The
# fewer columns there are to tell by, the closer it must be. So too the less of their spread is
# `unshared`: beside baselines or an outlier, any row is near the mean in all columns at once.
summary_rows <- function(values, most = 8) {
  firsts <- lapply(seq_len(min(most, (nrow(values) - 1) / 2)), seq_len)
  blocks <- c(lapply(firsts, function(first) nrow(values) + 1 - rev(first)), firsts)
  misfits <- vapply(blocks, function(block) {
    rest <- values[-block, , drop = FALSE]
    means <- colMeans(rest, na.rm = TRUE)
    deviations <- t(rest[spread(nrow(rest), 2000), , drop = FALSE]) - means
    spreads <- sqrt(rowSums(deviations^2, na.rm = TRUE) / (ncol(deviations) - 1))
    unshared <- mean(abs(diff(deviations[, spread(ncol(deviations))] / spreads)), na.rm = TRUE)
    summaries <- cbind(colSums(rest, na.rm = TRUE), means, spreads)
    min(Inf, na.rm = TRUE, apply(values[block, , drop = FALSE], 1, function(row) {
      gaps <- abs(summaries - row) / (spreads + 1e-9 * abs(summaries))
      telling <- sum(spreads > 0 & !is.na(row), na.rm = TRUE) * any(row != 0, na.rm = TRUE)
      tolerance <- min(0.1, 1e-4^(1 / telling), 0.005 + unshared / 5, na.rm = TRUE)
      min(apply(gaps, 2, max, 0, na.rm = TRUE)) / tolerance
    }))
  }, 0)
  if (any(misfits < 1)) blocks[[which.min(misfits)]]
}

# The rows that close or open a group with its sum or mean, and medians at either end. A grand total
# may stand at the end from which the groups are read.
subtotal_rows <- function(values, rows = seq_len(nrow(values))) {
  unlist(lapply(list(rows, rev(rows), rows[-1], rev(rows)[-1]), closing_rows, values))
}

# Reads the rows in the order of `rest`. So many at a time settle the medians for the last one.
closing_rows <- function(rest, values, found = NULL) {
  near <- function() union(utils::head(rest, 1e4), utils::tail(rest, 1))
  while (is.finite(first <- first_subtotal(values[near(), , drop = FALSE]))) {
    found <- c(found, near()[first])
    rest <- rest[-seq_len(match(near()[first], rest))]
  }
  found
}

# A row must match a summary of those above, and not just carry on from the last two. Among many
# rows some will by chance, so it must also fit far better than any other, and better than the
# numbers' `grain` explains. The fewer cells are `telling`, the more so: zeros and repeats of a row
# tell nothing. A name such as "Total" makes up for all that, and one that only hints at a summary,
# such as "roi_mean", does if the row fits as well as rounding allows.
first_subtotal <- function(values) {
  labels <- rownames(values) %||% ""
  is_hinted <- grepl("(?i)m.dian|total|sum|mean|average", labels, perl = TRUE)
  is_named <- grepl("(?i)^(sub.?)?(median|total|sum|mean|average)$", labels, perl = TRUE)
  spreads <- apply(unname(values), 2, stats::sd, na.rm = TRUE)
  grain <- min(Inf, diff(sort(unique(c(utils::head(values, 50)))))) / max(0, spreads, na.rm = TRUE)
  values <- unname(values) / replace(spreads, spreads == 0, NA)[col(values)]
  size <- function(rows) sqrt(rowMeans(as.matrix(rows)^2, na.rm = TRUE))
  sizes <- size(values)
  bends <- c(0, 0, size(diff(values, differences = 2)))
  fitting <- function(summaries) {
    gaps <- size(values - summaries) + 1e-9
    telling <- rowSums(values != 0 & !is.na(summaries), na.rm = TRUE) * !duplicated(sizes)
    is_rare <- pmax(20 * gaps, 1e4^(1 / telling) * (gaps + grain)) < sort(gaps)[2]
    which(20 * gaps < bends & (is_rare | is_named | is_hinted & gaps < 2 * grain + sizes / 1000))
  }
  sums <- apply(values, 2, cumsum) - values
  medians <- apply(utils::head(values, -1), 2, stats::median, na.rm = TRUE)[col(values)]
  min(Inf, fitting(sums), fitting(sums / (row(sums) - 1)), intersect(fitting(medians), nrow(sums)))
}

# Whole numbers that count the rows, or have a header such as "run".
describing_columns <- function(values, row_names) {
  words <- "^(subj(ect)?|participant|session|run|block|category|class)([ _.]?id)?$"
  names <- tolower(colnames(values) %||% character(ncol(values)))
  is_titled <- names != "" & is_corner(names) | grepl(words, names)
  is_counting <- if (nrow(values) > 3) colSums(diff(values) != 1) == 0 else FALSE
  setdiff(which((is_titled | is_counting) & colSums(values %% 1) == 0), if (isFALSE(row_names)) 1)
}
