# Which reader a file goes to, and how to convert the types that have none.

file_formats <- c(
  npy = "numpy", npz = "numpy", safetensors = "safetensors", mat = "mat", h5 = "hdf5",
  hdf5 = "hdf5", hdf = "hdf5", rds = "rds", xlsx = "xlsx",
  csv = "text", tsv = "text", tab = "text", txt = "text", dat = "text"
)

# The names are patterns of extensions.
conversions <- c(
  "pkl|pickle" = "in Python: numpy.savez('data.npz', **pickle.load(open(path, 'rb')))",
  "pt|pth" = "in Python: safetensors.torch.save_file(torch.load(path), 'data.safetensors')",
  "json" = "in R: saveRDS(jsonlite::read_json(path, simplifyVector = TRUE), 'data.rds')",
  "parquet" = "in Python: pandas.read_parquet(path).to_csv('data.csv')",
  "nii" = "in R: linear_kernel(read_features(path))",
  "rda|rdata" = "in R: saveRDS(mget(load(path)), 'data.rds')",
  "xls|ods" = "in a shell: soffice --convert-to xlsx path"
)

file_format <- function(path) {
  name <- sub("(csv|tsv|tab|txt|dat|nii)\\.(gz|bz2|xz)$", "\\1", tolower(as_utf8(path)))
  extension <- tools::file_ext(name)
  if (!extension %in% names(file_formats)) refuse_type(extension)
  if (file.size(path) == 0) fail("file", "It is empty.")
  if (file.access(path, 4) != 0) fail("file", "You have no permission to read it.")
  format <- file_formats[[extension]]
  if (format != "numpy") {
    return(format)
  }
  # numpy.save() and numpy.savez() write to an open file whatever its name.
  switch(paste(bytes_at(path, 0, 2), collapse = ""), `934e` = "npy", `504b` = "npz", extension)
}

refuse_type <- function(extension) {
  line <- conversions[vapply(sprintf("^(%s)$", names(conversions)), grepl, NA, extension)]
  fail("file", c("Its type is unknown to {.pkg repcompare}.", i = if (length(line) > 0) {
    "Convert it {line}"
  } else {
    "The name must end in {.or {.file {paste0('.', names(file_formats))}}}."
  }))
}

read_entries <- function(path, selection, layout) {
  reading <- new_reading(path, selection$variable)
  contents <- switch(file_format(path),
    npy = read_npy(path, reading),
    npz = read_npz(path, reading),
    safetensors = read_safetensors(path, reading),
    mat = read_mat(path, reading),
    hdf5 = read_hdf5(path, reading),
    rds = read_rds(path, reading),
    xlsx = with_portable_path(path, read_xlsx, selection$variable, reading, layout),
    text = read_text(path, layout, reading)
  )
  numeric_entries(select_entries(contents, selection$variable, selection$field, selection$where))
}
