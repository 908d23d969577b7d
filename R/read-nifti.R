# NIfTI images, through RNifti. Masks and further files are matched to the first by place.

nifti_ending <- "[.](nii|hdr|img)([.]gz)?$"

is_nifti <- function(path) {
  is.character(path) && length(path) > 0 && all(grepl(nifti_ending, path, ignore.case = TRUE))
}

read_nifti <- function(path, mask) {
  require_package("RNifti", "Reading NIfTI files")
  image <- open_nifti(path[1])
  space <- image$space
  places <- arrayInd(seq_len(prod(space$size)), space$size) - 1L
  if (!is.null(mask)) places <- places[is_in_mask(mask, places, space), , drop = FALSE]
  parts <- lapply(seq_along(path), function(k) {
    volumes_at(if (k == 1) image else open_nifti(path[k]), places, space, path[k])
  })
  values <- if (length(path) == 1) parts[[1]] else do.call(rbind, parts)
  files <- names(path) %||% sub(nifti_ending, "", basename(path), ignore.case = TRUE)
  is_file_each <- nrow(values) == length(path) && !anyDuplicated(files)
  new_volumes(`dimnames<-`(values, list(if (is_file_each) files, voxel_names(places))), space)
}

# The `values` stay in the file's own type, outside R's memory.
open_nifti <- function(path) {
  if (!file.exists(path)) fail("file", "Cannot find {.file {path}}.")
  with_heading(cli::format_inline("Cannot read {.file {path}}."), {
    # Asked for x.nii.gz, RNifti would take the values from an x.nii beside it.
    if (endsWith(path, ".nii.gz") && file.exists(sub(".gz$", "", path))) {
      file.copy(path, path <- tempfile(fileext = ".nii.gz"))
      on.exit(unlink(path))
    }
    values <- RNifti::readNifti(path, internal = TRUE)
    if (!is.double(values[1] + 0) || inherits(values[1], "rgbArray")) {
      fail("file", "It holds colours or complex numbers.")
    }
    if (prod(dim(values)) >= 2^31) fail("file", "It has over 2 billion values: split it by run.")
    affine <- RNifti::xform(values, useQuaternionFirst = FALSE)
    millimetres <- switch(RNifti::pixunits(values)[1], m = 1e3, um = 1e-3, 1)
    list(values = values, space = list(
      size = c(dim(values), 1L, 1L)[1:3], affine = affine[, ] * c(rep(millimetres, 3), 1),
      code = attr(affine, "code")
    ))
  })
}

volumes_at <- function(image, places, space, path) {
  places <- move_places(places, space, image$space)
  cells <- voxel_cells(round(places), image$space)
  if (anyNA(cells) || !are_on_grid(places)) {
    fail("space", "{.file {path}} does not have the voxels of the first file: resample it first.")
  }
  size <- prod(image$space$size)
  values <- matrix(0, prod(dim(image$values)) / size, length(cells))
  for (block in block_ranges(nrow(values), 1, 16)) {
    values[block, ] <- image$values[rep(cells, each = length(block)) + (block - 1) * size]
  }
  values
}

# A voxel is in the mask if its centre is.
is_in_mask <- function(mask, places, space) {
  if (is_nifti(mask) && length(mask) == 1) {
    image <- open_nifti(mask)
    places <- move_places(places, space, image$space)
    if (!are_on_grid(places)) notify("mask", "The mask has another grid, and was resampled.")
    mask <- image$values
    space <- image$space
  }
  if (!identical(c(dim(mask), 1L, 1L, 1L)[1:4], c(space$size, 1L))) {
    refuse_argument(mask, "a NIfTI file of one volume, or an array of the volumes' size", "mask")
  }
  inside <- which(c(mask[] != 0)[voxel_cells(round(places), space)])
  if (length(inside) == 0) fail("space", "None of the volumes' voxels lies in {.arg mask}.")
  inside
}
