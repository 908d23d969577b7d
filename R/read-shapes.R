# Finds the kernels, RDMs or features among a file's numeric entries. `stacked` says where the
# file's language counts the matrices of a stack: along the "first" or the "last" dimension.

kernel_entries <- function(entries, path, stacked) {
  entries <- update_entries(entries, function(value) {
    kernels <- square_slices(value, stacked)
    if (is.null(kernels)) {
      paste0("is ", format_shape(value), ", not square")
    } else if (any(vapply(kernels, is_hollow, NA))) {
      "has a zero diagonal, as distances do"
    } else {
      kernels
    }
  })
  usable_entries(without_scalars(entries), path, hint = "Read features with {.fn read_features}.
    For an RDM, square or condensed, set {.arg distance} to {.or {.val {rdm_distances}}}.")
}

rdm_entries <- function(entries, path, stacked) {
  entries <- update_entries(without_scalars(entries), function(value) {
    rdms <- square_slices(value, stacked)
    if (is.null(rdms)) condensed_slices(value) else rdms
  })
  sizes <- vapply(entries, function(x) if (is.null(x$problem)) rdm_size(x$slices[[1]]) else 0, 0)
  keys <- vapply(entries, key_text, "")
  parents <- sub("[^/]*$", "", keys)
  is_named <- grepl("/(RDM|rdm)$", keys)
  is_rdm <- function(i) {
    first <- entries[[i]]$slices[[1]]
    if (parents[i] %in% parents[is_named]) {
      is_named[i]
    } else if (is.matrix(first)) {
      is_hollow(first)
    } else {
      # A colour or a vector of labels can have the length of a small condensed RDM.
      sizes[i] == max(sizes)
    }
  }
  candidates <- which(sizes > 0 & !vapply(entries, `[[`, NA, "requested"))
  likely <- vapply(candidates, is_rdm, NA)
  for (i in candidates[!likely & any(likely)]) entries[[i]]$problem <- "does not look like an RDM"
  usable_entries(entries, path)
}

feature_entries <- function(entries, path) {
  usable_entries(update_entries(without_scalars(entries), list), path)
}

# `slice` turns a value into a list of results, or into the reason why it has none.
update_entries <- function(entries, slice) {
  lapply(entries, function(entry) {
    if (!is.null(entry$problem)) {
      return(entry)
    }
    slices <- slice(entry$value)
    if (is.character(slices)) entry$problem <- slices else entry$slices <- slices
    entry
  })
}

# Single numbers beside arrays are settings.
without_scalars <- function(entries) {
  is_setting <- vapply(entries, function(entry) {
    !entry$requested && is.numeric(entry$value) && length(entry$value) == 1
  }, NA)
  if (all(is_setting)) entries else entries[!is_setting]
}

# A kernel's largest entry is on its diagonal, so this cannot be one.
is_hollow <- function(square) {
  max(0, abs(diag(square)), na.rm = TRUE) < 1e-3 * max(0, abs(square[is.finite(square)]))
}

rdm_size <- function(rdm) if (is.matrix(rdm)) nrow(rdm) else condensed_size(length(rdm))

square_slices <- function(value, stacked) {
  shape <- dim(value)
  ends <- list(first = length(shape) - 1:0, last = 1:2)
  for (axes in ends[order(names(ends) != stacked)]) {
    if (shape[axes[1]] == shape[axes[2]] && (shape[axes[1]] > 1 || length(value) == 1)) {
      return(slices_along(value, axes))
    }
  }
  NULL
}

# Condensed RDMs lie along the last dimension, as SciPy and the RSA toolboxes have them, or along
# the only one that has a fitting length.
condensed_slices <- function(value) {
  shape <- dim(value)
  fitting <- which(shape > 1 & condensed_size(shape) %% 1 == 0)
  if (length(fitting) == 0) {
    return(paste0("is ", format_shape(value), ": neither square nor n(n - 1)/2 long"))
  }
  axis <- if (length(shape) == 3 && shape[1] == 1 && 2 %in% fitting) 2 else max(fitting)
  if (shape[1] > 1 && shape[axis] < max(shape[fitting])) {
    return(paste0(
      "is ", format_shape(value), ", so condensed RDMs could lie either way: ",
      "load it with read_features() and pass each to rdm_to_kernel()"
    ))
  }
  lapply(slices_along(value, axis), as.vector)
}

# The slices that span `axes`, named by their place along the other dimensions.
slices_along <- function(value, axes) {
  others <- setdiff(seq_along(dim(value)), axes)
  if (length(others) == 0) {
    return(list(value))
  }
  places <- lapply(others[dim(value)[others] > 1], function(axis) {
    if (is.null(dimnames(value)[[axis]])) seq_len(dim(value)[axis]) else dimnames(value)[[axis]]
  })
  slices <- c(asplit(value, others))
  names(slices) <- if (length(places) > 0) do.call(paste, c(expand.grid(places), sep = "/"))
  slices
}
