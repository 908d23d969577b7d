# NumPy's .npz format: a zip archive of .npy files.

exporter_format <- 1

read_npz <- function(path, wanted) {
  archive <- open_npz(path)
  if ("__repcompare_format__" %in% archive$names) {
    check_exporter_format(read_npz_member(archive, "__repcompare_format__"))
  }
  # The exporter's own members and Net2Brain's name for the stimuli.
  labels <- intersect(c("__stimuli__", "stimuli_name"), archive$names)
  members <- setdiff(archive$names, c("__repcompare_format__", labels))
  contents <- lapply(rlang::set_names(members), function(name) {
    if (wanted(name)) read_npz_member(archive, name)
  })
  stimuli <- if (length(labels) > 0) read_npz_member(archive, labels[1])
  structure(contents, stimuli = if (is.character(stimuli)) stimuli)
}

check_exporter_format <- function(version) {
  if (!is_number(version) || version > exporter_format) {
    fail("file", c(
      "A newer exporter wrote it: this version of {.pkg repcompare} reads format
       {exporter_format}.",
      i = "Update the package."
    ))
  }
}

open_npz <- function(path) {
  files <- tryCatch(utils::unzip(path, list = TRUE, unzip = "internal")$Name, error = function(e) {
    fail("file", "It is not a complete zip archive: it is empty, truncated or not a .npz file.")
  })
  checksums <- zip_checksums(path, files)
  files <- files[endsWith(files, ".npy") & !startsWith(files, "__MACOSX/")]
  names <- sub("\\.npy$", "", iconv(files, "UTF-8", "UTF-8", sub = "byte"))
  if (anyDuplicated(names)) {
    fail("file", "It has two members named {.val {names[anyDuplicated(names)]}}.")
  }
  list(path = path, files = files, names = names, checksums = checksums)
}

# R's unzip() neither checks nor reports CRC-32s. Each stands 16 bytes into a record of the
# directory at the archive's end, with or without zip64.
zip_checksums <- function(path, files) {
  directory_bound <- sum(nchar(files, "bytes") + 256) + 2^17
  bytes <- last_bytes(path, directory_bound)
  records <- grepRaw(as.raw(c(0x50, 0x4b, 1, 2)), bytes, fixed = TRUE, all = TRUE)
  decode_numbers(bytes[outer(16:19, records, "+")], "u", 4, "little")
}

read_npz_member <- function(archive, name) {
  folder <- tempfile()
  on.exit(unlink(folder, recursive = TRUE))
  # A failed extraction is only a warning, and the checksum catches it.
  suppressWarnings(utils::unzip(
    archive$path, archive$files[match(name, archive$names)],
    exdir = folder, junkpaths = TRUE, unzip = "internal"
  ))
  copy <- list.files(folder, all.files = TRUE, full.names = TRUE, no.. = TRUE)
  if (length(copy) != 1 || !file_checksum(copy) %in% archive$checksums) {
    fail("file", "Member {.val {name}} fails its checksum: it is damaged, or there is no room to
                  unpack it in {.fn tempdir}.")
  }
  with_heading(cli::format_inline("In member {.val {name}}:"), read_npy(copy))
}

file_checksum <- function(path) {
  as.numeric(paste0("0x", digest::digest(path, algo = "crc32", file = TRUE)))
}
