# HDF5 files, as h5py and Python's rsatoolbox write them.

# `read_node(object, key, reading)` turns an open group or data set into a tree. `key` holds the
# names that lead to it.
read_hdf5 <- function(path, reading, read_node = read_hdf5_node) {
  require_package("hdf5r", "Reading an HDF5 or MATLAB 7.3 file")
  file <- tryCatch(hdf5r::H5File$new(path, mode = "r"), error = function(error) {
    fail("file", "It {unclass(hdf5_problem(error))}.")
  })
  # The file stays locked until hdf5r's finalisers have closed every object in it.
  on.exit({
    file$close()
    gc()
  })
  # Links can form circles, so each container is entered once.
  entered <- new.env()
  reading$enter <- function(object, key) {
    check_depth(length(key))
    address <- toString(lapply(object$obj_info()[c("fileno", "addr")], as.character))
    if (!is.null(entered[[address]])) {
      return(passed_over(paste("is another link to", entered[[address]])))
    }
    assign(address, paste0("/", paste(key, collapse = "/")), entered)
    NULL
  }
  read_node(file, NULL, reading)
}

# The library reports its call stack, with the cause last if R has not cut it off.
hdf5_problem <- function(error) {
  lines <- strsplit(conditionMessage(error), "\n", fixed = TRUE)[[1]]
  causes <- c(
    "version|to open object" = "may be too new for hdf5r: write it with libver='earliest'",
    "unable to lock|already open" = "is still open for writing",
    "." = "is truncated or damaged"
  )
  cause <- Find(function(pattern) any(grepl(pattern, lines)), names(causes))
  said <- sub(".*line [0-9]+: ", "", lines[max(1, grep("error #.*line [0-9]+: ", lines))])
  passed_over(paste0(causes[[cause]], " (HDF5 says: ", said, ")"))
}

read_hdf5_children <- function(group, key, reading, read_node, names = hdf5_names(group)) {
  read_child <- function(name) {
    if (!group$path_valid(name)) {
      return(passed_over("is a link to something that is not there"))
    }
    object <- group[[name]]
    key <- c(key, as_utf8(name))
    bytes <- if (inherits(object, "H5D")) 8 * prod(object$dims) else Inf
    if (reading$wanted(paste(key, collapse = "/"), bytes)) read_node(object, key, reading)
  }
  reading$enter(group, key) %||% lapply(rlang::set_names(names, as_utf8), function(name) {
    tryCatch(read_child(name), simpleError = hdf5_problem)
  })
}

hdf5_names <- function(group) {
  names <- names(group)
  names[natural_order(names)]
}

hdf5_attribute <- function(object, name) {
  if (object$attr_exists(name)) object$attr_open(name)$read()
}

# The attributes that hold text or numbers, which may name the stimuli or the distance.
hdf5_notes <- function(object) {
  lapply(rlang::set_names(hdf5r::h5attr_names(object)), function(name) {
    value <- try_or_null(hdf5_attribute(object, name))
    if (is.character(value)) as_utf8(c(value)) else if (is.numeric(value)) as.double(value)
  })
}

read_hdf5_node <- function(object, key, reading) {
  if (inherits(object, "H5D")) {
    # HDF5 counts dimensions as C does, and hdf5r reverses them.
    values <- read_hdf5_values(object, reading)
    return(structure(if (is.array(values)) aperm(values) else values, notes = hdf5_notes(object)))
  }
  if (!inherits(object, c("H5File", "H5Group"))) {
    return(NULL)
  }
  is_rdms <- all(c("dissimilarities", "rdm_descriptors", "pattern_descriptors") %in% names(object))
  if (is_rdms) reading$wanted <- function(key, bytes) TRUE
  contents <- read_hdf5_children(object, key, reading, read_hdf5_node)
  if (is_rdms && is.list(contents)) contents <- from_rsatoolbox(contents)
  structure(contents, notes = hdf5_notes(object))
}

read_hdf5_values <- function(dataset, reading) {
  type <- dataset$get_type()
  class <- as.character(type$get_class())
  count <- as.double(dataset$get_space()$get_simple_extent_npoints())
  if (count == 0) {
    return(numeric())
  }
  if (!dataset$get_create_plist()$all_filters_avail()) {
    return(passed_over("needs a filter that hdf5r lacks: write it with compression='gzip'"))
  }
  # MATLAB's names for the two parts, and h5py's.
  if (class == "H5T_COMPOUND" && toString(type$get_cpd_labels()) %in% c("real, imag", "r, i")) {
    return(complex_numbers())
  }
  values <- if (class == "H5T_STRING") {
    reading$reserve(count * (string_bytes + type$get_size(variable_as_inf = FALSE))) %||%
      as_utf8(c(dataset$read()))
  } else if (inherits(type, c("H5T_INTEGER", "H5T_FLOAT", "H5T_LOGICAL"))) {
    # HDF5 converts every width to double itself, where hdf5r would round or overflow.
    reading$reserve(8 * count) %||%
      dataset$read_low_level(mem_type = hdf5r::h5types$H5T_NATIVE_DOUBLE)
  } else {
    passed_over(paste("has the unsupported HDF5 type", class))
  }
  if (!is_passed_over(values) && length(dataset$dims) > 1) dim(values) <- dataset$dims
  values
}

# rsatoolbox keeps a condensed RDM in each row, and what describes the rows in a group beside them.
from_rsatoolbox <- function(contents) {
  if (!is.matrix(contents$dissimilarities)) {
    return(contents$dissimilarities)
  }
  rdms <- asplit(contents$dissimilarities, 1)
  descriptors <- Filter(
    function(x) is.atomic(x) && length(x) == length(rdms), contents$rdm_descriptors
  )
  structs <- lapply(seq_along(rdms), function(i) {
    c(list(RDM = as.vector(rdms[[i]])), lapply(descriptors, `[`, i))
  })
  patterns <- lapply(contents$pattern_descriptors, join_strings)
  size <- condensed_size(ncol(contents$dissimilarities))
  patterns <- Filter(function(x) could_name(x, size), patterns[names(patterns) != "index"])
  stimuli <- Find(is_text, patterns) %||% Find(is.numeric, patterns)
  structure(structs, known = list(stimuli = if (!is.null(stimuli)) label_text(stimuli)))
}
