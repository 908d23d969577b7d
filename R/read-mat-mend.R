# R.matlab ignores checksums, keeps 32 bits of wide integers, and stops at objects and at text
# outside ASCII. These functions hand it each variable in a form that it reads correctly.
# An element is a type and bytes; an array is an element whose bytes are further elements:
# flags, dimensions, name, contents.

mat_types <- c(
  int8 = 1, uint8 = 2, uint16 = 4, int32 = 5, uint32 = 6, double = 9, int64 = 12, uint64 = 13,
  array = 14, compressed = 15, utf8 = 16, utf16 = 17, utf32 = 18
)
mat_classes <- c(cell = 1, struct = 2, char = 4, sparse = 5, double = 6, opaque = 17)
mat_object_classes <- c(3, 16, 17)
mat_complex_flag <- 0x800

split_mat_elements <- function(bytes, endian) {
  connection <- rawConnection(bytes)
  on.exit(close(connection))
  take <- function(size) {
    if (seek(connection) + size > length(bytes)) fail("file", "It is truncated or damaged.")
    readBin(connection, "raw", size)
  }
  elements <- list()
  while (seek(connection) < length(bytes)) {
    tag <- decode_numbers(take(4), "u", 4, endian)
    type <- tag %% 65536
    # Up to four bytes share eight with their type and size.
    is_small <- tag >= 65536
    size <- if (is_small) tag %/% 65536 else decode_numbers(take(4), "u", 4, endian)
    elements[[length(elements) + 1]] <- list(type = type, bytes = take(size))
    if (type != mat_types[["compressed"]]) readBin(connection, "raw", (4 * is_small - size) %% 8)
  }
  elements
}

join_mat_element <- function(element, endian) {
  size <- length(element$bytes)
  c(writeBin(as.integer(c(element$type, size)), raw(), endian = endian), element$bytes,
    raw(-size %% 8))
}

inflate_mat_element <- function(element, endian) {
  if (element$type == mat_types[["compressed"]]) {
    element <- split_mat_elements(inflate(element$bytes), endian)[[1]]
  }
  if (element$type != mat_types[["array"]]) fail("file", "It is damaged: a variable is no array.")
  element
}

mat_class <- function(parts, endian) decode_numbers(parts[[1]]$bytes, "u", 4, endian)[1] %% 256

mat_array_name <- function(parts, endian) {
  has_dimensions <- mat_class(parts, endian) != mat_classes[["opaque"]]
  rawToChar(parts[[2 + has_dimensions]]$bytes)
}

mat_integers <- function(type, values, endian) {
  list(type = mat_types[[type]], bytes = writeBin(as.integer(values), raw(), endian = endian))
}

mend_mat_array <- function(parts, endian) {
  if (length(parts) == 0 || mat_class(parts, endian) %in% mat_object_classes) {
    parts <- list(
      mat_integers("uint32", c(mat_classes[["double"]], 0), endian),
      mat_integers("int32", c(0, 0), endian), mat_integers("int8", NULL, endian),
      mat_integers("double", NULL, endian)
    )
  }
  if (is_complex_sparse(parts, endian)) parts <- as_complex_scalar(parts, endian)
  class <- mat_class(parts, endian)
  parts[[2]]$type <- mat_types[["int32"]]
  if (class == mat_classes[["char"]]) {
    parts <- mend_mat_text(parts, endian)
  } else if (class >= mat_classes[["sparse"]]) {
    parts <- mend_mat_numbers(parts, class, endian)
  }
  pieces <- lapply(parts, function(part) {
    if (part$type != mat_types[["array"]]) {
      return(join_mat_element(part, endian))
    }
    mend_mat_array(split_mat_elements(part$bytes, endian), endian)
  })
  join_mat_element(list(type = mat_types[["array"]], bytes = do.call(c, pieces)), endian)
}

is_complex_sparse <- function(parts, endian) {
  flags <- decode_numbers(parts[[1]]$bytes, "u", 4, endian)[1]
  mat_class(parts, endian) == mat_classes[["sparse"]] && flags %/% mat_complex_flag %% 2 == 1
}

# R.matlab stops at a complex sparse matrix. A complex zero in its place is refused by name later.
as_complex_scalar <- function(parts, endian) {
  zero <- mat_integers("int32", 0, endian)
  list(
    mat_integers("uint32", c(mat_classes[["double"]] + mat_complex_flag, 0), endian),
    mat_integers("int32", c(1, 1), endian), parts[[3]], zero, zero
  )
}

mend_mat_numbers <- function(parts, class, endian) {
  is_dense <- class != mat_classes[["sparse"]]
  if (is_dense) parts[[1]]$bytes[if (endian == "big") 4 else 1] <- as.raw(mat_classes[["double"]])
  for (i in seq_along(parts)[-seq_len(if (is_dense) 3 else 5)]) {
    type <- names(mat_types)[match(parts[[i]]$type, mat_types)]
    if (grepl("int(32|64)", type)) {
      size <- if (endsWith(type, "32")) 4 else 8
      values <- decode_numbers(parts[[i]]$bytes, substr(type, 1, 1), size, endian)
      bytes <- writeBin(values, raw(), endian = endian)
      parts[[i]] <- list(type = mat_types[["double"]], bytes = bytes)
    }
  }
  parts
}

# R.matlab takes a byte for a character, so each row becomes UTF-8 with its length in bytes.
mend_mat_text <- function(parts, endian) {
  encoding <- switch(names(mat_types)[match(parts[[4]]$type, mat_types)],
    uint16 = , utf16 = unicode_encoding(16, endian), utf32 = unicode_encoding(32, endian), "UTF-8"
  )
  units <- iconv(list(parts[[4]]$bytes), encoding, "UTF-32LE", sub = "", toRaw = TRUE)[[1]]
  rows <- max(1, decode_numbers(parts[[2]]$bytes, "i", 4, endian)[1])
  text <- lapply(text_rows(decode_numbers(units, "u", 4, "little"), rows), charToRaw)
  width <- max(lengths(text))
  padded <- lapply(text, function(row) c(row, rep(charToRaw(" "), width - length(row))))
  parts[[2]] <- mat_integers("int32", c(rows, width), endian)
  parts[[4]] <- list(type = mat_types[["uint8"]], bytes = c(do.call(rbind, padded)))
  parts
}

text_rows <- function(codes, rows) {
  row <- factor((seq_along(codes) - 1) %% rows, seq_len(rows) - 1)
  text <- vapply(split(codes[codes > 0], row[codes > 0]), intToUtf8, "",
    allow_surrogate_pairs = TRUE
  )
  unname(trimws(text, "right"))
}
