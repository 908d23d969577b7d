#' Write a map as a NIfTI file
#'
#' Puts a column of a result back where its voxels lie, for any viewer of brain images.
#'
#' @param x A result of [searchlight()], [test_sites()] or [fit_readout()] for responses that
#'   [read_features()] read from NIfTI files, or some of a table's rows.
#' @param path The file to write, ending in `.nii` or `.nii.gz`.
#' @param column A numeric column of the table, such as `"p_adjusted"`. For [fit_readout()], `"r2"`
#'   (its default) or `"unique"`.
#' @param ... Must be empty.
#' @return The `path`, invisibly. The file has the data's grid and affine, and a volume per model in
#'   the result's order. Voxels without a value are `NaN`, and never pass for a p-value of 0.
#' @seealso `vignette("brains")`
#' @examplesIf requireNamespace("RNifti", quietly = TRUE)
#' # Simulate a scan in which one corner tells two conditions apart.
#' betas <- array(rnorm(10 * 10 * 4 * 20), c(10, 10, 4, 20))
#' betas[1:4, 1:4, , c(TRUE, FALSE)] <- betas[1:4, 1:4, , c(TRUE, FALSE)] + 1
#' path <- tempfile(fileext = ".nii.gz")
#' RNifti::writeNifti(betas, path)
#'
#' map <- searchlight(diag(2), read_features(path), rep(1:2, 10), rep(1:10, each = 2),
#'   radius = 2, permutations = 199
#' )
#' plot(map)
#' write_map(map, tempfile(fileext = ".nii.gz"), "p_adjusted")
#' @export
write_map <- function(x, path, column = "estimate", ...) {
  check_dots(...)
  if (!grepl("[.]nii([.]gz)?$", check_string(path))) {
    refuse_argument(path, "a name that ends in .nii or .nii.gz", "path")
  }
  values <- map_values(x, column)
  space <- space_of(x, rownames(values)) %||% refuse_placeless()
  volumes <- matrix(NaN, prod(space$size), ncol(values))
  cells <- voxel_cells(voxel_places(rownames(values)), space)
  volumes[cells, ] <- replace(values, is.na(values), NaN)
  header <- nifti_header(space, ncol(values))
  write_whole(c(header, writeBin(c(volumes), raw(), endian = "little")), path)
  invisible(path)
}

# Voxels x models.
map_values <- function(x, column) {
  if (inherits(x, "repcompare_sites")) {
    return(as.matrix(usable_rows(x), column))
  }
  if (is.null(attr(x, "space")) || !is.list(x)) refuse_placeless()
  if (identical(column, "estimate")) column <- "r2"
  x[[check_choice(column, names(Filter(\(part) are_voxel_names(rownames(part)), unclass(x))))]]
}

refuse_placeless <- function() {
  fail("space", c(
    "{.arg x} does not say where its voxels lie.",
    i = "It must be a result for responses that {.fn read_features} read from NIfTI files.",
    i = "Subsetting and {.fn saveRDS} keep their places, but text files and {.fn merge} do not."
  ))
}

# NIfTI-1's header for doubles in millimetres. RNifti's writer is not used, because it turns one
# slice into a 2-D image, deletes a JSON file of the same name, and only warns when it fails.
nifti_header <- function(space, volumes) {
  size <- c(space$size, if (volumes > 1) volumes)
  if (max(size) >= 2^15) fail("space", "NIfTI-1 has no room for a grid of {toString(size)} voxels.")
  whole <- function(x, bytes = 2) writeBin(as.integer(x), raw(), bytes, endian = "little")
  real <- function(x) writeBin(as.double(x), raw(), 4, endian = "little")
  # Named by their offsets.
  fields <- list(
    `0` = whole(348, 4), # sizeof_hdr
    `40` = whole(c(length(size), size, rep(1, 7))[1:8]), # dim
    `70` = whole(c(64, 64)), # datatype, bitpix
    `76` = real(c(1, voxel_sides(space), 1, 1, 1, 1, 352, 1)), # pixdim, vox_offset, scl_slope
    `123` = as.raw(2), # xyzt_units
    `254` = whole(space$code), # sform_code
    `280` = real(t(space$affine[1:3, ])), # srow_x to srow_z
    `344` = charToRaw("n+1") # magic
  )
  header <- raw(352)
  header[sequence(lengths(fields), as.integer(names(fields)) + 1L)] <- unlist(fields)
  header
}

# An earlier file is replaced only by a complete one.
write_whole <- function(bytes, path) {
  draft <- tempfile("map", dirname(path))
  on.exit(unlink(draft))
  tryCatch(
    {
      output <- (if (endsWith(path, ".gz")) gzfile else file)(draft, "wb")
      tryCatch(writeBin(bytes, output), finally = close(output))
      file.rename(draft, path)
    },
    warning = \(cause) fail("file", c("Cannot write {.file {path}}.", x = "{cause$message}"))
  )
}
