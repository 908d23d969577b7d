#' Features in the place of a kernel
#'
#' Marks features as a representation, which stands wherever a kernel does, alone or among kernels.
#' Results are those of its [linear_kernel()], by whichever of two exact routes is cheaper. Where
#' features outnumber stimuli, the kernel is formed. Where stimuli outnumber features, only the
#' inner products between features are, so that 100,000 stimuli are few.
#'
#' Duplicate, constant and all-zero features, large means and very different scales need no special
#' care. The route through inner products cannot resolve distances below about 1e-7. It is taken if
#' all representations in a call are features, and serves most [metrics]. The other metrics, the
#' functions for brain data and those that return a kernel need kernels, which may have 20,000
#' stimuli, or as many as the option `repcompare.max_stimuli` says. The same limit holds for the
#' number of features in a pair.
#'
#' Features are standardised first and normalised second, once and over all stimuli: subsets of the
#' stimuli are not standardised again.
#'
#' @param features A matrix, numeric data frame, sparse matrix or array with stimuli along its
#'   first dimension, or a file opened by `read_features(path, stream = TRUE)`, which stays on disk.
#'   Further dimensions are flattened.
#' @param normalize How to normalise each stimulus's pattern: `"none"`, `"cosine"` to scale it to
#'   unit length, or `"correlation"` to subtract its mean first. Use it where a few stimuli have
#'   huge patterns.
#' @param standardize Whether to give each feature the mean 0 and the standard deviation 1, as
#'   [scale()] does. Constant features become zero. Use it where a few features are huge.
#' @param ... Must be empty.
#' @return An object of class `repcompare_representation`.
#' @seealso [compare_features()], which also takes stimuli batch by batch.
#' @examples
#' input <- matrix(rnorm(50000 * 4), 50000)
#' layers <- lapply(list(input = input, squashed = tanh(input)), as_representation)
#' layers$input
#' jackknife(layers, metrics = "tvd", groups = rep_len(1:10, 50000))
#' @export
as_representation <- function(features, normalize = "none", standardize = FALSE, ...) {
  check_dots(...)
  x <- shifted_patterns(features, normalize, standardize)
  if (normalize == "none") {
    return(x)
  }
  with_step(x, 1, 0, pattern_scales(line_sums(x, 1, square), x, normalize))
}

is_representation <- function(x) inherits(x, "repcompare_representation")

# Features that stay where they are, and are adjusted as they are read: `rows` picks their stimuli,
# and each of the `steps` shifts and scales their rows or columns.
wrap_features <- function(features, name) {
  if (is_representation(features)) {
    return(features)
  }
  features <- as_features(features, name)
  x <- list(features = features, size = nrow(features), width = feature_count(features))
  structure(x, class = "repcompare_representation")
}

# The features themselves where nothing is to be adjusted, since the core can read those in place.
bare_features <- function(x) if (is.null(x$rows) && is.null(x$steps)) x$features else x

# All of a representation but the scaling of its patterns to unit length.
shifted_patterns <- function(features, normalize, standardize) {
  check_choice(normalize, c("none", "cosine", "correlation"))
  check_flag(standardize)
  x <- wrap_features(features, "features")
  if (standardize) {
    x <- without_means(x, 2)
    squares <- check_squares(line_sums(x, 2, square))
    x <- with_step(x, 2, 0, ifelse(squares > 0, sqrt((nrow(x) - 1) / squares), 0))
  }
  if (normalize == "correlation") without_means(x, 1) else x
}

# `margin` is 1 for the stimuli and 2 for the features.
with_step <- function(x, margin, shift, scale) {
  count <- dim(x)[margin]
  step <- list(margin = margin, shift = rep_len(shift, count), scale = rep_len(scale, count))
  x$steps <- c(x$steps, list(step))
  x
}

# Measured from its first value, a constant line is exactly zero.
without_means <- function(x, margin) {
  lines <- replace(list(1, 1), margin, list(seq_len(dim(x)[margin])))
  first <- c(feature_block(x, "features", lines[[1]], lines[[2]]))
  offsets <- line_sums(with_step(x, margin, first, 1), margin) / dim(x)[3 - margin]
  with_step(x, margin, first + offsets, 1)
}

square <- function(values) values^2

# Sums `term` of the values of each stimulus or feature, in blocks along the longer side.
line_sums <- function(x, margin, term = identity, name = "features") {
  size <- dim(x)
  along <- which.max(size)
  sums <- numeric(size[margin])
  for (range in block_ranges(size[along], size[-along])) {
    lines <- replace(lapply(size, seq_len), along, list(range))
    terms <- term(feature_block(x, name, lines[[1]], lines[[2]]))
    own <- lines[[margin]]
    sums[own] <- sums[own] + if (margin == 1) rowSums(terms) else colSums(terms)
  }
  sums
}

check_squares <- function(squares) {
  check_overflow(squares, "features")
  if (any(squares > 0 & squares < .Machine$double.xmin)) {
    fail("range", "The kernel of {.arg features} underflows: multiply the values by a constant.")
  }
  squares
}

# What brings patterns with these squared lengths to unit length.
pattern_scales <- function(squares, x, normalize) {
  if (any(check_squares(squares) == 0)) {
    fail("zero", "Stimulus {.val {rownames(x)[flat] %||% flat}} has
                  {if (normalize == 'cosine') 'an all-zero' else 'a constant'} pattern, so its
                  {normalize} with others is undefined.",
      .envir = rlang::env(flat = which.min(squares))
    )
  }
  1 / sqrt(squares)
}

#' @rawNamespace S3method(feature_values, repcompare_representation, adjusted_values)
adjusted_values <- function(features, name, rows, columns) {
  if (!is.null(features$rows)) rows <- features$rows[rows]
  block <- feature_block(features$features, name, rows, columns)
  for (step in features$steps) {
    spread <- function(values) {
      if (step$margin == 1) values[rows] else down_columns(values[columns], length(rows))
    }
    block <- (block - spread(step$shift)) * spread(step$scale)
  }
  block
}

#' @export
dim.repcompare_representation <- function(x) c(x$size, x$width)

#' @export
dimnames.repcompare_representation <- function(x) {
  labels <- feature_labels(x$features)
  list(if (is.null(x$rows)) labels else labels[x$rows], NULL)
}

#' @export
print.repcompare_representation <- function(x, ...) {
  size <- paste(count_stimuli(nrow(x)), "x", count_of(ncol(x), "feature"))
  cat("<representation of ", size, ">\n", sep = "")
  invisible(x)
}
