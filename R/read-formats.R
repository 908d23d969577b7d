# Which reader a file goes to, and how to convert the types that have none.

# By extension. Each takes a path and a new_reading(), and gives a tree (see read-entries.R).
file_readers <- function() {
  list(
    npy = read_npy, npz = read_npz, safetensors = read_safetensors, mat = read_mat, h5 = read_hdf5,
    hdf5 = read_hdf5, hdf = read_hdf5, nc = read_hdf5, rds = read_rds, xlsx = read_xlsx,
    csv = read_text, tsv = read_text, tab = read_text, txt = read_text, dat = read_text
  )
}

# Saves every array within nested dictionaries and lists, by its way there. All but the imports
# stands in brackets, so that it runs however it is wrapped.
python_conversion <- function(module, load) {
  c("in Python", sprintf("import numpy, %s; numpy.savez('data.npz', **dict((walk := lambda key, x:
    [pair for k, v in (x.items() if isinstance(x, dict) else enumerate(x, 1))
    for pair in walk(f'{key}/{k}', v)] if isinstance(x, dict) or isinstance(x, (list, tuple))
    and not all(numpy.isscalar(v) or isinstance(v, list) for v in x) else
    [(key, x.detach().double() if hasattr(x, 'detach') else x)])('data', %s)))", module, load))
}

# The names are patterns of extensions.
conversions <- list(
  "pkl|pickle|pck|p" = python_conversion("pickle", "pickle.load(open(path, 'rb'))"),
  "pt|pth|ckpt|bin" = python_conversion("torch", "torch.load(path, map_location='cpu')"),
  "json" = c("in R", "saveRDS(jsonlite::read_json(path, simplifyVector = TRUE), 'data.rds')"),
  "parquet" = c("in Python", "import pandas; pandas.read_parquet(path).to_csv('data.csv')"),
  "nii" = c("in R", "linear_kernel(read_features(path))"),
  "rda|rdata" = c("in R", "saveRDS(mget(load(path)), 'data.rds')"),
  "xls|ods" = c("in a shell", "soffice --convert-to xlsx \"$path\"")
)

# The extension that the file has, or should have.
file_format <- function(path) {
  if (file.size(path) == 0) fail("file", "It is empty.")
  if (file.access(path, 4) != 0) fail("file", "You have no permission to read it.")
  name <- sub("(csv|tsv|tab|txt|dat|nii)\\.(gz|bz2|xz)$", "\\1", tolower(as_utf8(path)))
  extension <- tools::file_ext(name)
  # NumPy, MATLAB and pickle write to a file whatever its name, and say at its start what it is.
  start <- paste(bytes_at(path, 0, 8), collapse = "")
  if (grepl("^800[2-5]", start) && !extension %in% c("safetensors", "pt", "pth")) extension <- "pkl"
  if (grepl("^934e554d5059", start)) extension <- "npy"
  if (grepl("^504b", start) && extension == "npy") extension <- "npz"
  if (grepl("^4d41544c414220", start) && grepl("^h", extension)) extension <- "mat"
  if (extension %in% names(file_readers())) extension else refuse_type(extension)
}

refuse_type <- function(extension) {
  line <- conversions[vapply(sprintf("^(%s)$", names(conversions)), grepl, NA, extension)]
  if (length(line) == 0) fail("file", "Its name must end in {.or {.val {names(file_readers())}}}.")
  advice <- "Its type is not read. With {.code path} set to its name, convert it {line[[1]][1]}:"
  fail("file", c(advice, "{gsub('[[:space:]]+', ' ', line[[1]][2])}"))
}

read_entries <- function(path, format, options) {
  select_entries(file_readers()[[format]](path, new_reading(path, options)), options)
}
