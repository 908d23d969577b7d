# NumPy's .npy format: a magic string, a Python dictionary as text, then the bare values.

read_npy <- function(path, reading) {
  header <- npy_header(path)
  problem <- paste("has the unsupported NumPy type", header$descr)
  if (grepl("'[|]O", problem)) problem <- "holds pickled Python objects, which are never evaluated"
  if (is.na(header$size)) passed_over(problem) else read_stored_array(path, header, reading)
}

# `header` gives the array's offset, shape, order (`fortran`) and type (`kind`, `size`, `endian`).
read_stored_array <- function(path, header, reading) {
  count <- prod(header$shape)
  reading$reserve(count * if (header$kind %in% c("U", "S")) string_bytes + 16 * header$size else 8)
  connection <- file(path, "rb", raw = TRUE)
  on.exit(close(connection))
  values <- read_npy_values(connection, header, 0, count)
  is_array <- length(header$shape) > 1 && count > 0
  if (is_array) dim(values) <- if (header$fortran) header$shape else rev(header$shape)
  if (is_array && !header$fortran) aperm(values) else values
}

npy_header <- function(path) {
  start <- bytes_at(path, 0, 12)
  if (length(start) < 12 || !identical(start[1:6], c(as.raw(0x93), charToRaw("NUMPY")))) {
    fail("file", "It does not start as a .npy file does.")
  }
  version <- as.integer(start[7])
  if (!version %in% 1:3) fail("file", "It has the unknown .npy version {version}.")
  width <- if (version == 1) 2 else 4
  size <- decode_numbers(start[8 + 1:width], "u", width, "little")
  offset <- 8 + width + size
  if (offset > min(2^16, file.size(path))) fail("file", "Its header is truncated or too long.")
  header <- parse_npy_header(bytes_at(path, 8 + width, size))
  sizes <- c(prod(header$shape) * header$size, file.size(path) - offset)
  if (isTRUE(sizes[1] != sizes[2])) {
    fail("file", "Its header describes {format_count(sizes[1])} bytes of data, but it holds
      {format_count(sizes[2])}: it is truncated, damaged or several arrays in one file.")
  }
  c(header, offset = offset)
}

# The `size` is NA for types that hold neither real numbers nor text.
parse_npy_header <- function(bytes) {
  text <- chartr("\"", "'", rawToChar(bytes[bytes > 0 & bytes < 128]))
  entry <- function(key, value) {
    found <- find_all(sprintf("'%s' *: *\\K(%s)", key, value), text)
    if (length(found) == 0) fail("file", "Its header is damaged: it has no valid {.field {key}}.")
    found[1]
  }
  descr <- entry("descr", "'[^']*'|\\[.*\\]")
  code <- gsub("'", "", descr)
  kind <- substr(code, 2, 2)
  is_known <- grepl("^([<>](f[248]|[iu][248]|U[1-9][0-9]*)|[<>|]([iub]1|S[1-9][0-9]*))$", code)
  list(
    descr = descr, kind = kind, endian = if (startsWith(code, ">")) "big" else "little",
    size = if (is_known) as.numeric(substring(code, 3)) * (if (kind == "U") 4 else 1) else NA,
    shape = as.numeric(find_all("[0-9]+", entry("shape", "\\(([0-9]+L?, *)*([0-9]+L?)?\\)"))),
    fortran = entry("fortran_order", "True|False") == "True"
  )
}

# Reads `count` values that follow the first `skip`, in pieces that keep the bytes in hand few.
read_npy_values <- function(connection, header, skip, count, piece = 2^20) {
  seek(connection, header$offset + skip * header$size)
  decode <- if (header$kind %in% c("U", "S")) decode_strings else decode_numbers
  values <- numeric(count)
  for (range in if (count > 0) block_ranges(count, 1, piece)) {
    bytes <- take_bytes(connection, length(range) * header$size)
    values[range] <- decode(bytes, header$kind, header$size, header$endian)
  }
  values
}

take_bytes <- function(connection, count) {
  bytes <- readBin(connection, "raw", count)
  if (length(bytes) < count) refuse_damaged() else bytes
}
