# NumPy's .npz format: a zip archive of .npy files.

read_npz <- function(path, reading) {
  archive <- open_npz(path)
  read_own <- function(name) if (name %in% archive$names) read_npz_member(archive, name, reading)
  # The exporter's format 2 adds a list of the members that are features, and format 3 a table of
  # their preprocessing.
  features <- read_own("__features__")
  preprocessing <- read_own("__preprocessing__")
  format <- if (is.null(preprocessing)) 1 + !is.null(features) else 3
  check_exporter_format(read_own("__repcompare_format__") %||% 1, known = format)
  own <- c("__repcompare_format__", "__features__", "__preprocessing__", "__stimuli__")
  members <- setdiff(archive$names, own)
  contents <- lapply(rlang::set_names(members), function(name) {
    if (reading$wanted(name, archive$members$uncompressed_size[match(name, archive$names)])) {
      holds <- if (name %in% features) "features" else if (format > 1) "kernel"
      known <- c(list(preprocessing = recorded_settings(preprocessing, name)), holds = holds)
      structure(read_npz_member(archive, name, reading), known = known)
    }
  })
  # The exporter's and Net2Brain's names hold even where some are repeated.
  stimuli <- Find(is_text, list(read_own("__stimuli__"), contents[["stimuli_name"]]))
  if (!is.null(stimuli)) contents[["stimuli_name"]] <- NULL
  structure(contents, known = list(stimuli = c(stimuli)))
}

# The table's columns are the member, the setting and its value.
recorded_settings <- function(table, name) {
  if (is_text(table) && identical(ncol(table), 3L) && name %in% table[, 1]) {
    rlang::set_names(table[table[, 1] == name, 3], table[table[, 1] == name, 2])
  }
}

check_exporter_format <- function(version, known) {
  if (!is_number(version) || version > known) {
    fail("file", c("A newer exporter wrote it.", i = "Update the package."))
  }
}

open_npz <- function(path) {
  members <- list_zip(path)
  names <- sub("\\.npy$", "", members$filename)
  if (anyDuplicated(names)) {
    fail("file", "It has two members named {.val {names[anyDuplicated(names)]}}.")
  }
  list(path = path, members = members, names = names)
}

read_npz_member <- function(archive, name, reading = new_reading(archive$path)) {
  member <- lapply(archive$members, `[`, match(name, archive$names))
  reading$reserve(member$uncompressed_size) %||%
    with_zip_member(archive$path, member, function(copy) {
      if (name == member$filename) passed_over("is not a .npy file") else read_npy(copy, reading)
    })
}
