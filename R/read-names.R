# The names of what is read: from the file, and from the way to each array within it.

file_stem <- function(path) {
  name <- basename(path)
  as_utf8(ifelse(dir.exists(path), name, tools::file_path_sans_ext(name, compression = TRUE)))
}

# The name that the user gave a file, else its own, with its folder's where two are alike.
file_labels <- function(path) {
  labels <- file_stem(path)
  alike <- labels %in% labels[duplicated(labels)] & length(unique(dirname(path))) > 1
  labels[alike] <- paste(as_utf8(basename(dirname(path))), labels, sep = "/")[alike]
  ifelse(nzchar(rlang::names2(path)), as_utf8(rlang::names2(path)), labels)
}

prefix_names <- function(results, path, label) {
  own <- names(results)
  stem <- file_stem(path)
  rest <- ifelse(is_within(own, stem), substring(own, nchar(stem) + 1), paste0("/", own))
  rlang::set_names(results, paste0(label, rest))
}

# What has no name in the file takes the file's.
named_slices <- function(entries, path) {
  names <- entry_names(entries)
  is_bare <- vapply(entries, function(entry) all(names(entry$label) == "index"), NA)
  names[is_bare] <- sub("/$", "", paste(file_stem(path), names[is_bare], sep = "/"))
  slices <- Map(function(entry, name) {
    attr(entry$slices[[1]], "preprocessing") <- entry$preprocessing
    places <- names(entry$slices)
    rlang::set_names(entry$slices, if (is.null(places)) name else paste(name, places, sep = "/"))
  }, entries, names)
  join_lists(slices)
}

join_lists <- function(lists) {
  joined <- unlist(unname(lists), recursive = FALSE)
  rlang::set_names(joined, make.unique(names(joined), sep = " #"))
}

# Leaves out of the names what says nothing: the one field that is taken from each struct, and the
# one variable that holds all the named structs.
entry_names <- function(entries) {
  labels <- lapply(entries, `[[`, "label")
  paths <- per_entry(entries, "path")
  all_have <- function(kinds) all(vapply(labels, function(x) any(names(x) %in% kinds), NA))
  if (length(unique(paths)) == 1 && all_have(c("element", "index"))) {
    labels <- lapply(labels, function(x) x[seq_len(max(which(names(x) != "key")))])
  }
  if (length(unique(sub("/.*", "", paths))) == 1 && all_have("element")) {
    labels <- lapply(labels, function(x) if (names(x)[1] == "key") x[-1] else x)
  }
  vapply(labels, paste, "", collapse = "/")
}
