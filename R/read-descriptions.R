# What a file says about its arrays: the names of the stimuli, the pairs, and the distance.

# Adds what the `fields` of a struct on the way to an entry say about it. Nearer ones come first.
with_descriptions <- function(entry, fields) {
  measure <- fields[intersect(c("dissimilarity_measure", "distance", "metric"), names(fields))]
  entry$measure <- c(Filter(rlang::is_string, lapply(measure, c)), entry$measure)
  vectors <- label_vectors(fields, entry$path)
  pairs <- if (length(vectors) > 0) find_pairs(vectors)
  if (!is.null(pairs)) entry$pairs <- c(pairs, list(keys = names(vectors)[pairs$at]))
  if (length(vectors) > 0) entry$beside <- c(list(vectors), entry$beside)
  entry
}

# The vectors of text or whole numbers in `fields` and in its structs that hold no data, by key.
label_vectors <- function(fields, path) {
  vectors <- Map(function(node, key) {
    node <- join_strings(node)
    if (is_struct(node) && (endsWith(key, "descriptors") || !holds_data(node))) {
      label_vectors(node, key)
    } else if (length(node) > 1 && sum(dim(node) > 2) < 2 && (is_text(node) || is_whole(node))) {
      sides <- if (is.matrix(node)) asplit(node, which.min(dim(node))) else list(node)
      rlang::set_names(lapply(sides, as.vector), rep(key, length(sides)))
    }
  }, fields, join_path(path, names(fields)))
  c(list(), unlist(unname(vectors), recursive = FALSE))
}

holds_data <- function(node) {
  is_data <- function(x) is.numeric(x) && length(x) > 1 && (sum(dim(x) > 2) > 1 || !is_whole(x))
  if (is_branch(node)) any(vapply(node, holds_data, NA)) else is_data(node)
}

suggests_names <- function(keys) {
  words <- "stim|cond|item|image|img|label|name|word|text|sentence|object|(^|[^a-z])ids?($|[^a-z])"
  grepl(words, keys, ignore.case = TRUE)
}

names_other_things <- function(keys) {
  others <- "subj|partic|rater|layer|chan|voxel|roi|region|model|feat|unit|col|time|session|run"
  last <- sub(".*/", "", sub("_descriptors/", "_", keys))
  grepl(sprintf("(^|[^a-z])(%s)", others), last, ignore.case = TRUE) &
    !grepl("stim|cond|item|image", last, ignore.case = TRUE)
}

could_name <- function(values, size) {
  length(values) == size && (is_text(values) || is_whole(values)) && !anyDuplicated(values)
}

# The vector that names an entry's `size` stimuli, in a list under its key. Of the nearest that fit,
# it is the one whose key is most like the entry's: "stimuli_ann" goes with "rdm_ann".
stimuli_beside <- function(entry, size, levels = entry$beside) {
  words <- function(key) find_all("[[:alpha:]]+|[0-9]+", key)
  vectors <- Filter(function(values) could_name(values, size), unlist(levels[1], FALSE))
  keys <- as.character(names(vectors))
  likeness <- 2 * vapply(vectors, is.character, NA) + suggests_names(sub(".*/", "", keys))
  shared <- vapply(keys, function(key) sum(words(entry$path) %in% words(key)), 0)
  score <- (likeness + 4 * shared) * (likeness > 0 & !names_other_things(keys) & keys != entry$path)
  best <- vectors[score == max(1, score)]
  if (any(vapply(unique(best)[-1], setequal, NA, unlist(best[1])))) {
    fail("file", "{.val {names(best)}} could each give the order of the stimuli in
      {.val {entry$path}}: set {.code row_names = FALSE} to read it without names.")
  }
  if (length(best) > 0) best[1] else if (length(levels) > 1) stimuli_beside(entry, size, levels[-1])
}

names_stimuli <- function(entry, size) {
  length(entry$stimuli %||% stimuli_beside(entry, size)[[1]]) == size
}

# Names the `axes` of an entry's slices, unless they have names, and notes the vector it `used`.
with_stimuli <- function(entry, axes) {
  size <- slice_size(entry)
  if (!is.null(entry$stimuli) && length(entry$stimuli) != size) {
    return(with_problem(entry, paste("has", size, "stimuli for", length(entry$stimuli), "names")))
  }
  is_unnamed <- is.null(entry$stimuli) && is_automatic(rownames(entry$slices[[1]]))
  found <- if (is_unnamed) stimuli_beside(entry, size)
  labels <- entry$stimuli %||% if (!is.null(found)) label_text(found[[1]])
  entry$used <- c(entry$used, names(found))
  name <- function(x) {
    names <- replace(dimnames(x) %||% vector("list", length(dim(x))), axes, list(labels))
    if (is.array(x)) `dimnames<-`(x, names) else structure(unname(x), Labels = labels)
  }
  if (!is.null(labels)) entry$slices <- lapply(entry$slices, name)
  entry
}

# Only rsatoolbox's field says that the arrays beside it are RDMs.
records_distance <- function(entry) identical(names(entry$measure)[1], "dissimilarity_measure")

# The distance to convert an entry with: the one `given`, unless the file contradicts it. rsatoolbox
# calls some squared distances "euclidean" or "mahalanobis", and their square roots too.
agreed_distance <- function(entry, given) {
  recorded <- c(entry$measure, "unknown")[[1]]
  squared <- c("squared_euclidean", "crossnobis")
  allowed <- switch(gsub("[^a-z]", "", tolower(recorded)),
    euclidean = , mahalanobis = c("euclidean", squared),
    squaredeuclidean = , sqeuclidean = , squaredmahalanobis = squared,
    crossnobis = rev(squared),
    correlation = , cosine = c("correlation", "cosine"),
    rdm_distances
  )
  distance <- given %||% if (!"euclidean" %in% allowed) allowed[1]
  if (!isTRUE(distance %in% allowed)) {
    fail("distances", "It records its distances as {.val {recorded}}, which can mean
      {.or {.val {allowed}}}: set {.arg distance} to the one that they are.")
  }
  distance
}
