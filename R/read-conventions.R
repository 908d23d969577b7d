# What rsatoolbox and NetCDF-4 mean by the contents of their HDF5 files.

# rsatoolbox keeps a condensed RDM in each row, and what describes the rows in a group beside them.
from_rsatoolbox <- function(contents) {
  rdms <- asplit(contents$dissimilarities, 1)
  about <- Filter(function(x) is.atomic(x) && length(x) == length(rdms), contents$rdm_descriptors)
  sites <- if (is_numbering(about[["voxel_index"]])) "voxel_index"
  if (!is.null(sites)) about$name <- label_text(about[[sites]])
  structs <- lapply(seq_along(rdms), function(i) c(list(RDM = c(rdms[[i]])), lapply(about, `[`, i)))
  patterns <- lapply(contents$pattern_descriptors, join_strings)
  size <- condensed_size(ncol(contents$dissimilarities))
  patterns <- Filter(function(x) could_name(x, size), patterns[names(patterns) != "index"])
  stimuli <- Find(is_text, patterns) %||% Find(is_text, lapply(patterns, label_text))
  structure(structs, known = list(stimuli = c(stimuli), sites = sites))
}

# A NetCDF variable names its `axes`, and may be packed. An axis without values is no variable.
with_netcdf_axes <- function(values, dataset, notes) {
  if (any(grepl("^This is a netCDF dimension", notes[["NAME"]]))) {
    return(NULL)
  }
  links <- try_or_null(hdf5_attribute(dataset, "DIMENSION_LIST"))
  name_of <- function(link) link$dereference(obj = dataset)[[1]]$get_obj_name()
  axes <- if (is.null(notes[["NAME"]])) try_or_null(vapply(c(links), name_of, "")) else notes$NAME
  if (length(axes) > 0 && is.numeric(values)) {
    values[values %in% c(notes[["_FillValue"]], notes[["missing_value"]])] <- NA
    values <- values * (notes[["scale_factor"]] %||% 1) + (notes[["add_offset"]] %||% 0)
  }
  structure(values, axes = if (length(axes) > 0) basename(axes))
}

# Variables along one axis are coordinates. Those along the stimuli's axis may name them.
with_coordinates <- function(contents) {
  axes <- lapply(contents, attr, "axes")
  for (name in names(contents)[lengths(axes) > 1]) {
    along <- c(grep("presentation|stim|image|trial|cond|item|obs", axes[[name]]), NA)[1]
    axis <- axes[[name]][along]
    own <- names(contents)[vapply(axes, identical, NA, axis)]
    label <- intersect(c("stimulus_id", "image_id", axis, own[length(own) == 1]), own)[1]
    stimuli <- if (!is.na(label)) label_text(c(contents[[label]]))
    attr(contents[[name]], "known") <- list(stimuli = stimuli, along = if (!is.na(along)) along)
  }
  if (any(lengths(axes) > 1)) contents[lengths(axes) != 1] else contents
}
