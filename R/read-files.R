#' Read kernels, RDMs or features from files
#'
#' `read_kernels()` reads kernels, or turns dissimilarity matrices (RDMs) into kernels as it reads
#' them. `read_features()` reads activations or responses, with stimuli along the first dimension.
#' Neither needs Python or MATLAB. A damaged file, a ragged table or an unknown type is an error
#' that names the file and the cause. Arrays of the wrong shape are skipped with a message.
#'
#' # Formats
#'
#' | File | Contents | Package needed |
#' | --- | --- | --- |
#' | `.npy`, `.npz` | Half, single and double precision, integers and booleans. | |
#' | `.mat` | MATLAB 5 to 7: arrays, sparse matrices, cells and structs. | |
#' | `.mat`, `.h5`, `.hdf5`, `.hdf` | MATLAB 7.3, h5py's arrays, rsatoolbox's RDMs. | hdf5r |
#' | `.csv`, `.tsv`, `.tab`, `.txt`, `.dat` | One table in UTF-8, compressed or not. | |
#' | `.rds` | A matrix, array, data frame or `dist`, or a list of them. | |
#' | folder | Features from Net2Brain: one `.npz` per stimulus or, consolidated, per layer. | |
#'
#' An array keeps the indices that it had in Python or MATLAB, counted from 1. A stack of kernels
#' or RDMs runs along its first dimensions in NumPy and HDF5 files, and along its last in MATLAB
#' and R files, unless only the other end is square. Condensed RDMs are in the order of SciPy's and
#' MATLAB's `pdist`, one to a row.
#'
#' Pickled Python objects are never evaluated. They are skipped, as are MATLAB objects such as
#' tables and `string`s (character arrays are read).
#'
#' A folder's stimuli are named after its files, with `img2` before `img10`. Given a folder,
#' `read_kernels()` returns each layer's [linear_kernel()] and holds one layer's features at a time.
#'
#' # Names
#'
#' A lone array is named after its file, and others after their variables, with `/1`, `/2` and so
#' on for the parts of a stack or cell array. Structs go by their `name` field, or else by the text
#' fields that tell them apart. With several files each name starts with the file's, or with the
#' name that you give it in `path`.
#'
#' # Text files
#'
#' Cells may be separated by commas, semicolons, tabs, bars or spaces. Titles above the table,
#' lines that start with `# `, empty rows and columns, and notes below a blank line are left out.
#' Empty cells become `NA`; a row that could be a title or a stimulus without values is skipped with
#' a message. Row and column names are found if they are text, stand beside an empty corner, or are
#' all that keeps a kernel from being square. A first row or column that counts 0, 1, 2 beside
#' decimals is taken for names, with a message. Where a file can be read two ways, the error says
#' which of `header`, `row_names` and `decimal` to set. Every cell is checked as text, so for
#' millions of numbers `.npy` is far quicker.
#'
#' @param path One or more files or folders.
#' @param ... Must be empty: the options that follow are given by name.
#' @param variable The variables, members, data sets or layers to read, in the order wanted.
#'   `"results/kernels"` reaches inside a struct or group. The default is all that fit.
#' @param field The field to take from each struct. The default is all that fit, or the field `RDM`
#'   if there is one and `distance` is set.
#' @param where A named list that keeps only the structs with these values in these fields, such as
#'   `list(session = 1, subject = c("S1", "S2"))`.
#' @param distance For files of RDMs, square or condensed, the distance that they hold: one of
#'   those that [rdm_to_kernel()] takes.
#' @param header,row_names For text files, whether the first row and the first column are names.
#'   `NULL` works it out.
#' @param decimal For text files, the decimal mark: `"."` or `","`. `NULL` works it out.
#' @param stack The dimensions that count the matrices in an array, such as the layers of hidden
#'   states. `NULL` works it out.
#' @param encoding For text files, the encoding, as [iconv()] names it.
#' @return A list with unique names. From `read_kernels()` it holds square matrices, with the
#'   stimuli's names where the file has them; [compare_kernels()] checks that they are valid
#'   kernels. From `read_features()` it holds matrices or arrays of doubles (a vector becomes one
#'   column), or, with `stream = TRUE`, references to the files.
#' @seealso `vignette("importing", package = "repcompare")`
#' @examples
#' sample_file <- function(name) system.file("extdata", name, package = "repcompare")
#'
#' layers <- read_kernels(sample_file("network.npz"))
#' names(layers)
#' read_kernels(sample_file("layer1.csv"))$layer1[1:3, 1:3]
#'
#' features <- read_features(sample_file("activations.npy"), stream = TRUE)
#' features
#' dim(linear_kernel(features$activations))
#'
#' names(read_kernels(sample_file("brain.mat"), distance = "correlation", where = list(session = 1)))
#' @export
read_kernels <- function(path, ..., variable = NULL, field = NULL, where = NULL, distance = NULL,
                         header = NULL, row_names = NULL, decimal = NULL, stack = NULL,
                         encoding = "UTF-8") {
  check_dots(...)
  if (!is.null(distance)) check_choice(distance, rdm_distances)
  selection <- check_selection(variable, field, where)
  layout <- check_layout(header, row_names, decimal, stack, encoding)
  layout[c("square", "distances")] <- list(TRUE, !is.null(distance))
  read_paths(path, function(path) {
    if (dir.exists(path)) {
      if (!is.null(distance)) refuse_folder("A folder holds features, not RDMs.")
      return(read_folder(path, selection, linear_kernel))
    }
    entries <- read_entries(path, selection, layout)
    layout$stack_last <- file_format(path) %in% c("mat", "rds")
    if (is.null(distance) && !any(vapply(entries, records_distance, NA))) {
      kernels_of(entries, path, layout)
    } else {
      kernels_of_rdms(entries, path, layout, distance)
    }
  })
}

