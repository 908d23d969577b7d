#' Read kernels, RDMs or features from files
#'
#' `read_kernels()` reads kernels, or turns dissimilarity matrices (RDMs) into kernels as it reads
#' them. `read_features()` reads activations or responses, with stimuli along the first dimension.
#' Neither needs Python or MATLAB. A file that cannot be read is an error that names the cause.
#' Arrays, rows and columns that are left out get a message, and a bad slice of a stack a warning.
#'
#' # Formats
#'
#' | File | Contents | Package needed |
#' | --- | --- | --- |
#' | `.npy`, `.npz` | Half, single and double precision, integers and booleans. | |
#' | `.safetensors` | The same, and bfloat16. | jsonlite |
#' | `.mat` | MATLAB 5 to 7: arrays, sparse matrices, cells and structs. | |
#' | `.mat`, `.h5`, `.hdf5`, `.hdf` | MATLAB 7.3, h5py's arrays, rsatoolbox's files. | hdf5r |
#' | `.csv`, `.tsv`, `.tab`, `.txt`, `.dat` | One table, compressed or not. | |
#' | `.xlsx` | One table a sheet, read as text is. | readxl |
#' | `.rds` | A matrix, array, data frame or `dist`, or a list of them. | |
#' | `.nii`, `.nii.gz`, `.hdr` with `.img` | NIfTI volumes, as features. | RNifti |
#' | folder | Features from Net2Brain: one `.npz` per stimulus or, consolidated, per layer. | |
#'
#' For pickles, PyTorch, JSON and Parquet files, the error gives a line that converts them.
#' Pickled Python objects are never evaluated. They are skipped, as are MATLAB objects such as
#' tables and `string`s (character arrays are read).
#'
#' Where a folder, or a file from the PyTorch exporter, holds features, `read_kernels()` returns
#' their [linear_kernel()]. It holds one of a folder's layers at a time. The exporter's record of
#' each layer's preprocessing becomes the attribute `"preprocessing"`, and a comparison of two layers
#' that differ in it says so.
#'
#' A file may be nested 32 levels deep, and may unpack to 500 MB or 200 times its size, whichever is
#' more. `options(repcompare.max_file_bytes = )` sets another size.
#'
#' # Arrays
#'
#' An array keeps the indices that it had in Python or MATLAB, counted from 1. A stack of kernels
#' or RDMs runs along the dimensions that leave its slices square and symmetric; in a cube, the
#' first in Python's files and the last in MATLAB's and R's. An array that can be read two ways is
#' refused until `stack` says which.
#'
#' RDMs come in any form that [rdm_to_kernel()] takes. Vectors beside them may list their pairs. A
#' table of pairs gives a kernel for each level of a column such as the subject, and for each column
#' of values (only those named `dist...`, `dissim...` or `rdm...`, if there are any).
#'
#' Beside kernels or RDMs, bookkeeping is skipped unless `variable` names it: asymmetric and affine
#' matrices, vectors that only rise or hold distinct whole numbers, RDMs of a smaller size, and
#' arrays with names such as `index`, `times` or `mask`.
#'
#' # Names
#'
#' A lone array is named after its file, and others after their variables, with `/1`, `/2` and so
#' on for the parts of a stack or cell array. Structs go by their `name` field, or else by the text
#' fields that tell them apart. With several files each name starts with the file's, or with the
#' name that you give it in `path`.
#'
#' Stimuli are named by the nearest variable, field, attribute or descriptor that has a distinct
#' value for each: text, or whole numbers called something like `ids` or `stimuli`. Lists called
#' `subjects`, `layers` and the like are not used, and `stimuli_ann` goes with `rdm_ann`. A folder's
#' stimuli are named after its files, with `img2` before `img10`.
#'
#' [compare_kernels()] says how these names are matched.
#'
#' # Tables
#'
#' * Cells are separated by commas, semicolons, tabs, bars or spaces. Numbers may have either
#'   decimal mark, and marks between thousands.
#' * Empty cells, `-`, `NA`, `NaN` and `N/A` are missing values. Any other text among the numbers,
#'   such as `None` or `#VALUE!`, is an error that gives its line.
#' * Titles and units above the numbers, notes below a blank line, a last row of totals, lines that
#'   start with `# `, and empty rows and columns are left out.
#' * The first row and column are names if they are text, stand beside an empty corner or one such
#'   as `id`, are all that keeps a kernel from being square, or count 0, 1, 2 beside decimals.
#' * If the first column repeats or only counts, the first column of distinct text names the
#'   stimuli. Other columns of text are left out, as are whole numbers under a header such as
#'   `subject` or `run`, and a kernel's columns that are not among its stimuli.
#' * Where a table can be read two ways, the error says which argument to set.
#'
#' @param path One or more files or folders.
#' @param ... Must be empty: the options that follow are given by name.
#' @param variable The variables, members, data sets, sheets or layers to read, in the order wanted.
#'   `"results/kernels"` reaches inside a struct or group. The default is all that fit.
#' @param field The field to take from each struct. The default is all that fit, or the field `RDM`
#'   if there is one and `distance` is set.
#' @param where A named list that keeps only the structs with these values in these fields, such as
#'   `list(session = 1, subject = c("S1", "S2"))`.
#' @param distance For files of RDMs, the distance that they hold: one of those that
#'   [rdm_to_kernel()] takes. It must agree with any that the file records. Files from rsatoolbox
#'   that record one need none.
#' @param header,row_names For tables, whether the first row and the first column are names.
#'   `NULL` works it out.
#' @param decimal For tables, the decimal mark: `"."` or `","`. `NULL` works it out.
#' @param stack The dimensions of an array that count its matrices: `1` for hidden states that are
#'   layers x stimuli x units, or `2` for RDMs that are pairs x times.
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
#' path <- sample_file("brain.mat")
#' names(read_kernels(path, distance = "correlation", where = list(session = 1)))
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
#' @param mask For NIfTI files, the voxels to keep: those whose centres lie where this file, or an
#'   array of the volumes' size, is not zero. A file may have another grid or orientation.
#' @section NIfTI:
#' `read_features()` returns one matrix of volumes by voxels, for one file or for several with the
#' same voxels. Its columns are named by their places in the grid, counted from 0, such as
#' `"12_30_7"`. It keeps its geometry through subsetting, arithmetic and [rbind()], for
#' [searchlight()] and [write_map()].
#' @export
read_features <- function(path, ..., variable = NULL, field = NULL, where = NULL, stream = FALSE,
                          header = NULL, row_names = NULL, decimal = NULL, stack = NULL,
                          encoding = "UTF-8", mask = NULL) {
  check_dots(...)
  if (is_nifti(path)) {
    return(read_nifti(path, mask))
  }
  if (!is.null(mask)) fail("argument", "{.arg mask} applies only to NIfTI files.")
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
