# MATLAB 7.3 files are HDF5 with attributes that give each object's MATLAB class. MATLAB and hdf5r
# both reverse HDF5's dimensions, so arrays arrive the right way round.

read_mat73_node <- function(object, key, reading) {
  class <- c(hdf5_attribute(object, "MATLAB_class"), "struct")[1]
  # Any field may name a struct, so all of a variable is read.
  if (!is.null(key)) reading$wanted <- function(key, bytes) TRUE
  if (!grepl("^(struct|cell|char|logical|double|single|u?int[0-9]+|canonical empty)$", class)) {
    matlab_object()
  } else if (object$attr_exists("MATLAB_empty")) {
    numeric()
  } else if (object$attr_exists("MATLAB_sparse")) {
    parts <- read_hdf5_children(object, key, reading, read_hdf5_node)
    height <- as.numeric(hdf5_attribute(object, "MATLAB_sparse"))
    dense_matrix(height, as.double(parts$ir), parts$jc, as.double(parts$data), reading)
  } else if (!inherits(object, "H5D")) {
    read_mat73_struct(object, key, reading)
  } else if (class == "cell") {
    read_mat73_cells(object, key, reading)
  } else {
    values <- read_hdf5_values(object, reading)
    if (class == "char" && is.numeric(values)) text_rows(c(values), object$dims[1]) else values
  }
}

read_mat73_cells <- function(dataset, key, reading) {
  check_depth(length(key))
  reading$reserve(prod(dataset$dims) * item_bytes)
  lapply(dataset$read_low_level()$dereference(obj = dataset), read_mat73_node, c(key, ""), reading)
}

# In a struct array each field is a data set of references with no class of its own.
read_mat73_struct <- function(group, key, reading) {
  fields <- grep("^#", hdf5_names(group), value = TRUE, invert = TRUE)
  declared <- vapply(hdf5_attribute(group, "MATLAB_fields"), paste, "", collapse = "")
  fields <- fields[order(match(fields, declared))]
  if (is.null(key) || length(fields) == 0 || group[[fields[1]]]$attr_exists("MATLAB_class")) {
    return(read_hdf5_children(group, key, reading, read_mat73_node, fields))
  }
  columns <- read_hdf5_children(group, key, reading, read_mat73_cells, fields)
  struct_array(lapply(seq_along(columns[[1]]), function(i) lapply(columns, `[[`, i)))
}
