# A .npy file of features that stays on disk and is read block by block.

feature_file <- function(path, format) {
  if (format != "npy") {
    fail("file", "Only .npy files can be streamed: write each array with {.code numpy.save()}.")
  }
  header <- npy_header(path)
  if (is.na(header$size) || header$kind %in% c("U", "S")) {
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
  cat(sprintf("<%s, streamed from %s>\n", format_extent(x), basename(x$path)))
  invisible(x)
}

check_unchanged <- function(x) {
  is_same <- identical(try_or_null(suppressWarnings(npy_header(x$path))), x$header)
  if (!is_same) fail("file", "{.file {x$path}} has changed or gone since it was opened.")
}

# Where the values lie, if the core can read them by itself. It seeks each stimulus, which pays only
# for wide ones.
plain_layout <- function(x) {
  check_unchanged(x)
  header <- x$header
  plain <- header$kind == "f" && header$size >= 4 && header$endian == .Platform$endian
  if (plain && !header$fortran && ncol(x) >= 256) c(x["path"], header[c("offset", "size")])
}

# `rows` and `columns` may be in any order. Further dimensions are flattened in the file's order.
#' @rawNamespace S3method(feature_values, repcompare_feature_file, streamed_values)
streamed_values <- function(features, name, rows, columns) {
  check_unchanged(features)
  if (features$header$fortran) {
    read_npy_runs(features, within = rows, runs = columns, stride = nrow(features))
  } else {
    t(read_npy_runs(features, within = columns, runs = rows, stride = ncol(features)))
  }
}

# The file is a sequence of runs of `stride` values. Gives part of each chosen run as a column.
read_npy_runs <- function(x, within, runs, stride) {
  connection <- file(x$path, "rb", raw = TRUE)
  on.exit(close(connection))
  before <- min(within) - 1
  span <- max(within) - before
  sorted <- sort(unique(runs))
  starts <- (sorted - 1) * stride + before
  # Reading across a short gap is quicker than seeking past it.
  is_far <- diff(starts) - span > 1024 | diff((starts - starts[1]) %/% 2^22) > 0
  values <- lapply(split(starts, cumsum(c(TRUE, is_far))), function(near) {
    values <- read_npy_values(connection, x$header, near[1], max(near) - near[1] + span)
    values[within - before + down_columns(near - near[1], length(within))]
  })
  values <- matrix(unlist(values, use.names = FALSE), length(within))
  if (is.unsorted(runs, strictly = TRUE)) values[, match(runs, sorted), drop = FALSE] else values
}
