# RDMs with a value for each pair of stimuli. `pairs` holds the stimuli's `labels`, and the `cells`
# of the square matrix in which the values belong.

# NULL unless `first` and `second` list pairs of one set of stimuli.
as_pairs <- function(first, second) {
  is_numbered <- is.numeric(first) && is.numeric(second)
  if (length(first) < 3 || length(first) != length(second) || anyNA(first) || anyNA(second)) {
    return(NULL)
  }
  # In either of the usual orders, the first stimulus is the one that the first two pairs share.
  labels <- unique(c(if (second[1] == second[2]) rbind(second, first) else rbind(first, second)))
  if (is_numbered) labels <- sort(labels)
  if (length(labels) < 3 + is_numbered || choose(length(labels), 2) > 2 * length(first)) {
    return(NULL)
  }
  pairs <- list(labels = label_text(labels), cells = cbind(match(first, labels), match(second, labels)))
  # Columns of ratings could cover every pair, but not equally often.
  if (if (is_numbered) is_balanced(pairs) else mean(labels %in% first & labels %in% second) > 0.3) pairs
}

# One number for a pair in either order, and NA on the diagonal.
pair_index <- function(cells) {
  later <- pmax(cells[, 1], cells[, 2])
  ifelse(cells[, 1] == cells[, 2], NA, choose(later - 1, 2) + pmin(cells[, 1], cells[, 2]))
}

is_balanced <- function(pairs) {
  times <- tabulate(pair_index(pairs$cells), choose(length(pairs$labels), 2))
  mean(times == max(times)) >= 0.8
}

# Labels such as "cat_dog", "img_1-img_2" or "('cat', 'dog')". Names may hold the separator, so each
# label is cut where both parts are commonest, or else nearest its middle.
split_pair_labels <- function(labels) {
  if (!is.character(labels) || length(labels) < 3 || anyNA(labels)) {
    return(NULL)
  }
  labels <- gsub("^[[(]|[])]$|['\"]", "", as_utf8(labels))
  for (separator in c("[ _.-]vs[.]?[ _.-]", " *[,;|:/&~] *", " *-+ *", "_+", " +", "[.]")) {
    if (!all(grepl(separator, labels))) next
    cuts <- gregexpr(separator, labels)
    label <- rep(seq_along(labels), lengths(cuts))
    first <- substr(labels[label], 1, unlist(cuts) - 1)
    second <- substring(labels[label], unlist(cuts) + unlist(lapply(cuts, attr, "match.length")))
    part <- match(c(first, second), c(first, second))
    times <- matrix(tabulate(part)[part], ncol = 2)
    best <- order(label, -pmin(times[, 1], times[, 2]), abs(nchar(first) - nchar(second)))
    best <- best[!duplicated(label[best])]
    pairs <- as_pairs(first[best], second[best])
    if (!is.null(pairs)) {
      if (all(grepl("^[0-9]+$", pairs$labels))) {
        pairs <- as_pairs(as.numeric(first[best]), as.numeric(second[best])) %||% pairs
      }
      return(pairs)
    }
  }
  NULL
}

is_whole <- function(values) is.numeric(values) && are_counts(values, 0, Inf)

# The pairs that two neighbouring vectors list, or that one spells out, and `at` which they are.
find_pairs <- function(vectors) {
  is_label <- vapply(vectors, function(x) is.character(x) || is_whole(x), NA)
  found <- lapply(which(is_label), function(i) {
    has_partner <- i < length(vectors) && is_label[i + 1] && mode(vectors[[i]]) == mode(vectors[[i + 1]])
    pairs <- if (has_partner) as_pairs(vectors[[i]], vectors[[i + 1]])
    c(pairs %||% split_pair_labels(vectors[[i]]), list(at = i + 0:!is.null(pairs)))
  })
  sizes <- vapply(found, function(pairs) length(pairs$labels), 0)
  if (any(sizes > 0)) found[[which.max(sizes)]]
}

