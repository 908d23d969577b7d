# Bytes to doubles and strings. `kind` is NumPy's letter: f, i, u, b, U or S.

decode_numbers <- function(bytes, kind, size, endian) {
  count <- length(bytes) %/% size
  if (kind == "f" && size > 2) {
    readBin(bytes, "double", count, size, endian = endian)
  } else if (kind == "f") {
    decode_halves(readBin(bytes, "integer", count, 2, signed = FALSE, endian = endian))
  } else if (size <= 2) {
    as.double(readBin(bytes, "integer", count, size, signed = kind == "i", endian = endian))
  } else {
    decode_wide_integers(bytes, kind == "i", size, endian)
  }
}

last_bytes <- function(path, count) {
  connection <- file(path, "rb", raw = TRUE)
  on.exit(close(connection))
  seek(connection, max(0, file.size(path) - count))
  readBin(connection, "raw", count)
}

decode_halves <- function(bits) {
  fraction <- 0:1023 / 1024
  magnitudes <- c(fraction * 2^-14, outer(1 + fraction, 2^(-14:15)), Inf, rep(NaN, 1023))
  c(magnitudes, -magnitudes)[bits + 1L]
}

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
  unit <- if (kind == "S") 1 else 4
  strings <- lapply(asplit(matrix(bytes, nrow = size), 2), function(string) {
    string[seq_len(ceiling(max(0, which(string != 0)) / unit) * unit)]
  })
  iconv(strings, encoding, "UTF-8", sub = "byte")
}

unicode_encoding <- function(bits, endian) {
  paste0("UTF-", bits, if (endian == "big") "BE" else "LE")
}

# Unpacks a zlib stream. On one that ends early, memDecompress() in R 4.2 doubles its buffer until
# memory runs out, so the stream is read as a gzip file and its own checksum is verified here.
inflate <- function(bytes) {
  copy <- tempfile()
  writeBin(c(as.raw(c(0x1f, 0x8b, 8, rep(0, 7))), utils::tail(bytes, -2)), copy)
  connection <- gzfile(copy, "rb")
  on.exit({
    close(connection)
    unlink(copy)
  })
  pieces <- list()
  sums <- c(0, 1)
  # The copy has no gzip trailer, which R reports with a warning and then an error.
  next_piece <- function() {
    tryCatch(suppressWarnings(readBin(connection, "raw", 2^16)), error = function(e) raw())
  }
  while (length(piece <- next_piece()) > 0) {
    pieces[[length(pieces) + 1]] <- piece
    sums <- update_adler32(sums, piece)
  }
  if (!identical(sums, decode_numbers(utils::tail(bytes, 4), "u", 2, "big"))) {
    fail("file", "Its compressed data fail their checksum: it is damaged.")
  }
  unlist(pieces)
}

update_adler32 <- function(sums, bytes) {
  running <- sums[2] + cumsum(as.double(bytes))
  c(sums[1] + sum(running), running[length(running)]) %% 65521
}
