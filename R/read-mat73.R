# MATLAB 7.3 files are HDF5 with attributes that give each object's MATLAB class. MATLAB and hdf5r
# both reverse HDF5's dimensions, so arrays arrive the right way round.

read_mat73_node <- function(object, key, wanted) {
  class <- c(hdf5_attribute(object, "MATLAB_class"), "struct")[1]
  if (!grepl("^(struct|cell|char|logical|double|single|u?int[0-9]+|canonical empty)$", class)) {
    matlab_object()
  } else if (object$attr_exists("MATLAB_empty")) {
    numeric()
  } else if (object$attr_exists("MATLAB_sparse")) {
    read_mat73_sparse(object)
  } else if (!inherits(object, "H5D")) {
    read_mat73_struct(object, key, wanted)
  } else if (class == "cell") {
    read_mat73_cells(object, key, wanted)
  } else if (class == "char") {
    text_rows(c(read_hdf5_values(object)), object$dims[1])
  } else {
    read_hdf5_values(object)
  }
}

read_mat73_cells <- function(dataset, key, wanted) {
  cells <- dataset$read_low_level()$dereference(obj = dataset)
  lapply(cells, read_mat73_node, key, wanted)
}

# In a struct array each field is a data set of references with no class of its own.
read_mat73_struct <- function(group, key, wanted) {
  fields <- grep("^#", hdf5_names(group), value = TRUE, invert = TRUE)
  declared <- vapply(hdf5_attribute(group, "MATLAB_fields"), paste, "", collapse = "")
  fields <- fields[order(match(fields, declared))]
  if (is.null(key)) {
    return(read_hdf5_children(group, key, wanted, read_mat73_node, fields))
  }
  # Any field may name the struct, so all of them are read.
  all_wanted <- function(key) TRUE
  if (length(fields) == 0 || group[[fields[1]]]$attr_exists("MATLAB_class")) {
    return(read_hdf5_children(group, key, all_wanted, read_mat73_node, fields))
  }
  columns <- read_hdf5_children(group, key, all_wanted, read_mat73_cells, fields)
  struct_array(lapply(seq_along(columns[[1]]), function(i) lapply(columns, `[[`, i)))
}

# Compressed columns: `jc` counts the entries before each column, and `ir` gives their rows.
read_mat73_sparse <- function(group) {
  parts <- read_hdf5_children(group, NULL, function(key) TRUE, read_hdf5_node)
  if (is.character(parts$data)) {
    return(parts$data)
  }
  dense <- matrix(0, as.numeric(hdf5_attribute(group, "MATLAB_sparse")), length(parts$jc) - 1)
  columns <- rep(seq_len(ncol(dense)), diff(parts$jc))
  dense[cbind(parts$ir[seq_along(columns)] + 1, columns)] <- parts$data[seq_along(columns)]
  dense
}
