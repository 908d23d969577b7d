# MATLAB files. Versions 5 to 7 are read by R.matlab, one checked variable at a time.

read_mat <- function(path, wanted) {
  connection <- file(path, "rb", raw = TRUE)
  on.exit(close(connection))
  header <- readBin(connection, "raw", 128)
  signature <- paste(header[125:128], collapse = "")
  if (signature == "0002494d") {
    return(read_hdf5(path, wanted, read_mat73_node))
  }
  if (!signature %in% c("0001494d", "01004d49")) {
    fail("file", c(
      "It does not start as a MATLAB file of version 5 to 7.3 does.",
      i = "In MATLAB or Octave, write it with {.code save -v7}."
    ))
  }
  require_package("R.matlab", "Reading a MATLAB file")
  endian <- if (signature == "0001494d") "little" else "big"
  elements <- split_mat_elements(readBin(connection, "raw", file.size(path)), endian)
  variables <- lapply(elements, read_mat_variable, header, endian, wanted)
  c(list(), unlist(variables, recursive = FALSE))
}

read_mat_variable <- function(element, header, endian, wanted) {
  parts <- split_mat_elements(inflate_mat_element(element, endian)$bytes, endian)
  name <- mat_array_name(parts, endian)
  if (name == "") {
    return(NULL) # MATLAB's own store of objects
  }
  value <- if (mat_class(parts, endian) %in% mat_object_classes) {
    matlab_object()
  } else if (wanted(name)) {
    bytes <- c(header, mend_mat_array(parts, endian))
    from_r_matlab(R.matlab::readMat(bytes, fixNames = FALSE, drop = FALSE)[[1]])
  }
  rlang::set_names(list(value), name)
}

matlab_object <- function() passed_over("is a MATLAB object, such as a table, and not an array")

# R.matlab wraps each cell and field in a list of one, and gives a struct array as a list with
# the fields along an extra first dimension.
from_r_matlab <- function(value) {
  if (!is.list(value)) {
    return(if (is.character(value)) c(value) else value)
  }
  items <- lapply(value, function(wrapped) from_r_matlab(wrapped[[1]]))
  fields <- rownames(value)
  if (is.null(fields)) {
    return(items)
  }
  element <- rep(seq_len(length(items) / length(fields)), each = length(fields))
  struct_array(lapply(split(items, element), rlang::set_names, fields))
}

struct_array <- function(structs) if (length(structs) == 1) structs[[1]] else unname(structs)
