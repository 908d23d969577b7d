# Cuts an array into the kernels or RDMs that it holds. Each function gives a list of slices, or
# the reason why there are none. `stack` is the user's word on which axes count them.

square_slices <- function(value, options) {
  shape <- dim(value)
  choices <- lapply(seq_len(length(shape) - 1), `+`, 0:1)
  # Python stacks along the first dimensions, and MATLAB and R along the last.
  if (!options$format %in% c("mat", "rds")) choices <- rev(choices)
  if (!is.null(options$stack) && (length(shape) > 2 || options$distances)) {
    choices <- list(spanned_axes(shape, options$stack))
  }
  choices <- Filter(function(axes) {
    length(axes) == 2 && diff(shape[axes]) == 0 && (shape[axes[1]] > 1 || prod(shape) == 1)
  }, choices)
  slices <- lapply(choices, slices_along, value = value)
  is_sound <- vapply(slices, \(x) length(choices) == 1 || all(vapply(x, is_symmetric, NA)), NA)
  if (length(unique(lengths(slices[is_sound]))) > 1) refuse_either_way(value)
  c(slices, paste0("is ", format_shape(value), ", not square"))[[which.max(c(is_sound, FALSE))]]
}

spanned_axes <- function(shape, stack) {
  if (max(0, stack) <= length(shape)) setdiff(which(shape > 1), stack)
}

refuse_either_way <- function(value) {
  refuse_part("An array of {format_shape(value)} can be read either way: set {.arg stack} to the
    dimension that counts the matrices.")
}

condensed_slices <- function(entry, options) {
  value <- entry$value
  shape <- dim(value)
  axes <- if (sum(shape > 1) < 2) which(shape > 1) else spanned_axes(shape, options$stack)
  fitting <- axes[condensed_size(shape[axes]) %% 1 == 0]
  if (length(fitting) == 0) {
    return(paste0("is ", format_shape(value), ": neither square nor n(n - 1)/2 long"))
  }
  if (is.null(options$stack) && has_square_corner(value)) {
    fail("file", "An array of {format_shape(value)} looks like an RDM with a row or column too many
      or too few. If it is a stack, set {.arg stack} to the dimension that counts the RDMs.")
  }
  is_described <- vapply(fitting, function(axis) {
    names_stimuli(entry, condensed_size(shape[axis])) ||
      !is.null(split_pair_labels(dimnames(value)[[axis]]))
  }, NA)
  if (any(is_described)) fitting <- fitting[is_described]
  # The toolbox for MATLAB writes 1 x pairs x RDMs. Others write an RDM to a row, which is beyond
  # doubt where the rows are far too few to be its pairs.
  last <- shape[max(fitting)]
  others <- max(0, shape[fitting][-length(fitting)])
  is_by_row <- others %in% c(0, 3) & last > others | others < 100 & last > 1000
  is_toolbox <- all(length(shape) == 3, shape[1] == 1, length(fitting) > 1)
  if (!is_toolbox && !is_by_row) refuse_either_way(value)
  lapply(slices_along(value, if (is_toolbox) 2 else max(fitting)), c)
}

# Whether a matrix starts or ends as a square RDM does.
has_square_corner <- function(value, first = seq_len(min(dim(value), 5))) {
  is_rdm <- function(i, j) is_hollow(value[i, j]) && is_symmetric(value[i, j])
  is.matrix(value) && length(first) > 2 &&
    (is_rdm(first, first) || is_rdm(nrow(value) + 1 - first, ncol(value) + 1 - first))
}

# Places the values along one axis at the pairs that vectors beside them list.
listed_slices <- function(entry) {
  axis <- which(dim(entry$value) == nrow(entry$pairs$cells))
  if (length(axis) == 1 && !entry$path %in% entry$pairs$keys) {
    slices <- lapply(slices_along(entry$value, axis), place_pairs, entry$pairs)
    structure(slices, used = entry$pairs$keys)
  }
}

# The slices that span `axes`, in that order, named by their place along the other dimensions.
slices_along <- function(value, axes) {
  others <- setdiff(seq_along(dim(value)), axes)
  places <- lapply(others[dim(value)[others] > 1], function(axis) {
    dimnames(value)[[axis]] %||% seq_len(dim(value)[axis])
  })
  slices <- if (length(others) == 0) list(value) else name_places(c(asplit(value, others)), places)
  if (is.unsorted(axes)) lapply(slices, aperm, rank(axes)) else slices
}
