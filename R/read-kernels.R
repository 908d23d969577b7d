# Kernels and RDMs from a file's entries. A slice that cannot be converted is an error. Missing
# values stay where they are.

kernels_of <- function(entries, path, options) {
  entries <- slice_entries(entries, axes = 1:2, function(entry) {
    value <- if (identical(entry$holds, "features")) linear_kernel(entry$value) else entry$value
    slices <- square_slices(value, options)
    is_rdm <- is.list(slices) && mean(vapply(slices, is_hollow, NA)) >= 0.5
    if (is_rdm) "has a zero diagonal, as distances do, or blanked similarities" else slices
  })
  hint <- "Read features with {.fn read_features}. For an RDM, square or condensed, set
    {.arg distance} to {.or {.val {rdm_distances}}}. Similarities need their diagonal back."
  named_slices(usable_entries(keep_likely(entries, kernel_grade, "a kernel"), path, hint), path)
}

# A scanner's affine transformation is 4 x 4, and may be diagonal.
kernel_grade <- function(entry) {
  first <- entry$slices[[1]]
  if (identical(unname(first[nrow(first), ]), c(0, 0, 0, 1))) {
    if (is_symmetric(first) && !grepl("(^|/)mat$|affine", entry$path)) "possible" else "never"
  } else {
    if (is_symmetric(first)) "certain" else "unlikely"
  }
}

kernels_of_rdms <- function(entries, path, options) {
  entries <- slice_entries(entries, axes = 1:2, function(entry) {
    slices <- square_slices(pad_triangle(entry$value), options)
    if (is.list(slices)) slices else listed_slices(entry) %||% condensed_slices(entry, options)
  })
  # A struct with a field called RDM has no others.
  owners <- unique(parent_path(grep("/(RDM|rdm)$", per_entry(entries, "path"), value = TRUE)))
  entries <- usable_entries(keep_likely(entries, \(x) rdm_grade(x, owners), "an RDM"), path)
  distances <- lapply(entries, \(x) rep(agreed_distance(x, options$distance), length(x$slices)))
  rdms <- named_slices(entries, path)
  structure(Map(convert_rdm, rdms, unlist(distances), names(rdms)), sites = entries[[1]]$sites)
}

# Indices, times and colours can have the length of a condensed RDM.
rdm_grade <- function(entry, owners) {
  first <- entry$slices[[1]]
  words <- "ind|idx|index|indices|ids?|labels?|targets?|runs?|times?|colou?r|mask|order"
  is_bookkeeping <- grepl(sprintf("(^|[^a-z])(%s)[0-9]*$", words), tolower(entry$path))
  if (parent_path(entry$path) %in% owners) {
    if (grepl("/(RDM|rdm)$", entry$path)) "certain" else "never"
  } else if (is.matrix(first)) {
    is_kernel <- isTRUE(mean(diag(first)) > mean(first))
    if (is_hollow(first)) "certain" else if (is_kernel) "never" else "unlikely"
  } else if (is_bookkeeping || isTRUE(all(length(first) > 3, diff(first) > 0))) {
    "never"
  } else if (any(is_whole(first), length(first) <= 3)) {
    if (all(length(first) > 3, is_numbering(first))) "unlikely" else "possible"
  } else {
    if (is.null(entry$used)) "likely" else "certain"
  }
}
