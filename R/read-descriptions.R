# What a file says about its arrays: the names of the stimuli, the pairs, and the distance.

# Adds what the `fields` of a struct on the way to an entry say about it. Nearer ones come first.
with_descriptions <- function(entry, fields) {
  if (length(fields) == 0) {
    return(entry)
  }
  measure <- fields[intersect(c("dissimilarity_measure", "distance", "metric"), names(fields))]
  entry$measure <- c(Filter(rlang::is_string, lapply(measure, c)), entry$measure)
  vectors <- label_vectors(fields, paste(c(entry$key, ""), collapse = "/"))
  pairs <- find_pairs(vectors)
  if (!is.null(pairs)) {
    entry$pairs <- c(list(c(pairs, list(keys = names(vectors)[pairs$at]))), entry$pairs)
  }
  entry$beside <- c(list(vectors), entry$beside)
  entry
}

# The vectors of text or whole numbers in `fields` and in its structs that hold no data, by key.
label_vectors <- function(fields, prefix) {
  vectors <- Map(function(node, key) {
    node <- join_strings(node)
    if (is_struct(node) && (endsWith(key, "descriptors") || !holds_data(node))) {
      label_vectors(node, paste0(key, "/"))
    } else if (length(node) > 1 && sum(dim(node) > 2) < 2 && (is_text(node) || is_whole(node))) {
      sides <- if (is.matrix(node)) asplit(node, which.min(dim(node))) else list(node)
      rlang::set_names(lapply(sides, as.vector), rep(key, length(sides)))
    }
  }, fields, paste0(prefix, names(fields)))
  c(list(), unlist(unname(vectors), recursive = FALSE))
}

holds_data <- function(node) {
  if (is_branch(node)) {
    return(any(vapply(node, holds_data, NA)))
  }
  is.numeric(node) && length(node) > 1 && (sum(dim(node) > 2) > 1 || !is_whole(node))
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
stimuli_beside <- function(entry, size) {
  words <- function(key) regmatches(key, gregexpr("[[:alpha:]]+|[0-9]+", key))
  for (vectors in entry$beside) {
    vectors <- Filter(function(values) could_name(values, size), vectors)
    keys <- as.character(names(vectors))
    is_text <- vapply(vectors, is.character, NA)
    is_meant <- suggests_names(sub(".*/", "", keys))
    shared <- vapply(words(keys), function(x) sum(words(key_text(entry))[[1]] %in% x), 0)
    score <- (4 * shared + 2 * is_text + is_meant) * ifelse(is_text | is_meant, 1, NA)
    score[names_other_things(keys) | keys == key_text(entry)] <- NA
    if (all(is.na(score))) next
    best <- vectors[which(score == max(score, na.rm = TRUE))]
    # Two orders of the same names, with nothing to choose between them, name nothing.
    is_rival <- function(other) setequal(other, best[[1]]) && !identical(other, best[[1]])
    return(if (!any(vapply(best, is_rival, NA))) best[1])
  }
  NULL
}

# Names the `axes` of an entry's slices, unless they have names, and notes the vector it `used`.
with_stimuli <- function(entry, size, axes) {
  first <- entry$slices[[1]]
  if (!is.null(entry$stimuli) && length(entry$stimuli) != size) {
    entry$problem <- paste("has", count_stimuli(size), "but the file names", length(entry$stimuli))
    return(entry)
  }
  found <- if (is.null(entry$stimuli) && is_automatic(rownames(first))) stimuli_beside(entry, size)
  labels <- entry$stimuli %||% if (!is.null(found)) label_text(found[[1]])
  entry$used <- c(entry$used, names(found))
  if (!is.null(labels)) {
    entry$slices <- lapply(entry$slices, function(slice) {
      if (is.null(dim(slice))) {
        return(structure(unname(slice), Labels = labels))
      }
      names <- dimnames(slice) %||% vector("list", length(dim(slice)))
      structure(slice, dimnames = replace(names, axes, list(labels)))
    })
  }
  entry
}

# A vector that describes an array is not itself a result.
without_descriptions <- function(entries) {
  used <- unlist(lapply(entries, function(entry) if (is.null(entry$problem)) entry$used))
  kept <- Filter(function(entry) entry$requested || !key_text(entry) %in% used, entries)
  if (length(kept) > 0) kept else entries
}

# Our word for each distance that files record, without case or spaces.
recorded_measures <- c(
  euclidean = "euclidean", mahalanobis = "euclidean", squaredeuclidean = "squared_euclidean",
  sqeuclidean = "squared_euclidean", squaredmahalanobis = "squared_euclidean",
  correlation = "correlation", cosine = "cosine", crossnobis = "crossnobis"
)

entry_distance <- function(entry) {
  unname(recorded_measures[gsub("[^a-z]", "", tolower(c(entry$measure, "")[[1]]))])
}

# Only rsatoolbox's field says that the arrays beside it are RDMs.
records_distance <- function(entry) {
  identical(names(entry$measure)[1], "dissimilarity_measure") && !is.na(entry_distance(entry))
}

# The distance to convert an entry with: the one `given`, unless the file contradicts it.
agreed_distance <- function(entry, given) {
  recorded <- entry_distance(entry)
  kind <- function(x) switch(x, cosine = "correlation", crossnobis = "squared_euclidean", x)
  if (is.null(given) && is.na(recorded)) {
    fail("file", "It records the distance of only some of its RDMs: set {.arg distance}.")
  }
  if (!is.null(given) && !is.na(recorded) && kind(given) != kind(recorded)) {
    fail("distances", c(
      "It records that its distances are {.val {entry$measure[[1]]}}, not {.val {given}}.",
      i = "Set {.code distance = \"{recorded}\"}."
    ))
  }
  given %||% recorded
}
