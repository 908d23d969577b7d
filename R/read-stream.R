# A .npy file of features that stays on disk and is read block by block.

feature_file <- function(path) {
  if (dir.exists(path) || file_format(path) != "npy") {
    fail("file", c(
      "Only .npy files can be streamed.",
      i = "Write each array with {.code numpy.save()}, or leave {.code stream = FALSE}."
    ))
  }
  header <- npy_header(path)
  if (!header$supported || header$kind %in% c("U", "S")) {
    fail("file", "Its NumPy type, {header$descr}, does not hold real numbers.")
  }
  if (length(header$shape) == 0 || prod(header$shape) == 0) fail("file", "It holds no features.")
  structure(list(path = normalizePath(path), header = header), class = "repcompare_feature_file")
}

#' @export
dim.repcompare_feature_file <- function(x) {
  shape <- c(x$header$shape[1], prod(x$header$shape[-1]))
  if (max(shape) <= .Machine$integer.max) as.integer(shape) else shape
}

#' @export
print.repcompare_feature_file <- function(x, ...) {
  size <- paste(count_stimuli(nrow(x)), "x", count_of(ncol(x), "feature"))
  cat(sprintf("<%s, streamed from %s>\n", size, basename(x$path)))
  invisible(x)
}

#' @rawNamespace S3method(feature_values, repcompare_feature_file, streamed_values)
streamed_values <- function(features, name, rows, columns) {
  read_feature_block(features, rows, columns)
}

# `rows` and `columns` may be in any order. Further dimensions are flattened in the file's order.
read_feature_block <- function(x, rows, columns) {
  with_heading(cli::format_inline("Cannot read {.file {x$path}}."), {
    if (!file.exists(x$path) || !identical(npy_header(x$path), x$header)) {
      fail("file", "It has changed or gone since {.fn read_features} opened it.")
    }
    if (x$header$fortran) {
      read_npy_runs(x, within = rows, runs = columns, stride = nrow(x))
    } else {
      t(read_npy_runs(x, within = columns, runs = rows, stride = ncol(x)))
    }
  })
}

# The file is a sequence of runs of `stride` values. Gives part of each chosen run as a column.
read_npy_runs <- function(x, within, runs, stride) {
  connection <- open_bytes(x$path)
  on.exit(close(connection))
  before <- min(within) - 1
  span <- max(within) - before
  is_range <- length(within) == span && !is.unsorted(within, strictly = TRUE)
  sorted <- sort(unique(runs))
  starts <- (sorted - 1) * stride + before
  # Reading across a short gap is quicker than seeking past it.
  is_far <- diff(starts) - span > 1024 | diff((starts - starts[1]) %/% 2^22) > 0
  values <- lapply(split(starts, cumsum(c(TRUE, is_far))), function(near) {
    values <- read_npy_values(connection, x$header, near[1], max(near) - near[1] + span)
    if (is_range && length(values) == span * length(near)) {
      return(values)
    }
    values[within - before + rep(near - near[1], each = length(within))]
  })
  values <- if (length(values) == 1) values[[1]] else unlist(values, use.names = FALSE)
  dim(values) <- c(length(within), length(sorted))
  if (is.unsorted(runs, strictly = TRUE)) values[, match(runs, sorted), drop = FALSE] else values
}
