# Which sites can form a cluster.

# For each of `sites`, the positions of its neighbours. `same_order` says whether all subjects list
# the sites alike, so that their positions mean something.
site_neighbours <- function(neighbours, sites, same_order) {
  if (is.null(neighbours)) {
    return(rep(list(integer()), length(sites)))
  }
  if (identical(neighbours, "time")) {
    times <- if (is.numeric(sites)) rank(sites) else seq_along(sites)
    neighbours <- matrix(times, dimnames = if (is.numeric(sites)) list(label_text(sites), NULL))
  }
  if (is.data.frame(neighbours)) neighbours <- as.matrix(neighbours, rownames.force = FALSE)
  links <- if (is.matrix(neighbours)) grid_links(neighbours) else listed_links(neighbours)
  labels <- if (is.matrix(neighbours)) rownames(neighbours) else names(neighbours)
  links[] <- match(links, find_sites(sites, labels, NROW(neighbours), same_order))
  links <- links[which(links[, 1] != links[, 2]), , drop = FALSE]
  if (nrow(links) == 0 && length(sites) > 1) {
    fail("neighbours", c(
      "By {.arg neighbours}, no two sites are next to each other.",
      i = "Coordinates count voxels, not millimetres: neighbours differ by 1 in one of them."
    ))
  }
  unname(split(as.integer(links[, 2:1]), factor(as.integer(links), seq_along(sites))))
}

# Pairs of rows that differ by one step along one axis.
grid_links <- function(coordinates) {
  if (!are_counts(coordinates, -Inf, Inf) || length(coordinates) == 0) {
    refuse_argument(coordinates, "coordinates on a grid, in whole numbers", "neighbours")
  }
  # A spare step at the end of each axis keeps its last site from the next row's first.
  steps <- t(coordinates) - apply(coordinates, 2, min)
  strides <- cumprod(c(1, apply(steps, 1, max) + 2))[seq_len(nrow(steps))]
  cells <- colSums(steps * strides)
  if (anyDuplicated(cells)) {
    fail("neighbours", "Row {anyDuplicated(cells)} of {.arg neighbours} repeats an earlier one.")
  }
  cbind(rep(seq_along(cells), length(strides)), match(outer(cells, strides, "+"), cells))
}

listed_links <- function(neighbours) {
  others <- c(integer(), unlist(neighbours, use.names = FALSE))
  if (!is.list(neighbours) || !are_counts(others, 1, length(neighbours))) {
    allowed <- "\"time\", a matrix of coordinates, or a list of each site's neighbours by position"
    refuse_argument(neighbours, allowed, "neighbours")
  }
  cbind(rep(seq_along(neighbours), lengths(neighbours)), others)
}

# The position of each of `sites` among `count` neighbours: by name, or else in order.
find_sites <- function(sites, labels, count, same_order) {
  by_name <- locate_names(label_text(sites), labels)
  if (!is.null(by_name)) {
    return(by_name)
  }
  if (!same_order) {
    fail("neighbours", "The subjects' sites differ or are in different orders, so they need numbers
                        as times, or {.arg neighbours} that are named by them.")
  }
  if (count != length(sites)) {
    fail("neighbours", "{.arg neighbours} describes {count_of(count, 'site')}, but the scores have
                        {format_count(length(sites))}.")
  }
  match_names(list(scores = label_text(sites), neighbours = labels), c(count, count), "sites")
  seq_len(count)
}
