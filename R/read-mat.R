# MATLAB files of versions 5 to 7: a header, then a sequence of elements, each a type and bytes.
# An array is an element whose bytes are further elements: flags, dimensions, name, contents.

mat_types <- c(
  i1 = 1, u1 = 2, i2 = 3, u2 = 4, i4 = 5, u4 = 6, f4 = 7, f8 = 9, i8 = 12, u8 = 13,
  array = 14, compressed = 15, utf8 = 16, utf16 = 17, utf32 = 18
)
mat_classes <- c(
  "cell", "struct", "object", "char", "sparse", rep("numeric", 10), "object", "opaque"
)

read_mat <- function(path, reading) {
  signature <- paste(bytes_at(path, 124, 4), collapse = "")
  if (signature == "0002494d") {
    return(read_hdf5(path, reading, read_mat73_node))
  }
  if (!signature %in% c("0001494d", "01004d49")) {
    fail("file", c(
      "It does not start as a MATLAB file of version 5 to 7.3 does.",
      i = "In MATLAB or Octave, write it with {.code save -v7}."
    ))
  }
  reading$endian <- if (signature == "0001494d") "little" else "big"
  connection <- open_bytes(path)
  on.exit(close(connection))
  seek(connection, 128)
  variables <- list()
  while (seek(connection) < file.size(path)) {
    element <- next_mat_element(connection, file.size(path), reading$endian)
    variable <- read_mat_variable(element, reading, length(variables) + 1)
    # The variable without a name is MATLAB's own store of objects.
    if (variable$name != "") variables[variable$name] <- list(variable$value)
  }
  variables
}

next_mat_element <- function(connection, end, endian) {
  take <- function(size) {
    if (seek(connection) + size > end) refuse_damaged()
    readBin(connection, "raw", size)
  }
  tag <- decode_numbers(take(4), "u", 4, endian)
  type <- names(mat_types)[match(tag %% 65536, mat_types)]
  if (is.na(type)) refuse_damaged()
  # Up to four bytes share eight with their type and size.
  is_small <- tag >= 65536
  size <- if (is_small) tag %/% 65536 else decode_numbers(take(4), "u", 4, endian)
  bytes <- take(size)
  if (type != "compressed") readBin(connection, "raw", (4 * is_small - size) %% 8)
  list(type = type, bytes = bytes)
}

read_mat_variable <- function(element, reading, position) {
  if (element$type == "compressed") element <- inflate_mat_element(element$bytes, reading)
  if (is_passed_over(element)) {
    return(list(name = paste("variable", position), value = element))
  }
  read_mat_array(element, reading, depth = 1)
}

inflate_mat_element <- function(bytes, reading) {
  connection <- rawConnection(bytes)
  on.exit(close(connection))
  take_bytes(connection, 2)
  with_inflated(connection, length(bytes) - 2, function(unpacked) {
    start <- take_bytes(unpacked, 8)
    size <- decode_numbers(start, "u", 4, reading$endian)[2]
    if (size > deflate_ratio * length(bytes)) refuse_damaged()
    reading$reserve(size) %||% {
      rest <- take_bytes(unpacked, size)
      checksum <- decode_numbers(utils::tail(bytes, 4), "u", 2, "big")
      if (!identical(adler32(c(start, rest)), checksum)) refuse_damaged()
      list(type = "array", bytes = rest)
    }
  })
}

# Gives the array's `name` and `value`.
read_mat_array <- function(element, reading, depth) {
  if (element$type != "array") refuse_damaged()
  if (length(element$bytes) == 0) {
    return(list(name = "", value = numeric()))
  }
  check_depth(depth)
  connection <- rawConnection(element$bytes)
  on.exit(close(connection))
  take <- function() next_mat_element(connection, length(element$bytes), reading$endian)
  flags <- mat_counts(take(), reading)[1]
  class <- mat_classes[match(flags %% 256, seq_along(mat_classes))]
  if (is.na(class)) refuse_damaged()
  shape <- if (class != "opaque") mat_counts(take(), reading)
  name <- decode_names(take()$bytes)
  value <- if (flags %/% 0x800 %% 2 == 1) {
    complex_numbers()
  } else {
    switch(class,
      cell = read_mat_items(take, prod(shape), reading, depth),
      struct = read_mat_structs(take, prod(shape), reading, depth),
      char = read_mat_text(take(), shape[1], reading),
      sparse = read_mat_sparse(take, shape[1], is_logical = flags %/% 0x200 %% 2 == 1, reading),
      numeric = reading$reserve(8 * prod(shape)) %||% read_mat_dense(take(), shape, reading),
      matlab_object()
    )
  }
  list(name = name, value = value)
}

