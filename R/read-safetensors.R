# The safetensors format: the length of a JSON header, the header, then the bare values.

safetensors_types <- c(
  F64 = "f8", F32 = "f4", F16 = "f2", BF16 = "B2", I64 = "i8", I32 = "i4", I16 = "i2", I8 = "i1",
  U64 = "u8", U32 = "u4", U16 = "u2", U8 = "u1", BOOL = "b1"
)

read_safetensors <- function(path, reading) {
  require_package("jsonlite", "Reading a safetensors file")
  size <- decode_numbers(bytes_at(path, 0, 8), "u", 8, "little")
  if (!isTRUE(size <= min(file.size(path) - 8, 1e8))) refuse_damaged()
  tensors <- parse_json_bytes(bytes_at(path, 8, size))
  if (!is_struct(tensors)) refuse_damaged()
  names <- setdiff(names(tensors)[natural_order(names(tensors))], "__metadata__")
  contents <- lapply(rlang::set_names(names), function(name) {
    within_part(name, read_tensor(path, name, tensors[[name]], 8 + size, reading))
  })
  # Metadata are strings, so a list of stimuli is kept as JSON within them.
  notes <- lapply(tensors[["__metadata__"]], function(text) {
    unlist(parse_json_bytes(charToRaw(toString(text)))) %||% text
  })
  structure(contents, notes = notes)
}

# NULL for what is not JSON.
parse_json_bytes <- function(bytes) try_or_null(jsonlite::parse_json(as_utf8(rawToChar(bytes))))

read_tensor <- function(path, name, tensor, start, reading) {
  if (!is.list(tensor) || !rlang::is_string(tensor[["dtype"]])) refuse_damaged()
  code <- safetensors_types[tensor[["dtype"]]]
  shape <- c(numeric(), unlist(tensor[["shape"]]))
  ends <- c(numeric(), unlist(tensor[["data_offsets"]]))
  if (!are_counts(c(shape, ends), 0, Inf) || length(ends) != 2) refuse_damaged()
  if (reading$wanted(name, if (is.na(code)) Inf else diff(ends))) {
    if (is.na(code)) refuse_part("It has the unsupported type {tensor$dtype}.")
    size <- as.numeric(substring(code, 2))
    if (diff(ends) != prod(shape) * size || start + ends[2] > file.size(path)) refuse_damaged()
    header <- list(offset = start + ends[1], shape = shape, kind = substr(code, 1, 1), size = size)
    read_stored_array(path, c(header, fortran = FALSE, endian = "little"), reading)
  }
}
