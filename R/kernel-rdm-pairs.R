# RDMs with a value for each pair of stimuli. `pairs` holds the stimuli's `labels`, and the `cells`
# of the square matrix in which the values belong.

# NULL unless `first` and `second` list pairs of one set of stimuli.
as_pairs <- function(first, second) {
  is_numbered <- is.numeric(first)
  is_alike <- length(first) == length(second) & mode(first) == mode(second)
  if (any(!is_alike, length(first) < 3, anyNA(first), anyNA(second))) {
    return(NULL)
  }
  # In either of the usual orders, the first stimulus is the one that the first two pairs share.
  labels <- unique(c(if (second[1] == second[2]) rbind(second, first) else rbind(first, second)))
  if (is_numbered) labels <- sort(labels)
  if (length(labels) < 3 + is_numbered || choose(length(labels), 2) > 2 * length(first)) {
    return(NULL)
  }
  cells <- cbind(match(first, labels), match(second, labels))
  # Columns of ratings could cover every pair, but not equally often.
  times <- tabulate(pair_index(cells), choose(length(labels), 2))
  is_balanced <- mean(times == max(times)) >= 0.8
  is_shared <- mean(labels %in% first & labels %in% second) > 0.3
  if (ifelse(is_numbered, is_balanced, is_shared)) list(labels = label_text(labels), cells = cells)
}

# One number for a pair in either order, and NA on the diagonal.
pair_index <- function(cells) {
  later <- pmax(cells[, 1], cells[, 2])
  ifelse(cells[, 1] == cells[, 2], NA, choose(later - 1, 2) + pmin(cells[, 1], cells[, 2]))
}

# Labels such as "cat_dog", "img_1-img_2" or "('cat', 'dog')".
split_pair_labels <- function(labels) {
  if (!is.character(labels) || length(labels) < 3 || anyNA(labels)) {
    return(NULL)
  }
  labels <- gsub("^[[(]|[])]$|['\"]", "", as_utf8(labels))
  for (separator in c("[ _.-]vs[.]?[ _.-]", " *[,;|:/&~] *", " *-+ *", "_+", " +", "[.]")) {
    pairs <- if (all(grepl(separator, labels))) cut_labels(labels, separator)
    if (!is.null(pairs)) break
  }
  pairs
}

# Names may hold the separator, so each label is cut where both parts are commonest, or else nearest
# its middle.
cut_labels <- function(labels, separator) {
  cuts <- gregexpr(separator, labels)
  label <- rep(seq_along(labels), lengths(cuts))
  first <- substr(labels[label], 1, unlist(cuts) - 1)
  second <- substring(labels[label], unlist(cuts) + unlist(lapply(cuts, attr, "match.length")))
  part <- match(c(first, second), c(first, second))
  times <- matrix(tabulate(part)[part], ncol = 2)
  best <- order(label, -pmin(times[, 1], times[, 2]), abs(nchar(first) - nchar(second)))
  best <- best[!duplicated(label[best])]
  sides <- list(first[best], second[best])
  numbered <- if (all(grepl("^[0-9]+$", unlist(sides)))) do.call(as_pairs, lapply(sides, as.double))
  numbered %||% do.call(as_pairs, sides)
}

# The pairs that two nearby vectors list, or that one spells out, and `at` which they are.
find_pairs <- function(vectors) {
  labels <- which(vapply(vectors, function(x) is.character(x) || is_whole(x), NA))
  second <- outer(labels, c(1:3, 0), `+`)
  found <- Map(function(i, j) {
    pairs <- if (i == j) split_pair_labels(vectors[[i]]) else as_pairs(vectors[[i]], vectors[[j]])
    c(pairs, list(at = c(i, j)))
  }, rep(labels, 4)[second %in% labels], second[second %in% labels])
  sizes <- vapply(found, function(pairs) length(pairs$labels), 0)
  if (any(sizes > 0)) found[[which.max(sizes)]]
}

# A square table is not a list of pairs, whatever its stimuli are called. Nor is a wide one of
# nothing but numbers.
could_list_pairs <- function(rows, numbers, has_text) {
  !(numbers - rows) %in% 0:1 && (has_text || numbers >= 3 && numbers <= rows)
}

# The pairs that a table lists, with its other `columns`.
pairs_in_table <- function(table) {
  numbers <- if (is.matrix(table)) ncol(table) else sum(vapply(table, is.numeric, NA))
  if (could_list_pairs(nrow(table), numbers, has_text = numbers < ncol(table))) {
    columns <- lapply(as.data.frame(table), function(column) {
      if (is.character(as_text(column))) plain_names(column) else column
    })
    names(columns) <- make.unique(sub("^$", "V1", names(columns)))
    pairs <- find_pairs(columns)
    if (!is.null(pairs)) c(pairs, list(columns = columns[-pairs$at]))
  }
}

