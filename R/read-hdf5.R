# HDF5 files, as h5py, rsatoolbox and NetCDF-4 write them.

# `read_node(object, key, reading)` turns an open group or data set into a tree. `key` holds the
# names that lead to it.
read_hdf5 <- function(path, reading, read_node = read_hdf5_node) {
  require_package("hdf5r", "Reading an HDF5, NetCDF or MATLAB 7.3 file")
  file <- tryCatch(hdf5r::H5File$new(path, mode = "r"), error = refuse_hdf5)
  # The file stays locked until hdf5r's finalisers have closed every object in it.
  on.exit(file$close())
  on.exit(gc(), add = TRUE)
  reading$entered <- new.env()
  read_node(file, NULL, reading)
}

# The library reports its call stack, with the cause last if R has not cut it off.
refuse_hdf5 <- function(error) {
  said <- sub("(?s).*line [0-9]+: ([^\n]*).*", "\\1", conditionMessage(error), perl = TRUE)
  fail("file", "It is damaged, still open for writing, or too new for hdf5r, which h5py's
    {.code libver='earliest'} avoids. HDF5 says: {said}.", cause = said)
}

read_hdf5_children <- function(group, key, reading, read_node, names = hdf5_names(group)) {
  check_depth(length(key))
  # Links can form circles, so each group is entered once.
  address <- toString(lapply(group$obj_info()[c("fileno", "addr")], as.character))
  if (!is.null(reading$entered[[address]])) {
    return(passed_over(paste("is another link to", reading$entered[[address]])))
  }
  assign(address, paste0("/", paste(key, collapse = "/")), reading$entered)
  read_child <- function(name) {
    if (!group$path_valid(name)) {
      return(passed_over("is a link to something that is not there"))
    }
    object <- group[[name]]
    key <- c(key, as_utf8(name))
    bytes <- if (inherits(object, "H5D")) 8 * prod(object$dims) else 2^20
    is_wanted <- !inherits(object, "H5T") && reading$wanted(paste(key, collapse = "/"), bytes)
    if (is_wanted) read_node(object, key, reading)
  }
  lapply(rlang::set_names(names, as_utf8), function(name) {
    within_part(name, tryCatch(read_child(name), simpleError = refuse_hdf5))
  })
}

hdf5_names <- function(group) names(group)[natural_order(names(group))]

hdf5_attribute <- function(object, name) if (object$attr_exists(name)) object$attr_open(name)$read()

read_hdf5_node <- function(object, key, reading) {
  # Attributes may name the stimuli or the distance.
  notes <- lapply(rlang::set_names(hdf5r::h5attr_names(object)), function(name) {
    value <- try_or_null(hdf5_attribute(object, name))
    if (is.character(value)) as_utf8(c(value)) else if (is.numeric(value)) as.double(value)
  })
  contents <- if (inherits(object, "H5D")) {
    # HDF5 counts dimensions as C does, and hdf5r reverses them.
    values <- read_hdf5_values(object, reading)
    with_netcdf_axes(if (is.array(values)) aperm(values) else values, object, notes)
  } else if (all(c("dissimilarities", "rdm_descriptors") %in% names(object))) {
    reading$wanted <- function(key, bytes) TRUE
    from_rsatoolbox(read_hdf5_children(object, key, reading, read_hdf5_node))
  } else {
    with_coordinates(read_hdf5_children(object, key, reading, read_hdf5_node))
  }
  if (!is.null(contents)) structure(contents, notes = notes)
}

read_hdf5_values <- function(dataset, reading) {
  type <- dataset$get_type()
  class <- as.character(type$get_class())
  count <- as.double(dataset$get_space()$get_simple_extent_npoints())
  if (!dataset$get_create_plist()$all_filters_avail()) {
    refuse_part("It needs a filter that hdf5r lacks: write it with compression='gzip'.")
  }
  values <- if (count == 0) {
    return(numeric())
  } else if (class == "H5T_STRING") {
    reading$reserve(count * (string_bytes + type$get_size(variable_as_inf = FALSE)))
    as_utf8(c(dataset$read()))
  } else if (inherits(type, c("H5T_INTEGER", "H5T_FLOAT", "H5T_LOGICAL"))) {
    reading$reserve(8 * count)
    # HDF5 converts every width to double itself, where hdf5r would round or overflow.
    dataset$read_low_level(mem_type = hdf5r::h5types$H5T_NATIVE_DOUBLE)
  } else {
    return(passed_over(paste("holds complex numbers, records or another unsupported type:", class)))
  }
  if (length(dataset$dims) > 1) dim(values) <- dataset$dims
  values
}
