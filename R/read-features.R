# Features from a file's entries, with the stimuli along the first dimension.

features_of <- function(entries, path, options) {
  entries <- slice_entries(entries, axes = 1, function(entry) feature_slices(entry, options))
  features <- named_slices(usable_entries(entries, path), path)
  # Many variables of one row or one column may be one for each image.
  shapes <- vapply(features, format_shape, "")
  thin <- grep(if (length(shapes) > 2) "^1 x|^[0-9]+ x 1$" else "^1 x", shapes, value = TRUE)
  if (is.null(options$along) && length(thin) > max(1, length(shapes) / 2) && all(thin == thin[1])) {
    fail("file", "Its variables are {thin[1]}. If it has one per stimulus, set
      {.code along = \"variables\"}. Otherwise set {.arg along} to the dimension of the stimuli.")
  }
  bound <- if (is.character(options$along)) bind_stimuli(names(features), \(name) features[[name]])
  if (is.null(bound)) features else rlang::set_names(list(bound), file_stem(path))
}

feature_slices <- function(entry, options) {
  value <- entry$value
  shape <- dim(value)
  # GLMsingle keeps the trials last.
  known <- entry$along %||% if (grepl("(^|/)(betasmd|modelmd)$", entry$path)) length(shape)
  along <- if (is.numeric(options$along)) options$along else known
  stack <- if (length(shape) > 2) options$stack
  axes <- setdiff(union(along, seq_along(shape)), stack)
  if (!entry$requested && any(entry$holds == "kernel", grepl("descriptors/", entry$path))) {
    if (is.null(entry$holds)) "describes the data" else "is a kernel"
  } else if (any(c(axes, stack) > length(shape), length(axes) < 2)) {
    "has too few dimensions for that `stack` or `along`"
  } else if (is.null(c(options$along, along, stack)) && may_count_layers(entry, shape)) {
    refuse_part("{.val {entry$path}} is {format_shape(value)}. Set {.code stack = 1} if its first
      dimension counts layers, or {.arg along} to the dimension of the stimuli.")
  } else {
    slices_along(value, axes)
  }
}

# Hidden states have fewer layers than stimuli, and a width that is a multiple of 64.
may_count_layers <- function(entry, shape) {
  is_like_states <- length(shape) == 3 && shape[1] < min(shape[2], 130) && shape[3] %% 64 == 0
  length(shape) > 2 && !names_stimuli(entry, shape[1]) &&
    (is_like_states || names_stimuli(entry, shape[2]))
}

# A row for each of `stimuli`, whose array `read(stimulus)` is flattened as NumPy would.
bind_stimuli <- function(stimuli, read) {
  first <- read(stimuli[1])
  features <- matrix(0, length(stimuli), length(first), dimnames = list(stimuli, NULL))
  for (i in seq_along(stimuli)) {
    value <- read(stimuli[i])
    if (is.character(value) || !identical(dim(value), dim(first))) {
      refuse_part("{.val {stimuli[1]}} is {format_shape(first)}, but {.val {stimuli[i]}}
        {if (is.character(value)) value else paste('is', format_shape(value))}.")
    }
    features[i, ] <- aperm(value)
  }
  features
}
