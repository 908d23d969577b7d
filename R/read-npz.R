# NumPy's .npz format: a zip archive of .npy files.

read_npz <- function(path, reading) {
  archive <- open_npz(path)
  read <- function(name) if (name %in% archive$names) read_npz_member(archive, name, reading)
  if (all(c("format", "shape", "data") %in% archive$names) && is_text(read("format"))) {
    return(read_scipy_sparse(read, reading))
  }
  # The exporter's format 2 adds a list of the members that are features, and format 3 a table of
  # their preprocessing.
  features <- read("__features__")
  settings <- read("__preprocessing__")
  format <- if (is.null(settings)) 1 + !is.null(features) else 3
  is_newer <- !isTRUE(read("__repcompare_format__") %||% 1 <= format)
  if (is_newer) fail("file", "A newer exporter wrote it. Update the package.")
  # The exporter's and Net2Brain's names hold even where some are repeated.
  stimuli <- Find(is_text, list(read("__stimuli__"), read("stimuli_name")))
  own <- c("__repcompare_format__", "__features__", "__preprocessing__", "__stimuli__")
  members <- setdiff(archive$names, c(own, if (!is.null(stimuli)) "stimuli_name"))
  contents <- lapply(rlang::set_names(members), function(name) {
    if (reading$wanted(name, archive$members$uncompressed_size[match(name, archive$names)])) {
      holds <- if (name %in% features) "features" else if (format > 1) "kernel"
      known <- list(holds = holds, preprocessing = recorded_settings(settings, name))
      structure(read(name), known = known)
    }
  })
  structure(contents, known = list(stimuli = c(stimuli)))
}

# The table's columns are the member, the setting and its value.
recorded_settings <- function(table, name) {
  own <- if (is_text(table) && identical(ncol(table), 3L)) table[, 1] == name
  if (any(own)) rlang::set_names(table[own, 3], table[own, 2])
}

read_scipy_sparse <- function(read, reading) {
  format <- read("format")
  if (!format %in% c("csr", "csc")) fail("file", "It is sparse: save its {.code .tocsr()} instead.")
  height <- read("shape")[1 + (format == "csr")]
  values <- dense_matrix(height, read("indices"), read("indptr"), read("data"), reading)
  if (format == "csr") t(values) else values
}

open_npz <- function(path) {
  archive <- open_zip(path)
  names <- sub("\\.npy$", "", archive$members$filename)
  if (anyDuplicated(names)) fail("file", "It has two members {.val {names[anyDuplicated(names)]}}.")
  c(archive, list(names = names))
}

read_npz_member <- function(archive, name, reading = new_reading(archive$path)) {
  member <- archive$members$filename[match(name, archive$names)]
  with_zip_member(archive, member, reading, function(copy) {
    is_npy <- name != member || identical(bytes_at(copy, 1, 5), charToRaw("NUMPY"))
    if (is_npy) read_npy(copy, reading) else passed_over("is not a .npy file")
  })
}
