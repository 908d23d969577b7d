# Bytes to doubles and strings. `kind` is NumPy's letter: f, i, u, b, U or S, or B for bfloat16.

decode_numbers <- function(bytes, kind, size, endian) {
  count <- length(bytes) %/% size
  words <- function(count) readBin(bytes, "integer", count, 2, signed = FALSE, endian = endian)
  if (kind == "f" && size > 2) {
    readBin(bytes, "double", count, size, endian = endian)
  } else if (kind %in% c("f", "B")) {
    half_values[[kind]][words(count) + 1L]
  } else if (size <= 2) {
    as.double(readBin(bytes, "integer", count, size, signed = kind == "i", endian = endian))
  } else {
    # readBin() has no unsigned 32-bit type, takes -2^31 for NA and drops the top half of 64 bits.
    powers <- sort(65536^(seq_len(size / 2) - 1), decreasing = endian == "big")
    parts <- matrix(words(count * size / 2), size / 2)
    if (kind == "i") parts <- parts - 65536 * (parts >= 32768 & powers == max(powers))
    colSums(parts * powers)
  }
}

# Every value of the two 16-bit floats, in the order of their bits.
half_values <- Map(function(steps, top) {
  fraction <- (seq_len(steps) - 1) / steps
  sizes <- c(fraction * 2^(1 - top), outer(1 + fraction, 2^((1 - top):top)), Inf, NaN * 2:steps)
  c(sizes, -sizes)
}, steps = c(f = 1024, B = 128), top = c(15, 127))

# Strings of `size` bytes each, padded with zeros.
decode_strings <- function(bytes, kind, size = length(bytes), endian = "little") {
  units <- matrix(bytes, nrow = if (kind == "S") 1 else 4)
  string <- in_given_order(rep(seq_len(length(bytes) / size), each = size))
  is_kept <- rep(colSums(units != 0) > 0, each = nrow(units))
  encoding <- if (kind == "S") "UTF-8" else unicode_encoding(32, endian)
  iconv(unname(split(bytes[is_kept], string[is_kept])), encoding, "UTF-8", sub = "byte")
}

unicode_encoding <- function(bits, endian) paste0("UTF-", bits, toupper(substr(endian, 1, 1)), "E")

bytes_at <- function(path, offset, count) {
  connection <- file(path, "rb", raw = TRUE)
  on.exit(close(connection))
  seek(connection, max(0, offset))
  readBin(connection, "raw", count)
}

refuse_damaged <- function(...) fail("file", "It is truncated or damaged.")

# The bytes of a file that may be compressed. R reads gzip and bzip2 files that were cut short
# without a word. A whole gzip file ends with the length of its last part; a whole bzip2 file ends
# with a marker, at any bit.
unpacked_bytes <- function(path, reading) {
  connection <- gzfile(path, "rb")
  on.exit(close(connection))
  pieces <- list(raw())
  take <- function() tryCatch(readBin(connection, "raw", 2^22), warning = refuse_damaged)
  while (length(piece <- take()) > 0) {
    reading$reserve(8 * length(piece))
    pieces <- c(pieces, list(piece))
  }
  end <- bytes_at(path, file.size(path) - 11, 11)
  bits <- function(bytes) paste(as.integer(rawToBits(rev(bytes))), collapse = "")
  is_whole <- switch(paste(bytes_at(path, 0, 3), collapse = ""),
    `1f8b08` = decode_numbers(utils::tail(end, 4), "u", 4, "little") <= sum(lengths(pieces)),
    `425a68` = grepl(bits(as.raw(c(0x17, 0x72, 0x45, 0x38, 0x50, 0x90))), bits(end), fixed = TRUE)
  )
  if (isFALSE(is_whole)) refuse_damaged() else unlist(pieces)
}
