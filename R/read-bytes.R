# Bytes to doubles and strings. `kind` is NumPy's letter: f, i, u, b, U or S, or B for bfloat16.

decode_numbers <- function(bytes, kind, size, endian) {
  count <- length(bytes) %/% size
  if (kind == "f" && size > 2) {
    readBin(bytes, "double", count, size, endian = endian)
  } else if (kind %in% c("f", "B")) {
    half_values[[kind]][readBin(bytes, "integer", count, 2, signed = FALSE, endian = endian) + 1L]
  } else if (size <= 2) {
    as.double(readBin(bytes, "integer", count, size, signed = kind == "i", endian = endian))
  } else {
    decode_wide_integers(bytes, kind == "i", size, endian)
  }
}

# Every value of the two 16-bit floats, in the order of their bits.
half_values <- Map(function(steps, top) {
  fraction <- (seq_len(steps) - 1) / steps
  sizes <- c(fraction * 2^(1 - top), outer(1 + fraction, 2^((1 - top):top)), Inf, NaN * 2:steps)
  c(sizes, -sizes)
}, steps = c(f = 1024, B = 128), top = c(15, 127))

# readBin() has no unsigned 32-bit type, takes -2^31 for NA and drops the top half of 64 bits, so
# these are put together from 16-bit words.
decode_wide_integers <- function(bytes, signed, size, endian) {
  words <- readBin(bytes, "integer", length(bytes) %/% size * size / 2, 2, FALSE, endian)
  words <- matrix(words, nrow = size / 2)
  top_down <- if (endian == "big") seq_len(size / 2) else rev(seq_len(size / 2))
  values <- words[top_down[1], ]
  if (signed) values <- values - 65536 * (values >= 32768)
  for (word in top_down[-1]) values <- values * 65536 + words[word, ]
  values
}

# Strings of a fixed width, padded with zeros.
decode_strings <- function(bytes, kind, size, endian) {
  encoding <- if (kind == "S") "UTF-8" else unicode_encoding(32, endian)
  units <- matrix(bytes, nrow = if (kind == "S") 1 else 4)
  string <- rep(seq_len(length(bytes) / size), each = size)
  is_kept <- rep(colSums(units != 0) > 0, each = nrow(units))
  strings <- split(bytes[is_kept], factor(string, unique(string))[is_kept])
  iconv(unname(strings), encoding, "UTF-8", sub = "byte")
}

unicode_encoding <- function(bits, endian) {
  paste0("UTF-", bits, if (endian == "big") "BE" else "LE")
}

open_bytes <- function(path) file(path, "rb", raw = TRUE)

bytes_at <- function(path, offset, count) {
  connection <- open_bytes(path)
  on.exit(close(connection))
  seek(connection, max(0, offset))
  readBin(connection, "raw", count)
}

try_or_null <- function(code) tryCatch(code, error = function(error) NULL)

refuse_damaged <- function() fail("file", "It is truncated or damaged.")

take_bytes <- function(connection, count) {
  # A compressed stream without gzip's trailer ends with a warning.
  bytes <- try_or_null(suppressWarnings(readBin(connection, "raw", count)))
  if (length(bytes) < count) refuse_damaged()
  bytes
}

# Writes `start` and the next `count` bytes of `connection` to a new file.
copy_bytes <- function(connection, count, path, start = raw()) {
  copy <- file(path, "wb")
  on.exit(close(copy))
  writeBin(start, copy)
  for (size in diff(c(seq(0, count, by = 2^24), count))) {
    writeBin(take_bytes(connection, size), copy)
  }
}

# Deflate packs at most this many bytes into one.
deflate_ratio <- 1032

# Calls `read` on a connection that unpacks the next `count` bytes, a deflate stream. They are read
# as a gzip file, because memDecompress() in R 4.2 fills the memory if a stream ends early.
with_inflated <- function(connection, count, read) {
  copy <- tempfile()
  on.exit(unlink(copy))
  copy_bytes(connection, count, copy, start = as.raw(c(0x1f, 0x8b, 8, rep(0, 7))))
  unpacked <- gzfile(copy, "rb")
  on.exit(close(unpacked), add = TRUE, after = FALSE)
  read(unpacked)
}

# The checksum of a zlib stream, as two 16-bit words.
adler32 <- function(bytes) {
  sums <- c(0, 1)
  for (piece in block_ranges(length(bytes), 1, 2^16)) {
    running <- sums[2] + cumsum(as.double(bytes[piece]))
    sums <- c(sums[1] + sum(running), running[length(running)]) %% 65521
  }
  sums
}

# The bytes of a file that may be compressed. R reads gzip and bzip2 files that were cut short
# without a word. A whole gzip file ends with the length of its last part; a whole bzip2 file ends
# with a marker, at any bit.
unpacked_bytes <- function(path, reading) {
  connection <- gzfile(path, "rb")
  on.exit(close(connection))
  pieces <- list()
  take <- function() readBin(connection, "raw", if (length(pieces) > 0) 2^20 else file.size(path))
  while (length(piece <- tryCatch(take(), warning = function(warning) refuse_damaged())) > 0) {
    refusal <- reading$reserve(8 * length(piece))
    if (!is.null(refusal)) refuse_entry(list(), refusal)
    pieces <- c(pieces, list(piece))
  }
  end <- bytes_at(path, file.size(path) - 11, 11)
  bits <- function(bytes) paste(as.integer(rawToBits(rev(bytes))), collapse = "")
  is_whole <- switch(paste(bytes_at(path, 0, 3), collapse = ""),
    `1f8b08` = decode_numbers(utils::tail(end, 4), "u", 4, "little") <= sum(lengths(pieces)),
    `425a68` = grepl(bits(as.raw(c(0x17, 0x72, 0x45, 0x38, 0x50, 0x90))), bits(end), fixed = TRUE),
    TRUE
  )
  if (!is_whole) refuse_damaged()
  if (length(pieces) == 1) pieces[[1]] else c(raw(), unlist(pieces))
}
