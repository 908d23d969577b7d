# MATLAB files of versions 5 to 7: a header, then a sequence of elements, each a type and bytes.
# An array is an element whose bytes are further elements: flags, dimensions, name, contents.

mat_types <- c(
  i1 = 1, u1 = 2, i2 = 3, u2 = 4, i4 = 5, u4 = 6, f4 = 7, f8 = 9, i8 = 12, u8 = 13,
  array = 14, compressed = 15, utf8 = 16, utf16 = 17, utf32 = 18
)
mat_classes <- c("cell", "struct", "object", "char", "sparse", rep("dense", 10), "object", "opaque")

read_mat <- function(path, reading) {
  signature <- paste(bytes_at(path, 124, 4), collapse = "")
  if (signature == "0002494d") {
    return(read_hdf5(path, reading, read_mat73_node))
  }
  reading$endian <- switch(signature, `0001494d` = "little", `01004d49` = "big", fail(
    "file", "It does not start as MATLAB's files do: write it with {.code save -v7}."
  ))
  connection <- file(path, "rb", raw = TRUE)
  on.exit(close(connection))
  seek(connection, 128)
  variables <- list()
  while (seek(connection) < file.size(path)) {
    element <- next_mat_element(connection, file.size(path), reading$endian)
    if (element$type == "compressed") element <- inflate_mat_element(element$bytes, reading)
    variable <- read_mat_array(element, reading, depth = 1)
    # The variable without a name is MATLAB's own store of objects.
    if (variable$name != "") variables[variable$name] <- list(variable$value)
  }
  variables
}

next_mat_element <- function(connection, end, endian) {
  next_number <- function() decode_numbers(take_bytes(connection, 4), "u", 4, endian)
  tag <- next_number()
  type <- names(mat_types)[match(tag %% 65536, mat_types)]
  # Up to four bytes share eight with their type and size.
  is_small <- tag >= 65536
  size <- if (is_small) tag %/% 65536 else next_number()
  if (is.na(type) || seek(connection) + size > end) refuse_damaged()
  bytes <- readBin(connection, "raw", size)
  if (type != "compressed") readBin(connection, "raw", (4 * is_small - size) %% 8)
  list(type = type, bytes = bytes)
}

# memDecompress() in R 4.2 has no limit, and fills the memory if a stream ends early. So the zlib
# stream is read as a gzip file, which leaves its checksum to us.
inflate_mat_element <- function(bytes, reading) {
  copy <- tempfile()
  on.exit(unlink(copy))
  writeBin(c(as.raw(c(0x1f, 0x8b, 8, rep(0, 7))), bytes[-(1:2)]), copy)
  connection <- gzfile(copy, "rb")
  on.exit(close(connection), add = TRUE, after = FALSE)
  take <- \(count) tryCatch(suppressWarnings(take_bytes(connection, count)), error = refuse_damaged)
  start <- take(8)
  size <- decode_numbers(start, "u", 4, reading$endian)[2]
  reading$reserve(size)
  rest <- take(size)
  checksum <- decode_numbers(utils::tail(bytes, 4), "u", 2, "big")
  if (!identical(adler32(rest, adler32(start)), checksum)) refuse_damaged()
  list(type = "array", bytes = rest)
}

adler32 <- function(bytes, sums = c(0, 1)) {
  for (piece in block_ranges(length(bytes), 1, 2^16)) {
    running <- sums[2] + cumsum(as.double(bytes[piece]))
    sums <- c(sums[1] + sum(running), running[length(running)]) %% 65521
  }
  sums
}