#' @rdname read_kernels
#' @param stream If `TRUE`, `.npy` files stay on disk, and [linear_kernel()] and
#'   [compare_features()] read them a block at a time. Use it for features larger than memory.
#' @export
read_features <- function(path, ..., variable = NULL, field = NULL, where = NULL, stream = FALSE,
                          header = NULL, row_names = NULL, decimal = NULL, stack = NULL,
                          encoding = "UTF-8") {
  check_dots(...)
  check_flag(stream)
  selection <- check_selection(variable, field, where)
  layout <- check_layout(header, row_names, decimal, stack, encoding)
  layout[c("square", "distances")] <- FALSE
  if (stream && !is.null(stack)) {
    fail("argument", "A {.arg stack} cannot be streamed: save each layer in a file of its own.")
  }
  read_paths(path, function(path) {
    if (stream) {
      rlang::set_names(list(feature_file(path)), file_stem(path))
    } else if (dir.exists(path)) {
      read_folder(path, selection, identity)
    } else {
      features_of(read_entries(path, selection, layout), path, stack)
    }
  })
}

check_selection <- function(variable, field, where) {
  if (!is.null(variable)) variable <- as_utf8(check_strings(variable))
  if (!is.null(field)) field <- as_utf8(check_strings(field))
  is_filter <- rlang::is_named(where) && all(vapply(where, is.atomic, NA) & lengths(where) > 0)
  if (!is.null(where) && !is_filter) refuse_argument(where, "a named list of values", "where")
  where <- lapply(where, function(values) if (is.character(values)) as_utf8(values) else values)
  list(variable = variable, field = field, where = where)
}

check_layout <- function(header, row_names, decimal, stack, encoding) {
  list(
    header = if (!is.null(header)) check_flag(header),
    row_names = if (!is.null(row_names)) check_flag(row_names),
    decimal = if (!is.null(decimal)) check_choice(decimal, c(".", ",")),
    stack = if (!is.null(stack)) check_counts(stack),
    encoding = check_string(encoding)
  )
}

# Calls `read` on each path and joins the named lists that it returns.
read_paths <- function(path, read) {
  check_strings(path)
  absent <- path[!file.exists(path)]
  if (length(absent) > 0) fail("file", "Cannot find {.file {absent}}.")
  results <- lapply(unname(path), function(one) {
    with_heading(cli::format_inline("Cannot read {.file {one}}."), read(one))
  })
  if (length(path) > 1 || !is.null(names(path))) {
    results <- Map(prefix_names, results, file_stem(path), file_labels(path))
  }
  results <- unlist(results, recursive = FALSE)
  rlang::set_names(results, make.unique(names(results), sep = " #"))
}