# A square matrix for each column of values and each level of the columns that group the rows, such
# as the subject. NULL if `table` does not have a row for each pair.
pair_squares <- function(table) {
  pairs <- if (is.data.frame(table) || is.matrix(table)) pairs_in_table(table)
  if (!any(vapply(pairs$columns, is.numeric, NA))) {
    return(NULL)
  }
  if ("" %in% pairs$labels) {
    fail("missing", "Row {min(row(pairs$cells)[pairs$labels[pairs$cells] == ''])} of the table of
      pairs names no stimulus. If it is a total, remove it (from a file, with {.arg omit}).")
  }
  roles <- column_roles(pairs$columns, pair_index(pairs$cells))
  groups <- roles$groups
  level <- if (length(groups) > 0) do.call(paste, c(unname(groups), sep = "/")) else ""
  rows <- split(seq_len(nrow(table)), in_given_order(level))
  squares <- lapply(roles$values, function(values) {
    lapply(rows, function(rows) place_pairs(values[rows], pairs, rows))
  })
  places <- list(if (length(groups) > 0) names(rows), if (length(squares) > 1) names(squares))
  name_places(unlist(unname(squares), recursive = FALSE), Filter(length, places))
}

# Sorts the columns beside each row's `pair` into `values` and `groups`. The rest are left out.
column_roles <- function(columns, pair) {
  numeric <- names(Filter(is.numeric, columns))
  worded <- names(Filter(hides_numbers, columns))
  # "Distance", "dist_v1" and "distV1", but not "distractor" or "DISTRACTOR".
  header <- "^((?i)distan|dissim|rdm)|^[Dd]ists?(?![a-z])|^DISTS?(?![A-Za-z])"
  chosen <- grep(header, c(numeric, worded), perl = TRUE, value = TRUE)
  groups <- grouping_columns(columns[names(columns) != c(chosen, rev(numeric))[1]], pair)
  candidates <- setdiff(c(numeric, worded), names(groups))
  if (length(chosen) == 0) chosen <- value_columns(columns[candidates])
  if (any(chosen %in% worded)) {
    fail("type", "The column {.val {intersect(chosen, worded)[1]}} has numbers within text. Make
      them plain numbers, or remove it (from a file, with {.arg omit}).")
  }
  left_out <- setdiff(names(columns), c(chosen, names(groups)))
  if (length(left_out) > 0) notify("skipped", "Left out the column{?s} {.val {left_out}}.")
  list(values = columns[chosen], groups = groups)
}

# Where no header says "distance", every column of numbers holds an RDM, but for an index and a
# constant. Distinct whole numbers beside others could be ranks or an order.
value_columns <- function(columns) {
  is_bookkeeping <- function(name) {
    values <- columns[[name]]
    is_index <- grepl("^(V1|X|Unnamed: 0|index|id|row)$", name) && is_numbering(values)
    is_counter <- is_automatic(label_text(values)) && !grepl("ran[gk]", name, ignore.case = TRUE)
    is_index || is_counter || length(unique(values)) == 1
  }
  chosen <- Filter(Negate(is_bookkeeping), names(columns))
  if (length(chosen) > 1 && any(vapply(columns[chosen], is_numbering, NA))) {
    fail("shape", c(
      "The columns {.val {chosen}} could each hold the distances.",
      i = "Call the right one {.val distance}, or remove the others (from a file, with
           {.arg omit})."
    ))
  }
  if (length(chosen) > 0) chosen else rev(names(Filter(is.numeric, columns)))[1]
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
  check_all_listed(cells, pairs$labels)
  square[cells] <- values
  mirror_missing(square)
}

# A subject may lack a stimulus. A pair that is not listed is more likely a slip of the pen.
check_all_listed <- function(cells, labels) {
  is_listed <- diag(length(labels)) == 1
  is_listed[rbind(cells, cells[, 2:1])] <- TRUE
  used <- sort(unique(c(cells)))
  gaps <- which(!is_listed[used, used, drop = FALSE], arr.ind = TRUE)
  if (nrow(gaps) > 0) {
    fail("missing", c(
      "There is no distance between {.val {labels[used[gaps[1, ]]]}}.",
      i = "To leave a pair out, list it with {.val {NA}}."
    ))
  }
}