# Gives the array's `name` and `value`.
read_mat_array <- function(element, reading, depth) {
  if (element$type != "array") refuse_damaged()
  end <- length(element$bytes)
  if (end == 0) {
    return(list(name = "", value = numeric()))
  }
  check_depth(depth)
  connection <- rawConnection(element$bytes)
  on.exit(close(connection))
  take <- function() next_mat_element(connection, end, reading$endian)
  flags <- mat_counts(take(), reading)[1]
  class <- mat_classes[match(flags %% 256, seq_along(mat_classes))]
  if (is.na(class)) refuse_damaged()
  shape <- if (class != "opaque") mat_counts(take(), reading)
  name <- decode_strings(c(take()$bytes, raw(1)), "S")
  is_wanted <- depth > 1 || reading$wanted(name, max(8 * prod(shape), end))
  value <- if (is_wanted) {
    switch(if (flags %/% 0x800 %% 2 == 1) "complex" else class,
      cell = read_mat_items(take, prod(shape), reading, depth),
      struct = read_mat_structs(take, prod(shape), reading, depth),
      char = read_mat_text(take(), shape[1], reading),
      sparse = read_mat_sparse(take, shape[1], is_logical = flags %/% 0x200 %% 2 == 1, reading),
      dense = `dim<-`(mat_numbers(take(), reading, prod(shape)), shape),
      complex = complex_numbers(),
      matlab_object()
    )
  }
  if (is_wanted && !is_passed_over(value) && seek(connection) < end) refuse_damaged()
  list(name = name, value = value)
}

matlab_object <- function() passed_over("is a MATLAB object, such as a table, and not an array")

mat_numbers <- function(element, reading, count = NA) {
  size <- if (grepl("^[iuf][1248]$", element$type)) as.numeric(substring(element$type, 2))
  if (is.null(size) || isTRUE(count * size != length(element$bytes))) refuse_damaged()
  reading$reserve(8 * length(element$bytes) / size)
  decode_numbers(element$bytes, substr(element$type, 1, 1), size, reading$endian)
}

mat_counts <- function(element, reading) {
  counts <- if (length(element$bytes) <= 256) mat_numbers(element, reading)
  if (length(counts) > 0 && are_counts(counts, 0, 2^31 - 1)) counts else refuse_damaged()
}

read_mat_items <- function(take, count, reading, depth) {
  reading$reserve(count * item_bytes)
  lapply(seq_len(count), function(i) read_mat_array(take(), reading, depth + 1)$value)
}

read_mat_structs <- function(take, count, reading, depth) {
  width <- max(1, mat_counts(take(), reading)[1])
  bytes <- take()$bytes
  if (length(bytes) %% width != 0 || length(bytes) > 2^22) refuse_damaged()
  fields <- decode_strings(bytes, "S", width)
  items <- read_mat_items(take, count * length(fields), reading, depth)
  structs <- split(items, (seq_along(items) - 1) %/% length(fields))
  struct_array(lapply(structs, rlang::set_names, fields))
}

struct_array <- function(structs) if (length(structs) == 1) structs[[1]] else unname(structs)

read_mat_text <- function(element, rows, reading) {
  bits <- switch(element$type, u2 = , utf16 = 16, utf32 = 32)
  encoding <- if (is.null(bits)) "UTF-8" else unicode_encoding(bits, reading$endian)
  reading$reserve(rows * string_bytes + 64 * length(element$bytes))
  units <- iconv(list(element$bytes), encoding, "UTF-32LE", sub = "", toRaw = TRUE)[[1]]
  text_rows(decode_numbers(units, "u", 4, "little"), max(1, rows))
}

text_rows <- function(codes, rows) {
  row <- factor(rep_len(seq_len(rows), length(codes)), seq_len(rows))
  codes <- unname(split(codes[codes > 0], row[codes > 0]))
  trimws(vapply(codes, intToUtf8, "", allow_surrogate_pairs = TRUE), "right")
}

read_mat_sparse <- function(take, height, is_logical, reading) {
  rows <- mat_numbers(take(), reading)
  starts <- mat_numbers(take(), reading)
  values <- if (is_logical) 1 + 0 * rows else mat_numbers(take(), reading)
  dense_matrix(height, rows, starts, values, reading)
}

# Compressed columns: `starts` counts the entries before each column, and `rows` start from 0.
# SciPy may list a cell twice, and means the sum.
dense_matrix <- function(height, rows, starts, values, reading) {
  is_sound <- length(starts) > 0 && are_counts(starts, 0, min(length(rows), length(values))) &&
    !is.unsorted(starts) && are_counts(rows[seq_len(max(starts))], 0, height - 1)
  if (!is_sound) refuse_damaged()
  reading$reserve(8 * height * (length(starts) - 1))
  dense <- matrix(0, height, length(starts) - 1)
  columns <- rep(seq_len(ncol(dense)), diff(starts))
  cells <- rows[seq_along(columns)] + 1 + height * (columns - 1)
  replace(dense, unique(cells), rowsum(values[seq_along(cells)], cells, reorder = FALSE))
}
