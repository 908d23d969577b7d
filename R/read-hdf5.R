# HDF5 files, as h5py and Python's rsatoolbox write them.

# `read_node(object, key, wanted)` turns an open group or data set into a tree.
read_hdf5 <- function(path, wanted, read_node) {
  require_package("hdf5r", "Reading an HDF5 or MATLAB 7.3 file")
  tryCatch(
    {
      file <- hdf5r::H5File$new(path, mode = "r")
      # The file stays locked until hdf5r's finalisers have closed every object in it.
      on.exit({
        file$close()
        gc()
      })
      read_node(file, NULL, wanted)
    },
    simpleError = function(error) {
      fail("file", c(
        "It is truncated or damaged, still open for writing, or needs a missing HDF5 filter.",
        i = "HDF5 says: {hdf5_cause(conditionMessage(error))}"
      ))
    }
  )
}

# The library reports its whole call stack, with the cause last.
hdf5_cause <- function(message) {
  lines <- strsplit(message, "\n", fixed = TRUE)[[1]]
  sub(".*line [0-9]+: ", "", lines[max(1, grep("error #", lines, fixed = TRUE))])
}

read_hdf5_children <- function(group, key, wanted, read_node, names = hdf5_names(group)) {
  lapply(rlang::set_names(names), function(name) {
    key <- paste(c(key, name), collapse = "/")
    if (wanted(key)) read_node(group[[name]], key, wanted)
  })
}

hdf5_names <- function(group) {
  names <- names(group)
  names[natural_order(names)]
}

hdf5_attribute <- function(object, name) {
  if (object$attr_exists(name)) object$attr_open(name)$read()
}

read_hdf5_node <- function(object, key, wanted) {
  if (inherits(object, "H5D")) {
    # HDF5 counts dimensions as C does, and hdf5r reverses them.
    values <- read_hdf5_values(object)
    return(if (is.array(values)) aperm(values) else values)
  }
  if (!inherits(object, c("H5File", "H5Group"))) {
    return(NULL)
  }
  if (all(c("dissimilarities", "rdm_descriptors", "pattern_descriptors") %in% names(object))) {
    return(from_rsatoolbox(read_hdf5_children(object, key, function(key) TRUE, read_hdf5_node)))
  }
  read_hdf5_children(object, key, wanted, read_hdf5_node)
}

read_hdf5_values <- function(dataset) {
  type <- dataset$get_type()
  class <- as.character(type$get_class())
  is_boolean <- class == "H5T_ENUM" && inherits(type, "H5T_LOGICAL")
  count <- dataset$get_space()$get_simple_extent_npoints()
  if (count == 0) {
    return(numeric())
  }
  if (class == "H5T_STRING") {
    return(iconv(c(dataset$read()), "UTF-8", "UTF-8", sub = "byte"))
  }
  # MATLAB's names for the two parts, and h5py's.
  if (class == "H5T_COMPOUND" && toString(type$get_cpd_labels()) %in% c("real, imag", "r, i")) {
    return(complex_numbers())
  }
  if (!class %in% c("H5T_INTEGER", "H5T_FLOAT") && !is_boolean) {
    return(unreadable(paste("has the unsupported HDF5 type", class)))
  }
  # HDF5 converts every width to double itself, where hdf5r would round or overflow.
  values <- dataset$read_low_level(mem_type = hdf5r::h5types$H5T_NATIVE_DOUBLE)
  if (length(dataset$dims) > 1) dim(values) <- dataset$dims
  values
}

# rsatoolbox keeps a condensed RDM in each row, and what describes the rows in a group beside them.
from_rsatoolbox <- function(contents) {
  rdms <- asplit(contents$dissimilarities, 1)
  descriptors <- Filter(
    function(x) is.atomic(x) && length(x) == length(rdms), contents$rdm_descriptors
  )
  size <- condensed_size(ncol(contents$dissimilarities))
  is_name <- function(x) is_text(x) && length(x) == size && !anyDuplicated(x)
  structs <- lapply(seq_along(rdms), function(i) {
    c(list(RDM = as.vector(rdms[[i]])), lapply(descriptors, `[`, i))
  })
  structure(structs, stimuli = Find(is_name, contents$pattern_descriptors))
}
