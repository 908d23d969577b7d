# Picks the kernels, RDMs or features from among a file's entries, and leaves out the bookkeeping.

kernels_of <- function(entries, path, layout) {
  entries <- update_entries(entries, function(entry) {
    if (identical(entry$holds, "features")) {
      return(with_slices(entry, list(entry$value), axes = 1))
    }
    slices <- pair_squares(entry$value) %||% square_slices(entry$value, layout)
    entry <- with_slices(entry, slices, axes = 1:2)
    if (is.list(slices) && mean(vapply(slices, is_hollow, NA)) >= 0.5) {
      entry$problem <- "has a zero diagonal, as distances do, or similarities with theirs blanked"
    }
    entry
  })
  entries <- keep_likely(entries, are_likely_kernels, "does not look like a kernel")
  entries <- usable_entries(entries, path, hint = "Read features with {.fn read_features}. For an
    RDM, square or condensed, set {.arg distance} to {.or {.val {rdm_distances}}}. Similarities need
    their diagonal back.")
  is_stacked <- per_slice(entries, function(entry) length(entry$slices) > 1)
  is_features <- per_slice(entries, function(entry) identical(entry$holds, "features"))
  kernels <- named_slices(entries, path)
  kernels[is_features] <- lapply(kernels[is_features], linear_kernel)
  errors <- Map(function(kernel, name, is_stacked) {
    if (is_stacked) attempt(check_finite(kernel, "Kernel", name))
  }, kernels, names(kernels), is_stacked)
  is_bad <- vapply(errors, inherits, NA, "error")
  if (all(is_bad)) kernels else without_slices(kernels, errors[is_bad], path)
}

kernels_of_rdms <- function(entries, path, layout, distance) {
  entries <- update_entries(entries, function(entry) {
    slices <- pair_squares(entry$value) %||% square_slices(entry$value, layout)
    if (is.character(slices) && endsWith(slices, "not square")) {
      entry <- listed_slices(entry)
      slices <- entry$slices %||% condensed_slices(entry$value, entry, layout$stack)
    }
    with_slices(entry, slices, axes = 1:2)
  })
  entries <- keep_likely(entries, are_likely_rdms, "does not look like an RDM")
  entries <- usable_entries(entries, path)
  distances <- per_slice(entries, function(entry) agreed_distance(entry, distance))
  rdms <- named_slices(entries, path)
  kernels <- Map(function(...) attempt(convert_rdm(...)), rdms, distances, names(rdms))
  is_bad <- vapply(kernels, inherits, NA, "error")
  # Gaps spoil single RDMs. If most have other faults, or one is squared, `distance` is wrong.
  is_unfit <- is_bad & !vapply(kernels, inherits, NA, "repcompare_error_missing")
  is_wrong <- all(is_bad) || mean(is_unfit) > 0.5
  fatal <- Find(function(error) is_wrong || isTRUE(error$is_squared), kernels[is_bad])
  if (!is.null(fatal)) stop(fatal)
  without_slices(kernels, kernels[is_bad], path)
}

features_of <- function(entries, path, stack) {
  entries <- update_entries(entries, function(entry) {
    is_kernel <- identical(entry$holds, "kernel") && !entry$requested
    slices <- if (is_kernel) "is a kernel" else feature_slices(entry$value, entry, stack)
    with_slices(entry, slices, axes = 1)
  }, tables = FALSE)
  are_data <- function(entries) !grepl("descriptors/", vapply(entries, key_text, ""), fixed = TRUE)
  named_slices(usable_entries(keep_likely(entries, are_data, "describes the data"), path), path)
}

# Applies `update` to the arrays, and to the `tables` of pairs. Single numbers beside them are
# settings.
update_entries <- function(entries, update, tables = TRUE) {
  is_setting <- vapply(entries, function(entry) {
    !entry$requested && is.numeric(entry$value) && length(entry$value) == 1
  }, NA)
  lapply(entries[all(is_setting) | !is_setting], function(entry) {
    if (tables && is.data.frame(entry$value) && !is.null(pairs_in_table(entry$value))) {
      entry$problem <- NULL
    }
    if (is.null(entry$problem)) update(entry) else entry
  })
}

with_slices <- function(entry, slices, axes) {
  if (is.character(slices)) {
    entry$problem <- slices
    return(entry)
  }
  entry$slices <- slices
  with_stimuli(entry, slice_size(entry), axes)
}

slice_size <- function(entry) {
  first <- entry$slices[[1]]
  nrow(first) %||% condensed_size(length(first))
}

per_slice <- function(entries, fact) {
  unlist(lapply(entries, function(entry) rep(fact(entry), length(entry$slices))))
}

attempt <- function(code) tryCatch(code, repcompare_error = identity)

without_slices <- function(slices, errors, path) {
  if (length(errors) > 0) {
    left_out <- "Left out {.val {names(errors)}} in {.file {path}}."
    caution("skipped", c(left_out, x = "{errors[[1]]$message}"))
  }
  slices[!names(slices) %in% names(errors)]
}

# Gives the `problem` to the entries that are unlikely, if others are likely. What was asked for by
# name is kept.
keep_likely <- function(entries, are_likely, problem) {
  is_sliced <- vapply(entries, function(entry) !is.null(entry$slices), NA)
  is_open <- vapply(entries, function(entry) is.null(entry$problem) && !entry$requested, NA)
  if (sum(is_sliced) < 2 || !any(is_open)) {
    return(entries)
  }
  is_likely <- replace(is_sliced, is_sliced, are_likely(entries[is_sliced]))
  for (i in which(is_open & !is_likely & any(is_likely))) entries[[i]]$problem <- problem
  entries
}

# A scanner's affine transformation is 4 x 4, and may be diagonal. Two rows are too few to judge.
are_likely_kernels <- function(entries) {
  firsts <- lapply(entries, function(entry) entry$slices[[1]])
  is_affine <- vapply(firsts, function(x) identical(unname(x[nrow(x), ]), c(0, 0, 0, 1)), NA)
  is_named <- grepl("(^|/)mat$|affine", vapply(entries, key_text, ""))
  is_affine <- is_affine & (is_named | !4 %in% vapply(firsts[!is_affine], nrow, 0))
  is_features <- vapply(entries, function(entry) identical(entry$holds, "features"), NA)
  is_fitting <- function(x) nrow(x) == ncol(x) && (nrow(x) < 3 || is_symmetric(x))
  is_features | !is_affine & vapply(firsts, is_fitting, NA)
}

# Indices, times and colours can have the length of a condensed RDM.
are_likely_rdms <- function(entries) {
  keys <- vapply(entries, key_text, "")
  parents <- sub("[^/]*$", "", keys)
  is_named <- grepl("/(RDM|rdm)$", keys)
  evidence <- vapply(entries, rdm_evidence, 0)
  describing <- lapply(entries, function(entry) c(entry$used, entry$pairs[[1]]$keys))
  evidence[keys %in% unlist(describing)] <- 0
  sizes <- vapply(entries, slice_size, 0)
  usual <- c(sizes[evidence == 3], max(0, sizes[evidence >= min(2, max(evidence))]))
  ifelse(parents %in% parents[is_named], is_named, evidence > 0 & sizes %in% usual)
}

# 3 for a zero diagonal or stimuli of its own, 2 for decimals, 1 for whole numbers, and 0 for what
# is no RDM.
rdm_evidence <- function(entry) {
  first <- entry$slices[[1]]
  words <- "ind|idx|index|indices|ids?|labels?|targets?|runs?|times?|colou?r|mask"
  if (grepl(sprintf("(^|[^a-z])(%s)[0-9]*$", words), key_text(entry), ignore.case = TRUE)) {
    0
  } else if (is.matrix(first)) {
    3 * any(vapply(entry$slices, is_hollow, NA))
  } else if (length(first) > 3 && (is_numbering(first) || isTRUE(all(diff(first) > 0)))) {
    0
  } else {
    if (is_whole(first)) 1 else 2 + !is.null(entry$used)
  }
}
