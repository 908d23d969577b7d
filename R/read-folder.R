# Net2Brain's folders of features: one .npz per stimulus with a member per layer, or, once
# consolidated, one .npz per layer with a member per stimulus.

# Gives `summarise(features)` for each layer, so that only one layer is in memory at a time.
read_folder <- function(path, options, summarise) {
  files <- list.files(path, "\\.npz$", full.names = TRUE)
  if (length(files) == 0) refuse_folder("It has no .npz files.")
  files <- rlang::set_names(files, file_stem(files))[natural_order(basename(files))]
  archives <- lapply(files, function(file) within_part(basename(file), open_npz(file)))
  members <- shared_members(archives)
  by_layer <- all(startsWith(names(files), "consolidated_"))
  if (by_layer) names(archives) <- sub("^consolidated_", "", names(archives))
  stimuli <- if (by_layer) members[natural_order(members)] else names(archives)
  read <- function(layer, stimulus) {
    archive <- archives[[if (by_layer) layer else stimulus]]
    member <- if (by_layer) stimulus else layer
    within_part(basename(archive$path), as_double_array(read_npz_member(archive, member)))
  }
  layers <- rlang::set_names(as.list(if (by_layer) names(archives) else members))
  entries <- lapply(select_entries(layers, options), function(entry) {
    first <- read(entry$path, stimuli[1])
    is_square <- is.matrix(first) && diff(dim(first)) == 0 && sum(first != 0, na.rm = TRUE) > 1
    if (is_square && is_symmetric(first)) refuse_folder("Its files hold symmetric matrices.")
    with_problem(entry, if (is.character(first)) unclass(first) else "")
  })
  lapply(rlang::set_names(per_entry(usable_entries(entries, path), "path")), function(layer) {
    summarise(within_part(layer, bind_stimuli(stimuli, function(stimulus) read(layer, stimulus))))
  })
}

refuse_folder <- function(problem) {
  fail("file", "{problem} A folder must have one .npz file of features per stimulus. To read its
    files one by one, pass {.code list.files(folder, full.names = TRUE)}.")
}

shared_members <- function(archives) {
  members <- unique(unlist(lapply(archives, `[[`, "names")))
  if (any(c("__repcompare_format__", "stimuli_name") %in% members)) {
    refuse_folder("Its files hold kernels or RDMs.")
  }
  odd <- Find(function(archive) length(archive$names) < length(members), archives)
  problem <- "{.file {basename(odd$path)}} has no {.val {setdiff(members, odd$names)[1]}}."
  if (is.null(odd)) members else refuse_folder(cli::format_inline(problem))
}
