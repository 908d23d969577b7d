# Batches come only once, and the routes by products read features several times. So wide ones are
# written to .npy files and streamed from there.

# The header is written last, when the stimuli have been counted.
spool_header_bytes <- 128

# The `held` batches and each value of `next_batch()` are lists of representations. Returns such a
# list for all stimuli, whose files lie in the new `folder`.
spool_batches <- function(held, next_batch, folder) {
  dir.create(folder)
  paths <- file.path(folder, paste0(seq_along(held[[1]]), ".npy"))
  for (path in paths) writeBin(raw(spool_header_bytes), path)
  stimuli <- pass_batches(held, next_batch, \(batch) Map(append_rows, batch, names(batch), paths))
  Map(\(x, path) finish_spool(path, stimuli, ncol(x)), held[[1]], paths)
}

# R only warns of a full disk, so the file's size decides.
append_rows <- function(x, name, path) {
  expected <- file.size(path) + 8 * nrow(x) * ncol(x)
  values <- t(feature_matrix(x, name))
  connection <- file(path, "ab")
  suppressWarnings({
    for (rows in block_ranges(nrow(x), ncol(x))) {
      writeBin(as.vector(values[, rows]), connection, endian = "little")
    }
    close(connection)
  })
  if (file.size(path) != expected) {
    fail("file", c(
      "The batches do not fit in the temporary folder {.file {tempdir()}}.",
      i = "Free some space there, or start R with another {.envvar TMPDIR}."
    ))
  }
}

finish_spool <- function(path, stimuli, width) {
  text <- sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%.0f, %.0f)}", stimuli, width)
  size <- spool_header_bytes - 10
  start <- c(as.raw(0x93), charToRaw("NUMPY"), as.raw(c(1, 0, size, 0)))
  connection <- file(path, "r+b")
  writeBin(c(start, charToRaw(sprintf("%-*s\n", size - 1, text))), connection)
  close(connection)
  feature_file(path, "npy")
}
