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

# A checked double matrix. `columns` is a range.
feature_block <- function(features, name, rows, columns) {
  block <- feature_values(features, name, rows, columns)
  if (!is.finite(sum(block))) {
    check_finite(block, "Representation", name, rows, columns)
  }
  dimnames(block) <- NULL
  block
}

# Containers that higher layers define bring their own method.
feature_values <- function(features, name, rows, columns) UseMethod("feature_values")

#' @export
feature_values.default <- function(features, name, rows, columns) {
  if (length(dim(features)) == 2) {
    return(as_double_matrix(features[rows, columns, drop = FALSE], "Representation", name))
  }
  cells <- rows + rep((columns - 1) * as.double(nrow(features)), each = length(rows))
  matrix(as.double(features[cells]), length(rows))
}

# Consecutive ranges that cover 1:count, each of about `cells` values if one has `across` of them.
block_ranges <- function(count, across, cells = 2^22) {
  step <- max(1, floor(cells / across))
  lapply(seq.int(1, count, by = step), function(first) first:min(first + step - 1, count))
}

# Folds `combine(total, block)` over blocks that hold all stimuli and some of the features.
reduce_column_blocks <- function(features, name, combine, total) {
  rows <- seq_len(nrow(features))
  # Blocks about as large as a kernel keep the cost of adding them up small.
  cells <- max(2^22, length(rows)^2 / 4)
  for (columns in block_ranges(feature_count(features), length(rows), cells)) {
    total <- combine(total, feature_block(features, name, rows, columns))
  }
  total
}

# The first stimuli, as many as give an idea of the features' scale and mean.
leading_block <- function(features, name) {
  width <- feature_count(features)
  feature_block(features, name, seq_len(min(nrow(features), ceiling(2^19 / width))), seq_len(width))
}

# A power of two, which rescales without rounding.
unit_scale <- function(values) {
  largest <- max(abs(values))
  if (largest > 0) 2^-max(ceiling(log2(largest)), -1000) else 1
}
