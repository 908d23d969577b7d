# NumPy's .npy format: a magic string, a Python dictionary as text, then the bare values.

read_npy <- function(path, reading) {
  header <- npy_header(path)
  if (header$kind == "O") {
    return(passed_over("holds pickled Python objects, which are never evaluated"))
  }
  if (!header$supported) {
    return(passed_over(paste("has the unsupported NumPy type", header$descr)))
  }
  read_stored_array(path, header, reading)
}

# `header` gives the array's offset, shape, order (`fortran`) and type (`kind`, `size`, `endian`).
read_stored_array <- function(path, header, reading) {
  connection <- open_bytes(path)
  on.exit(close(connection))
  count <- prod(header$shape)
  each <- if (header$kind %in% c("U", "S")) string_bytes + 16 * header$size else 8
  values <- reading$reserve(count * each) %||% read_npy_values(connection, header, 0, count)
  if (is_passed_over(values) || length(header$shape) < 2 || count == 0) {
    return(values)
  }
  dim(values) <- if (header$fortran) header$shape else rev(header$shape)
  if (header$fortran) values else aperm(values)
}

npy_magic <- c(as.raw(0x93), charToRaw("NUMPY"))

npy_header <- function(path) {
  connection <- open_bytes(path)
  on.exit(close(connection))
  start <- readBin(connection, "raw", 8)
  if (length(start) < 8 || !identical(start[1:6], npy_magic)) {
    fail("file", "It does not start as a .npy file does.")
  }
  version <- as.integer(start[7])
  if (!version %in% 1:3) fail("file", "It has the unknown .npy version {version}.")
  width <- if (version == 1) 2 else 4
  text_size <- decode_numbers(readBin(connection, "raw", width), "u", width, "little")
  offset <- 8 + width + sum(text_size)
  if (offset > file.size(path)) fail("file", "It is truncated inside its header.")
  if (text_size > 2^16) fail("file", "Its header is longer than NumPy itself allows.")
  header <- parse_npy_header(readBin(connection, "raw", text_size))
  needed <- prod(header$shape) * header$size
  held <- file.size(path) - offset
  if (header$supported && needed != held) {
    fail("file", c(
      "Its header describes {format_count(needed)} bytes of data, but it holds
       {format_count(held)}.",
      i = "It is {if (held < needed) 'truncated' else 'several arrays in one file'} or damaged."
    ))
  }
  c(header, offset = offset)
}

parse_npy_header <- function(bytes) {
  text <- rawToChar(bytes[bytes > 0 & bytes < 128])
  entry <- function(key, value) {
    found <- regmatches(text, regexec(sprintf("['\"]%s['\"] *: *%s", key, value), text))[[1]]
    if (length(found) == 0) fail("file", "Its header is damaged: it has no valid {.field {key}}.")
    found[2]
  }
  shape <- entry("shape", "\\((([0-9]+L?, *)*([0-9]+L?)?)\\)")
  shape <- as.numeric(regmatches(shape, gregexpr("[0-9]+", shape))[[1]])
  c(
    npy_type(entry("descr", "('[^']*'|\"[^\"]*\"|\\[.*\\])")),
    list(shape = shape, fortran = entry("fortran_order", "(True|False)") == "True")
  )
}

npy_type <- function(descr) {
  code <- substr(descr, 2, nchar(descr) - 1)
  kind <- if (grepl("'|O", descr, fixed = TRUE)) "O" else substr(code, 2, 2)
  supported <- grepl("^([<>](f[248]|[iu][248]|U[1-9][0-9]*)|[<>|]([iub]1|S[1-9][0-9]*))$", code)
  list(
    descr = descr, kind = kind, supported = supported,
    size = if (supported) as.numeric(substring(code, 3)) * if (kind == "U") 4 else 1 else NA,
    endian = if (startsWith(code, ">")) "big" else "little"
  )
}

# Reads `count` values that follow the first `skip`, in pieces that keep the bytes in hand few.
read_npy_values <- function(connection, header, skip, count, piece = 2^20) {
  seek(connection, header$offset + skip * header$size)
  decode <- if (header$kind %in% c("U", "S")) decode_strings else decode_numbers
  read_piece <- function(size) {
    bytes <- readBin(connection, "raw", size * header$size)
    if (length(bytes) < size * header$size) refuse_damaged()
    decode(bytes, header$kind, header$size, header$endian)
  }
  if (count <= piece) {
    return(read_piece(count))
  }
  values <- numeric(count)
  for (done in seq(0, count - 1, by = piece)) {
    last <- min(done + piece, count)
    values[(done + 1):last] <- read_piece(last - done)
  }
  values
}
