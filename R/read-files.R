#' Read kernels, RDMs or features from files
#'
#' `read_kernels()` reads kernels, or turns dissimilarity matrices (RDMs) into kernels as it reads
#' them. `read_features()` reads activations or responses, with stimuli along the first dimension.
#' Neither needs Python or MATLAB.
#'
#' A file that can be read in two ways is an error that names the argument that settles it. So is
#' anything that may be data and cannot be read. Only what cannot be data is left out, such as a
#' title or a list of settings.
#'
#' # Formats
#'
#' | File | Contents | Package needed |
#' | --- | --- | --- |
#' | `.npy`, `.npz` | Arrays of real numbers, and SciPy's sparse matrices. | |
#' | `.safetensors` | Tensors, bfloat16 included. | jsonlite |
#' | `.mat` | MATLAB 5 to 7: arrays, sparse matrices, cells and structs. | |
#' | `.mat`, `.h5`, `.hdf5`, `.hdf` | MATLAB 7.3, h5py's arrays, rsatoolbox's files. | hdf5r |
#' | `.nc` | NetCDF-4, such as Brain-Score's assemblies. | hdf5r |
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
#' their [linear_kernel()]. The exporter's record of each layer's preprocessing becomes the
#' attribute `"preprocessing"`, and a comparison of two layers that differ in it says so.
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
#' RDMs come in any form that [rdm_to_kernel()] takes, and missing values stay missing. Vectors
#' beside them may list their pairs. A table of pairs gives a kernel for each level of a column such
#' as the subject, and for each column of values (only those named `dist`, `dist_...`,
#' `distance...`, `dissim...` or `rdm...`, if there are any).
#'
#' Beside kernels or RDMs, bookkeeping is skipped with a message: arrays of other shapes, affine
#' matrices, and vectors that only rise or have names such as `index` or `times`. An array that does
#' not fit, but could be one more subject, is an error until `variable` says what to read.
#'
#' Features have their stimuli first, but for GLMsingle's betas and for NetCDF, which names its
#' dimensions. `along` gives another dimension. You must set it, or `stack`, for arrays that look
#' like layers x stimuli x units, and for files that seem to have a variable for each stimulus.
#'
#' # Names
#'
#' A lone array is named after its file, and others after their variables, with `/1`, `/2` and so
#' on for the parts of a stack or cell array. Structs go by their `name` field, or else by the text
#' fields that tell them apart. With several files each name starts with the file's, or with the
#' name that you give it in `path`. The sites of a searchlight from rsatoolbox are named by their
#' `voxel_index`.
#'
#' Stimuli are named by the nearest variable, field, attribute or descriptor that has a distinct
#' value for each: text, or whole numbers called something like `ids` or `stimuli`. Lists called
#' `subjects`, `layers` and the like are not used, and `stimuli_ann` goes with `rdm_ann`. A folder's
#' stimuli are named after its files, with `img2` before `img10`.
#'
#' [matching] says how these names are matched.
#'
#' # Tables
#'
#' * Cells are separated by tabs, semicolons, bars, commas or spaces. Numbers may have either
#'   decimal mark, and marks between thousands.
#' * Empty cells, `-`, `NA`, `NaN` and `N/A` are missing values. Any other text among the numbers,
#'   such as `None` or `#VALUE!`, is an error that gives its place. So is `#N/A` in a workbook.
#' * Titles, units, notes below a blank line, comments that start with `# `, and empty rows and
#'   columns are left out.
#' * The first row and column are names if they hold words. Numbers are names if an empty corner
#'   marks them, if they alone keep a kernel from being square, or if they count 0, 1, 2 beside
#'   decimals. Others that could be names, such as 1, 2, 3, need `header` or `row_names`.
#' * If the first column repeats or only counts, the first column of distinct words names the
#'   stimuli. Other columns of words are left out, but numbers within text, such as `tensor(0.5)`,
#'   are an error.
#' * Rows and columns that might not be data need `omit` or `keep_all`. They are sums, means,
#'   standard deviations and medians at an edge of the table, and the sums or means that open or
#'   close groups of up to 10,000 rows. Arithmetic finds them whatever their label, but where
#'   numbers are few or coarse, medians and subtotals need one such as `Median` or `Subtotal`.
#'   Among features they are also names without values, and whole numbers that count the rows or
#'   have a header such as `run`.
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
#'   need none, unless they say `"euclidean"` or `"mahalanobis"`, which it uses for squared
#'   distances too.
#' @param header,row_names For tables, whether the first row and the first column are names.
#'   `NULL` works it out. In other files, `row_names = FALSE` takes no names from other variables.
#' @param decimal For tables, the decimal mark: `"."` or `","`. `NULL` works it out.
#' @param stack The dimensions of an array that count its matrices: `1` for hidden states that are
#'   layers x stimuli x units, or `2` for RDMs that are pairs x times.
#' @param encoding For text files, the encoding, as [iconv()] names it.
#' @param omit For tables, the places to leave out, as the errors give them, such as
#'   `c("line 9", "column 2")`.
#' @param keep_all For tables, `TRUE` says that all other rows and columns of numbers are data.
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
                         encoding = "UTF-8", omit = NULL, keep_all = FALSE) {
  check_dots(...)
  options <- c(reading_options(environment()), square = TRUE, distances = !is.null(distance))
  read_paths(path, function(path, format) {
    if (format == "folder") {
      if (!is.null(distance)) refuse_folder("A folder holds features, not RDMs.")
      return(read_folder(path, options, linear_kernel))
    }
    entries <- read_entries(path, format, options)
    are_rdms <- !is.null(distance) || any(vapply(entries, records_distance, NA))
    (if (are_rdms) kernels_of_rdms else kernels_of)(entries, path, c(options, format = format))
  })
}

