# Cuts an array into the kernels, RDMs or features that it holds. Each function gives a list of
# slices, or the reason why there are none. `stack` is the user's word on which axes count them.

square_slices <- function(value, layout) {
  shape <- dim(value)
  options <- lapply(seq_len(length(shape) - 1), `+`, 0:1)
  # Python stacks along the first dimensions, and MATLAB and R along the last.
  if (!layout$stack_last) options <- rev(options)
  if (!is.null(layout$stack) && (length(shape) > 2 || layout$distances)) {
    options <- list(spanned_axes(shape, layout$stack))
  }
  options <- Filter(function(axes) {
    length(axes) == 2 && diff(shape[axes]) == 0 && (shape[axes[1]] > 1 || prod(shape) == 1)
  }, options)
  if (length(options) == 0) {
    return(paste0("is ", format_shape(value), ", not square"))
  }
  slices <- lapply(options, slices_along, value = value)
  is_sound <- if (length(options) > 1) {
    vapply(slices, function(squares) all(vapply(squares, is_symmetric, NA)), NA)
  }
  is_ambiguous <- length(unique(lengths(slices[is_sound]))) > 1
  if (is_ambiguous) either_way(value) else slices[[which.max(c(is_sound, FALSE))]]
}

spanned_axes <- function(shape, stack) {
  if (max(stack) <= length(shape)) setdiff(which(shape > 1), stack)
}

is_symmetric <- function(square) {
  largest_size(square - t(square)) <= 1e-2 * largest_size(square)
}

either_way <- function(value) {
  paste0(
    "is ", format_shape(value), ", which can be read either way: set `stack` to the dimension ",
    "that counts the matrices"
  )
}

condensed_slices <- function(value, entry, stack) {
  shape <- dim(value)
  axes <- if (is.null(stack) || sum(shape > 1) < 2) which(shape > 1) else spanned_axes(shape, stack)
  fitting <- axes[condensed_size(shape[axes]) %% 1 == 0]
  if (length(fitting) == 0) {
    return(paste0("is ", format_shape(value), ": neither square nor n(n - 1)/2 long"))
  }
  is_described <- vapply(fitting, function(axis) {
    names_stimuli(entry, condensed_size(shape[axis])) ||
      !is.null(split_pair_labels(dimnames(value)[[axis]]))
  }, NA)
  if (any(is_described)) fitting <- fitting[is_described]
  axis <- if (length(fitting) == 1) fitting else customary_axis(shape, fitting)
  if (is.null(axis)) either_way(value) else lapply(slices_along(value, axis), c)
}

# The toolbox for MATLAB writes 1 x pairs x RDMs. Others write an RDM to a row, which is beyond
# doubt where the rows are far too few to be its pairs.
customary_axis <- function(shape, fitting) {
  last <- max(fitting)
  others <- max(shape[setdiff(fitting, last)])
  if (length(shape) == 3 && shape[1] == 1) {
    2
  } else if (others == 3 && shape[last] > 3 || others < 100 && shape[last] > 1000) {
    last
  }
}

# Places the values along one axis at the pairs that vectors beside them list.
listed_slices <- function(entry) {
  for (pairs in entry$pairs) {
    axis <- which(dim(entry$value) == nrow(pairs$cells))
    if (length(axis) == 1 && !key_text(entry) %in% pairs$keys) {
      entry$used <- pairs$keys
      entry$slices <- lapply(slices_along(entry$value, axis), place_pairs, pairs)
      break
    }
  }
  entry
}

# The slices that span `axes`, named by their place along the other dimensions.
slices_along <- function(value, axes) {
  others <- setdiff(seq_along(dim(value)), axes)
  if (length(others) == 0) {
    return(list(value))
  }
  places <- lapply(others[dim(value)[others] > 1], function(axis) {
    dimnames(value)[[axis]] %||% seq_len(dim(value)[axis])
  })
  name_places(c(asplit(value, others)), places)
}

feature_slices <- function(value, entry, stack) {
  shape <- dim(value)
  if (length(shape) < 3) {
    return(list(value))
  }
  if (!is.null(stack)) {
    axes <- setdiff(seq_along(shape), stack)
    is_fitting <- max(stack) <= length(shape) && length(axes) > 1
    return(if (is_fitting) slices_along(value, axes) else "has too few dimensions for that `stack`")
  }
  if (names_stimuli(entry, shape[1])) {
    return(list(value))
  }
  if (names_stimuli(entry, shape[2])) {
    return(paste0("is ", format_shape(value), " with its stimuli second: set `stack = 1`"))
  }
  # Images are square, and hidden states have fewer layers than stimuli.
  if (all(diff(c(1, shape[1:2])) > 0, diff(utils::tail(shape, 2)) != 0)) {
    notify("shape", "Took the first dimension of a {format_shape(value)} array for the stimuli. If
      it counts layers, set {.code stack = 1}.")
  }
  list(value)
}

names_stimuli <- function(entry, size) {
  length(entry$stimuli %||% stimuli_beside(entry, size)[[1]]) == size
}