pairs_in_table <- function(table) {
  numbers <- if (is.matrix(table)) ncol(table) else sum(vapply(table, is.numeric, NA))
  # A square table is not a list of pairs, whatever its stimuli are called.
  is_square <- (numbers - nrow(table)) %in% 0:1
  if (is_square || numbers == ncol(table) && (numbers < 3 || numbers > nrow(table))) {
    return(NULL)
  }
  find_pairs(table_columns(table))
}

table_columns <- function(table) {
  columns <- lapply(as.data.frame(table), as_text)
  rlang::set_names(columns, make.unique(sub("^$", "V1", names(columns))))
}

# A square matrix for each column of values and each level of the columns that group the rows, such
# as the subject. NULL if `table` does not have a row for each pair.
pair_squares <- function(table) {
  pairs <- if (is.data.frame(table) || is.matrix(table)) pairs_in_table(table)
  columns <- if (!is.null(pairs)) table_columns(table)[-pairs$at]
  numeric <- which(vapply(columns, is.numeric, NA))
  if (length(numeric) == 0) {
    return(NULL)
  }
  is_distance <- grepl("^(dist|dissim|rdm)", names(columns), ignore.case = TRUE)
  chosen <- intersect(numeric, which(is_distance))
  groups <- grouping_columns(columns[-c(chosen, max(numeric))[1]], pair_index(pairs$cells))
  is_data <- function(x) length(unique(x)) > 1 && !(is_whole(x) && all(diff(x) == 1))
  if (length(chosen) == 0) chosen <- numeric[!names(numeric) %in% names(groups)]
  if (length(chosen) > 1) chosen <- chosen[vapply(columns[chosen], is_data, NA)]
  left_out <- setdiff(names(columns)[-chosen], names(groups))
  if (length(left_out) > 0) notify("skipped", "Left out the column{?s} {.val {left_out}}.")
  level <- if (length(groups) > 0) do.call(paste, c(unname(groups), sep = "/")) else character(nrow(table))
  rows <- split(seq_along(level), in_given_order(level))
  squares <- lapply(columns[chosen], function(values) {
    lapply(rows, function(rows) place_pairs(values[rows], pairs, rows))
  })
  places <- list(if (length(groups) > 0) names(rows), if (length(chosen) > 1) names(squares))
  name_places(unlist(unname(squares), recursive = FALSE), Filter(length, places))
}

name_places <- function(slices, places) {
  names(slices) <- if (length(places) > 0) do.call(paste, c(expand.grid(places), sep = "/"))
  slices
}

# As many columns as it takes to give each pair one row. Each of their levels has nearly every pair.
grouping_columns <- function(columns, pair) {
  rows <- !is.na(pair)
  key <- pair[rows]
  groups <- list()
  for (name in names(columns)) {
    level <- match(columns[[name]][rows], unique(columns[[name]][rows]))
    finer <- (match(key, key) - 1) * as.double(max(level)) + level
    is_crossed <- length(unique(finer)) >= 0.8 * max(level) * length(unique(key))
    if (max(level) > 1 && anyDuplicated(key) && is_crossed) {
      groups[[name]] <- label_text(columns[[name]])
      key <- finer
    }
  }
  groups
}

place_pairs <- function(values, pairs, rows = TRUE) {
  size <- length(pairs$labels)
  check_stimulus_limit(size)
  cells <- pairs$cells[rows, , drop = FALSE]
  twice <- cells[anyDuplicated(cells[, 1] + size * as.double(cells[, 2])), ]
  if (length(twice) > 0) {
    fail("shape", c(
      "The pair of {.val {pairs$labels[twice]}} is listed twice.",
      i = "Average its values, or add a column that tells the repeats apart."
    ))
  }
  square <- matrix(NA_real_, size, size, dimnames = square_names(pairs$labels))
  square[cells] <- values
  mirror_missing(square)
}
