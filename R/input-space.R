# Where voxels lie. A space is the `size` of a grid, the `affine` from its places to millimetres,
# and NIfTI's `code` for what those refer to. Places count from 0, and a voxel's place is its name.

voxel_names <- function(places) sprintf("%d_%d_%d", places[, 1], places[, 2], places[, 3])

are_voxel_names <- function(labels) is.character(labels) && all(grepl("^\\d+_\\d+_\\d+$", labels))

# Voxels x 3.
voxel_places <- function(labels) {
  matrix(scan(text = labels, sep = "_", quiet = TRUE), ncol = 3, byrow = TRUE)
}

# The places' positions in an array of the grid's size, or NA outside it.
voxel_cells <- function(places, space) {
  outside <- colSums(t(places) < 0 | t(places) >= space$size) > 0
  replace(drop(places %*% cumprod(c(1, space$size[1:2]))) + 1, outside, NA)
}

voxel_sides <- function(space) sqrt(colSums(space$affine[1:3, 1:3]^2))

apply_affine <- function(affine, points) cbind(points, 1) %*% t(affine[1:3, ])

# The same points in another space, where they may fall between voxels or outside the grid.
move_places <- function(places, from, to) {
  if ((from$code == 0 || to$code == 0) && !identical(from, to)) {
    fail("space", "The images have different grids, and one does not say where it lies.")
  }
  apply_affine(solve(to$affine, from$affine), places)
}

are_on_grid <- function(places) all(abs(places - round(places)) < 0.01)

# The space of responses or of a result, if it still has one and its `voxels` their names.
space_of <- function(x, voxels) {
  space <- attr(x, "space", exact = TRUE)
  if (!is.null(space) && are_voxel_names(voxels)) space
}

# Volumes x voxels, as read_features() gives for NIfTI files.
new_volumes <- function(values, space) {
  structure(values, space = space, class = c("repcompare_volumes", "matrix", "array"))
}

#' @export
`[.repcompare_volumes` <- function(x, ...) {
  part <- NextMethod()
  if (is.matrix(part)) new_volumes(part, attr(x, "space")) else part
}

#' @export
rbind.repcompare_volumes <- function(...) {
  parts <- Filter(Negate(is.null), list(...))
  voxels <- unique(lapply(parts, function(x) list(attr(x, "space"), colnames(x))))
  if (length(voxels) > 1) {
    fail("space", c(
      "Only volumes with the same voxels in the same grid can be joined.",
      i = "Give {.fn read_features} all the files at once, with one mask."
    ))
  }
  new_volumes(do.call(rbind, lapply(parts, unclass)), voxels[[1]][[1]])
}

#' @export
print.repcompare_volumes <- function(x, ...) {
  space <- attr(x, "space")
  steps <- signif(voxel_sides(space), 3)
  writeLines(sprintf(
    "# %s x %s, in a grid of %s voxels of %s mm", count_of(nrow(x), "volume"),
    count_of(ncol(x), "voxel"), paste(space$size, collapse = " x "), paste(steps, collapse = " x ")
  ))
  print(utils::head(unclass(x), c(6, 6)), ...)
  invisible(x)
}