#' @rdname read_kernels
#' @param stream If `TRUE`, `.npy` files stay on disk, and [linear_kernel()] and
#'   [compare_features()] read them a block at a time. Use it for features larger than memory.
#' @param mask For NIfTI files, the voxels to keep: those whose centres lie where this file, or an
#'   array of the volumes' size, is not zero. A file may have another grid or orientation.
#' @param along The dimension of an array that counts the stimuli. `"variables"` makes one matrix
#'   of a file that has a variable for each stimulus.
#' @section NIfTI:
#' `read_features()` returns one matrix of volumes by voxels, for one file or for several with the
#' same voxels. Its columns are named by their places in the grid, counted from 0, such as
#' `"12_30_7"`. It keeps its geometry through subsetting, arithmetic and [rbind()], for
#' [searchlight()] and [write_map()].
#' @export
read_features <- function(path, ..., variable = NULL, field = NULL, where = NULL, stream = FALSE,
                          header = NULL, row_names = NULL, decimal = NULL, stack = NULL,
                          encoding = "UTF-8", mask = NULL, omit = NULL, keep_all = FALSE,
                          along = NULL) {
  check_dots(...)
  if (is_nifti(path)) {
    return(read_nifti(path, mask))
  }
  if (!is.null(mask)) fail("argument", "{.arg mask} applies only to NIfTI files.")
  if (!is.null(along) && !identical(along, "variables")) check_count(along)
  options <- c(reading_options(environment()), along = along, square = FALSE, distances = FALSE)
  if (check_flag(stream) && !is.null(c(stack, along))) {
    fail("argument", "A stream has its stimuli first, and takes no {.arg stack} or {.arg along}.")
  }
  read_paths(path, function(path, format) {
    if (stream) {
      rlang::set_names(list(feature_file(path, format)), file_stem(path))
    } else if (format == "folder") {
      read_folder(path, options, identity)
    } else {
      features_of(read_entries(path, format, options), path, options)
    }
  })
}

# The readers' arguments, checked.
reading_options <- function(arguments) {
  text <- function(value, arg) as_utf8(check_strings(value, arg))
  checks <- list(
    variable = text, field = text, where = check_where, header = check_flag, row_names = check_flag,
    decimal = function(value, arg) check_choice(value, c(".", ","), arg), stack = check_counts,
    distance = function(value, arg) check_choice(value, rdm_distances, arg),
    encoding = check_string, omit = check_places, keep_all = check_flag
  )
  check <- function(arg) if (!is.null(arguments[[arg]])) checks[[arg]](arguments[[arg]], arg = arg)
  lapply(rlang::set_names(names(checks)), check)
}

check_where <- function(where, arg) {
  is_filter <- rlang::is_named(where) && all(vapply(where, is.atomic, NA) & lengths(where) > 0)
  if (!is_filter) refuse_argument(where, "a named list of values", arg)
  lapply(where, function(values) if (is.character(values)) as_utf8(values) else values)
}

check_places <- function(places, arg) {
  is_valid <- all(grepl("^(line|column) [0-9]+$", places))
  if (is_valid) places else refuse_argument(places, 'places such as "line 9" or "column 2"', arg)
}

# Calls `read` on each path and joins the named lists that it returns.
read_paths <- function(path, read) {
  is_absent <- !file.exists(check_strings(path))
  if (any(is_absent)) fail("file", "Cannot find {.file {path[is_absent]}}.")
  results <- lapply(unname(path), function(one) {
    format_of <- \(file) if (dir.exists(file)) "folder" else file_format(file)
    with_heading(cli::format_inline("Cannot read {.file {one}}."), read(one, format_of(one)))
  })
  is_single <- length(path) == 1 && is.null(names(path))
  if (is_single) results[[1]] else join_lists(Map(prefix_names, results, path, file_labels(path)))
}
