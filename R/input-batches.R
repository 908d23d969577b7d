# Features that arrive a batch of stimuli at a time.

# Wraps the user's function in one that returns the next batch as a checked list of representations,
# or NULL after the last.
batch_reader <- function(next_batch, arg) {
  force(next_batch)
  first <- NULL
  function() {
    batch <- next_filled_batch(next_batch)
    if (is.null(batch) && !is.null(first)) {
      return(NULL)
    }
    batch <- as_feature_list(batch, arg)
    first <<- first %||% lapply(batch, \(x) list(width = ncol(x), columns = colnames(x$features)))
    like_first_batch(batch, first)
  }
}

# A filter may leave a batch without stimuli.
next_filled_batch <- function(next_batch) {
  repeat {
    batch <- next_batch()
    if (!rlang::is_bare_list(batch) || length(batch) == 0 || any(vapply(batch, NROW, 1) > 0)) {
      return(batch)
    }
  }
}

as_feature_list <- function(features, arg) {
  allowed <- "a named list of feature matrices, or a function that returns one for each batch"
  if (is_single_entry(features) || is.array(features)) {
    if (arg != "against") refuse_argument(features, allowed, arg)
    features <- list(against = features)
  }
  features <- name_entries(features, arg, allowed)
  Map(wrap_features, features, names(features))
}

like_first_batch <- function(batch, first) {
  widths <- vapply(batch, ncol, 1)
  expected <- vapply(first, `[[`, 1, "width")
  if (length(widths) != length(expected) || !identical(widths[names(expected)], expected)) {
    fail("shape", c(
      "Every batch must have the same representations and numbers of features.",
      x = "The first has {paste0(names(expected), ' (', expected, ')')}.",
      x = "A later one has {paste0(names(widths), ' (', widths, ')')}."
    ))
  }
  # Features are matched by position, so a batch that shuffles them would mix them up.
  for (name in names(first)) {
    found <- colnames(batch[[name]]$features)
    if (!identical(found, first[[name]]$columns) && setequal(found, first[[name]]$columns)) {
      fail("shape", "A later batch has the columns of {.val {name}} in another order than the
                     first.")
    }
  }
  batch[names(first)]
}

# The same for both sides of a comparison, of which `against` may be NULL: a list per side.
paired_batch_reader <- function(features, against) {
  readers <- list(batch_reader(features, "features"))
  if (!is.null(against)) readers[[2]] <- batch_reader(against, "against")
  function() {
    sides <- lapply(readers, function(read) read())
    ended <- lengths(sides) == 0
    if (any(ended) && !all(ended)) {
      fail("stimuli", "{.arg features} and {.arg against} differ in their numbers of batches.")
    }
    if (!any(ended)) sides
  }
}

# One representation of the stimuli of all `parts`.
bind_batches <- function(parts, name) {
  wrap_features(do.call(rbind, lapply(parts, feature_matrix, name)), name)
}
