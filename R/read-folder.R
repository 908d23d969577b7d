# Net2Brain's folders of features: one .npz per stimulus with a member per layer, or, once
# consolidated, one .npz per layer with a member per stimulus.

# Gives `summarise(features)` for each layer, so that only one layer is in memory at a time.
read_folder <- function(path, selection, summarise) {
  files <- list.files(path, "\\.npz$", full.names = TRUE)
  if (length(files) == 0) refuse_folder("It has no .npz files.")
  if (!is.null(selection$field) || length(selection$where) > 0) {
    fail("file", "It has no structs: pick its layers with {.arg variable}.")
  }
  files <- files[natural_order(basename(files))]
  archives <- lapply(files, function(file) within_file(file, open_npz(file)))
  names(archives) <- file_stem(files)
  members <- shared_members(archives)
  if (all(startsWith(names(archives), "consolidated_"))) {
    names(archives) <- sub("^consolidated_", "", names(archives))
    layers <- names(archives)
    stimuli <- members[natural_order(members)]
    read <- function(layer, stimulus) read_activations(archives[[layer]], stimulus)
  } else {
    layers <- members
    stimuli <- names(archives)
    read <- function(layer, stimulus) read_activations(archives[[stimulus]], layer)
  }
  layers <- select_entries(rlang::set_names(as.list(layers)), selection$variable, NULL, NULL)
  layers <- rlang::set_names(vapply(layers, key_text, ""))
  features <- lapply(layers, function(layer) {
    features <- stack_stimuli(layer, stimuli, read)
    if (is.character(features)) features else summarise(features)
  })
  entries <- Map(function(value, layer) {
    problem <- if (is.character(value)) value
    list(key = layer, label = c(key = layer), requested = FALSE, problem = problem)
  }, features, layers)
  features[names(usable_entries(entries, path))]
}

refuse_folder <- function(problem) {
  fail("file", c(
    "{problem} A folder must have one .npz file of features per stimulus.",
    i = "To read its files one by one, pass {.code list.files(folder, full.names = TRUE)}."
  ))
}

within_file <- function(path, code) {
  with_heading(cli::format_inline("In {.file {basename(path)}}:"), code)
}

shared_members <- function(archives) {
  members <- archives[[1]]$names
  if (any(c("__repcompare_format__", "stimuli_name") %in% members)) {
    refuse_folder("Its files hold kernels or RDMs.")
  }
  for (archive in archives) {
    odd <- c(setdiff(members, archive$names), setdiff(archive$names, members))
    if (length(odd) > 0) {
      refuse_folder(cli::format_inline(
        "Only one of {.file {basename(c(archives[[1]]$path, archive$path))}} has {.val {odd[1]}}."
      ))
    }
  }
  members
}

read_activations <- function(archive, member) {
  within_file(archive$path, as_double_array(read_npz_member(archive, member)))
}

# A matrix with a row per stimulus, flattened as NumPy would, or the reason why there is none.
stack_stimuli <- function(layer, stimuli, read) {
  first <- read(layer, stimuli[1])
  if (is.character(first)) {
    return(unclass(first))
  }
  if (is_symmetric_table(first)) refuse_folder("Its files hold symmetric matrices, not features.")
  features <- matrix(0, length(stimuli), length(first), dimnames = list(stimuli, NULL))
  for (stimulus in stimuli) {
    value <- read(layer, stimulus)
    if (!identical(dim(value), dim(first))) {
      fail("file", "Layer {.val {layer}} is {format_shape(first)} for {.val {stimuli[1]}}, but
        {if (is.character(value)) value else format_shape(value)} for {.val {stimulus}}.")
    }
    features[stimulus, ] <- aperm(value)
  }
  features
}

is_symmetric_table <- function(x) {
  is.matrix(x) && nrow(x) > 1 && isSymmetric(x, tol = 1e-5) && any(x != 0, na.rm = TRUE)
}