matlab_object <- function() passed_over("is a MATLAB object, such as a table, and not an array")

mat_numbers <- function(element, reading) {
  if (!grepl("^[iuf][1248]$", element$type)) refuse_damaged()
  size <- as.numeric(substring(element$type, 2))
  decode_numbers(element$bytes, substr(element$type, 1, 1), size, reading$endian)
}

mat_counts <- function(element, reading) {
  counts <- if (length(element$bytes) <= 256) mat_numbers(element, reading)
  if (length(counts) == 0 || !are_counts(counts, 0, .Machine$integer.max)) refuse_damaged()
  counts
}

decode_names <- function(bytes, width = length(bytes)) {
  if (length(bytes) == 0) "" else decode_strings(bytes, "S", width)
}

read_mat_dense <- function(element, shape, reading) {
  values <- mat_numbers(element, reading)
  if (length(values) != prod(shape)) refuse_damaged()
  dim(values) <- shape
  values
}

read_mat_items <- function(take, count, reading, depth) {
  reading$reserve(count * item_bytes) %||%
    lapply(seq_len(count), function(i) read_mat_array(take(), reading, depth + 1)$value)
}

read_mat_structs <- function(take, count, reading, depth) {
  width <- mat_counts(take(), reading)[1]
  bytes <- take()$bytes
  if (length(bytes) == 0) {
    return(list())
  }
  if (!isTRUE(length(bytes) %% width == 0) || length(bytes) > 2^22) refuse_damaged()
  fields <- decode_names(bytes, width)
  items <- read_mat_items(take, count * length(fields), reading, depth)
  if (is_passed_over(items)) {
    return(items)
  }
  structs <- split(items, rep(seq_len(count), each = length(fields)))
  struct_array(lapply(structs, rlang::set_names, fields))
}

struct_array <- function(structs) if (length(structs) == 1) structs[[1]] else unname(structs)

read_mat_text <- function(element, rows, reading) {
  bits <- switch(element$type, u2 = , utf16 = 16, utf32 = 32)
  encoding <- if (is.null(bits)) "UTF-8" else unicode_encoding(bits, reading$endian)
  reading$reserve(rows * string_bytes + 64 * length(element$bytes)) %||% {
    units <- iconv(list(element$bytes), encoding, "UTF-32LE", sub = "", toRaw = TRUE)[[1]]
    text_rows(decode_numbers(units, "u", 4, "little"), max(1, rows))
  }
}

text_rows <- function(codes, rows) {
  row <- factor(rep_len(seq_len(rows), length(codes)), seq_len(rows))
  text <- vapply(split(codes[codes > 0], row[codes > 0]), intToUtf8, "",
    allow_surrogate_pairs = TRUE
  )
  unname(trimws(text, "right"))
}

read_mat_sparse <- function(take, height, is_logical, reading) {
  next_numbers <- function() {
    element <- take()
    if (!is.null(reading$reserve(8 * length(element$bytes)))) refuse_damaged()
    mat_numbers(element, reading)
  }
  rows <- next_numbers()
  starts <- next_numbers()
  dense_matrix(height, rows, starts, if (is_logical) 1 + 0 * rows else next_numbers(), reading)
}

# Compressed columns: `starts` counts the entries before each column, and `rows` start from 0.
dense_matrix <- function(height, rows, starts, values, reading) {
  is_sound <- length(starts) > 0 && are_counts(starts, 0, min(length(rows), length(values))) &&
    !is.unsorted(starts) && are_counts(rows[seq_len(max(starts))], 0, height - 1)
  if (!is_sound) refuse_damaged()
  reading$reserve(8 * height * (length(starts) - 1)) %||% {
    dense <- matrix(0, height, length(starts) - 1)
    columns <- rep(seq_len(ncol(dense)), diff(starts))
    dense[cbind(rows[seq_along(columns)] + 1, columns)] <- values[seq_along(columns)]
    dense
  }
}
