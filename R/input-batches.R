# Batches of stimuli, and the one pass that sums their features' inner products.

# A function that returns the next checked batch, or NULL. A list is a single batch.
batch_reader <- function(features) {
  first <- NULL
  columns <- NULL
  function() {
    if (!is.null(first) && !is.function(features)) {
      return(NULL)
    }
    batch <- if (is.function(features)) next_filled_batch(features) else features
    if (is.null(batch) && !is.null(first)) {
      return(NULL)
    }
    batch <- as_batch(batch, first)
    first <<- first %||% batch$widths
    columns <<- columns %||% lapply(batch$features, colnames)
    for (name in names(first)) check_column_order(batch$features[[name]], columns[[name]], name)
    batch
  }
}

# A filter may leave a batch without stimuli.
next_filled_batch <- function(next_batch) {
  repeat {
    batch <- next_batch()
    if (!is.list(batch) || length(batch) == 0 || any(vapply(batch, NROW, 1) > 0)) {
      return(batch)
    }
  }
}

# Features are matched by position, so a batch that shuffles them would mix them up.
check_column_order <- function(features, expected, name) {
  found <- colnames(features)
  if (!identical(found, expected) && setequal(found, expected)) {
    fail("shape", "A later batch has the columns of {.val {name}} in another order than the first.")
  }
}

# `expected` holds the earlier batches' numbers of features.
as_batch <- function(features, expected) {
  allowed <- "a named list of feature matrices, or a function that returns one for each batch"
  if (is.data.frame(features)) refuse_argument(features, allowed, "features")
  features <- name_entries(features, "features", allowed)
  features <- Map(as_features, features, names(features))
  widths <- vapply(features, feature_count, 1)
  if (!is.null(expected)) {
    if (length(widths) != length(expected) || !identical(widths[names(expected)], expected)) {
      fail("shape", c(
        "Every batch must have the same representations and numbers of features.",
        x = "The first has {paste0(names(expected), ' (', expected, ')')}.",
        x = "A later one has {paste0(names(widths), ' (', widths, ')')}."
      ))
    }
    features <- features[names(expected)]
  }
  stimuli <- match_stimuli(lapply(features, feature_labels), vapply(features, nrow, 1))
  list(
    features = features, widths = widths[names(features)], size = as.double(nrow(features[[1]])),
    orders = stats::setNames(stimuli$orders, names(features))
  )
}

batch_rows <- function(batch, name, rows) {
  order <- batch$orders[[name]]
  if (!is.null(order)) rows <- order[rows]
  feature_block(batch$features[[name]], name, rows, seq_len(batch$widths[[name]]))
}

leading_rows <- function(batch, name) {
  batch_rows(batch, name, seq_len(min(batch$size, ceiling(2^19 / batch$widths[[name]]))))
}

# The joint Gram matrix (see gram.h) of all batches. The features are first scaled, and shifted
# by an estimate of their mean, because a large mean cannot be taken out afterwards.
accumulate_moments <- function(held, next_batch, threads) {
  widths <- held[[1]]$widths
  leading <- lapply(names(widths), leading_rows, batch = held[[1]])
  scales <- vapply(leading, unit_scale, 1)
  shifts <- Map(function(rows, scale) colMeans(rows * scale), leading, scales)
  progress <- progress_reporter("Reading stimuli")
  gram <- 0
  size <- 0
  add <- function(features, rows) {
    report <- function(done) progress(size + done)
    gram <<- gram + within_memory(core_joint_gram(features, rows, scales, shifts, threads, report))
    size <<- size + rows
    all(is.finite(diag(gram)))
  }
  for (batch in held) add_batch(batch, add)
  while (!is.null(batch <- next_batch())) add_batch(batch, add)
  list(gram = gram, size = size, shifts = shifts, widths = widths)
}

# Arrays and data frames are read in place; anything else is copied a few rows at a time. `add`
# returns whether the sums are still finite.
add_batch <- function(batch, add) {
  in_place <- vapply(batch$features, function(x) is.array(x) || is.data.frame(x), NA)
  if (all(in_place) && all(lengths(batch$orders) == 0) && add(batch$features, batch$size)) {
    return(invisible())
  }
  # After a failure in place, this finds and names the first value that is not finite.
  finite <- vapply(block_ranges(batch$size, sum(batch$widths)), function(rows) {
    add(lapply(names(batch$widths), batch_rows, batch = batch, rows = rows), length(rows))
  }, NA)
  if (!all(finite)) {
    fail("range", "Some {.arg features} are too many orders of magnitude above the first ones.")
  }
}
