# Zip archives.

open_zip <- function(path) {
  members <- tryCatch(with_portable_path(path, zip::zip_list), error = refuse_damaged)
  is_file <- !grepl("^__MACOSX/|/$", members$filename, useBytes = TRUE)
  list(path = path, members = members[is_file, ])
}

# Calls `read` on a checked copy of a member. zip::unzip() would take "k" for "K", and R's own
# unzip() ignores the checksum.
with_zip_member <- function(archive, name, reading, read) {
  member <- lapply(archive$members, `[`, match(name, archive$members$filename))
  folder <- tempfile()
  on.exit(unlink(folder, recursive = TRUE))
  within_part(name, {
    reading$reserve(member$uncompressed_size)
    bytewise <- rawToChar(charToRaw(name))
    copy <- suppressWarnings(utils::unzip(archive$path, bytewise, junkpaths = TRUE, exdir = folder))
    checksum <- if (length(copy) == 1) digest::digest(copy, algo = "crc32", file = TRUE)
    if (!identical(as.numeric(sprintf("0x%s", checksum)), as.integer(member$crc32) %% 2^32)) {
      fail("file", "It is damaged or packed in an unknown way, or {.fn tempdir} is full.")
    }
    read(copy)
  })
}

# The libraries take paths in UTF-8 only, which not every locale can give, and zip then crashes.
with_portable_path <- function(path, read, ...) {
  if (!identical(charToRaw(enc2utf8(path)), charToRaw(path))) {
    file.copy(path, path <- tempfile())
    on.exit(unlink(path))
  }
  read(path, ...)
}
