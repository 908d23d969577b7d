# Features come in many containers. They stay where they are and are read block by block.

as_features <- function(features, name) {
  if (inherits(features, "dist")) refuse_distances(name)
  if (is.data.frame(features)) {
    check_numeric_columns(features, "Representation", name)
    if (any(lengths(features) != nrow(features))) features <- as.matrix(features)
  } else if (!inherits(features, "Matrix") && !holds_features(features)) {
    if (!is.numeric(features) && !is.logical(features)) {
      fail("type", "Representation {.val {name}} must be a numeric matrix, array or data frame,
                    not {describe(features)}.")
    }
    if (length(dim(features)) < 2) features <- as.matrix(features)
  }
  if (any(dim(features) == 0)) {
    fail("shape", "Representation {.val {name}} is {format_shape(features)}, so it has no values.")
  }
  features
}

feature_count <- function(features) prod(dim(features)[-1])

feature_labels <- function(features) {
  if (!is.data.frame(features) || .row_names_info(features) > 0) rownames(features)
}

# A block of what the core cannot read in place, where `columns` is a range. Containers that higher
# layers define bring their own method.
feature_values <- function(features, name, rows, columns) UseMethod("feature_values")

#' @export
feature_values.default <- function(features, name, rows, columns) {
  as_double_matrix(features[rows, columns, drop = FALSE], "Representation", name)
}

# Consecutive ranges that cover 1:count, each of about `cells` values if one has `across` of them.
block_ranges <- function(count, across, cells = 2^22) {
  step <- max(1, floor(cells / across))
  lapply(seq.int(1, count, by = step), function(first) first:min(first + step - 1, count))
}
