# The exporter records how each layer's inputs and activations were prepared, and the readers keep
# that as the attribute "preprocessing": a value for each setting that is known.

# Says so for the first of the `pairs` whose members differ in it.
mention_preprocessing <- function(members, pairs) {
  records <- lapply(members, function(member) {
    attr(if (is_representation(member)) member$features else member, "preprocessing", exact = TRUE)
  })
  if (sum(lengths(unique(records)) > 0) < 2) {
    return(invisible())
  }
  kinds <- match(records, records)
  for (pair in which(!duplicated(cbind(kinds[pairs$from], kinds[pairs$to])))) {
    two <- records[c(pairs$from[pair], pairs$to[pair])]
    settings <- differing_settings(two[[1]], two[[2]])
    if (length(settings) > 0) {
      lines <- sprintf("%s: %s, against %s", settings, two[[1]][settings], two[[2]][settings])
      return(notify("preprocessing", c(
        "{.val {names(two)}} differ in their preprocessing, which alone can set them apart.",
        stats::setNames(sprintf("{lines[%d]}", seq_along(lines)), rep("*", length(lines)))
      )))
    }
  }
}

# Libraries describe one transform in different words, so only the measured inputs count.
differing_settings <- function(first, second) {
  shared <- intersect(names(first), names(second))
  settings <- shared[first[shared] != second[shared]]
  if ("inputs" %in% settings) settings else setdiff(settings, "transform")
}
