# Zip archives. zip::unzip() would give each file its member's name, which Windows may forbid and
# unz() may misread, so members are copied out from where zip::zip_list() finds them.

# The libraries take paths in UTF-8 only, which not every locale can give.
with_portable_path <- function(path, read, ...) {
  if (identical(charToRaw(enc2utf8(path)), charToRaw(path))) {
    return(read(path, ...))
  }
  copy <- tempfile(fileext = paste0(".", tools::file_ext(path)))
  on.exit(unlink(copy))
  file.copy(path, copy)
  read(copy, ...)
}

list_zip <- function(path) {
  members <- tryCatch(with_portable_path(path, zip::zip_list), error = function(error) {
    fail("file", "It is not a complete zip archive: it is truncated or of another type.")
  })
  if (any(members$uncompressed_size > deflate_ratio * members$compressed_size)) refuse_damaged()
  members$filename <- iconv(members$filename, "UTF-8", "UTF-8", sub = "byte")
  members[!grepl("^__MACOSX/|/$", members$filename), ]
}

# Calls `read` on a checked copy of `member`, a row of the archive's list.
with_zip_member <- function(path, member, read) {
  connection <- open_bytes(path)
  copy <- tempfile()
  on.exit({
    close(connection)
    unlink(copy)
  })
  with_heading(cli::format_inline("In member {.val {member$filename}}:"), {
    unpack_member(connection, member, copy)
    checksum <- as.numeric(paste0("0x", digest::digest(copy, algo = "crc32", file = TRUE)))
    if (!isTRUE(checksum == as.integer(member$crc32) %% 2^32)) {
      fail("file", "It fails its checksum: it is damaged, or {.fn tempdir} is full.")
    }
    read(copy)
  })
}

# A member starts with 15 words: the fifth is its method, and the last two measure what follows.
unpack_member <- function(connection, member, path) {
  seek(connection, member$offset)
  words <- decode_numbers(take_bytes(connection, 30), "u", 2, "little")
  name <- iconv(list(take_bytes(connection, words[14])), "UTF-8", "UTF-8", sub = "byte")
  if (words[1] != 0x4b50 || name != member$filename) refuse_damaged()
  take_bytes(connection, words[15])
  unpack <- function(connection) copy_bytes(connection, member$uncompressed_size, path)
  switch(as.character(words[5]),
    `0` = unpack(connection),
    `8` = with_inflated(connection, member$compressed_size + 8, unpack),
    fail("file", "Its compression is unsupported: write it with {.code numpy.savez_compressed()}.")
  )
}
