# Which sites can form a cluster.

# The `links` between the positions of neighbouring `sites`, or NULL for no clusters. `same_order`
# says whether all subjects list the sites alike, so that their positions mean something.
cluster_links <- function(neighbours, sites, space = NULL, same_order = TRUE) {
  links <- if (!is.null(neighbours)) {
    given_links(neighbours, sites, same_order)
  } else if (!is.null(space)) {
    grid_links(voxel_places(sites))
  }
  list(links = links, in_time = identical(neighbours, "time"))
}

# The ClusterRule of src/core/brain/clusters.h.
cluster_rule <- function(clusters, sites, thresholds) {
  links <- matrix(as.integer(clusters$links), ncol = 2)
  owners <- structure(c(links), levels = as.character(seq_len(sites)), class = "factor")
  if (is.null(clusters$links)) thresholds[] <- Inf
  list(neighbours = split(c(links[, 2:1]), owners), thresholds = thresholds)
}

given_links <- function(neighbours, sites, same_order) {
  if (identical(neighbours, "time")) {
    times <- if (is.numeric(sites)) rank(sites) else seq_along(sites)
    neighbours <- matrix(times, dimnames = if (is.numeric(sites)) list(label_text(sites), NULL))
  }
  if (is.data.frame(neighbours)) neighbours <- as.matrix(neighbours)
  if (is_adjacency(neighbours)) {
    links <- adjacent_links(neighbours)
    labels <- kernel_labels(neighbours)
  } else {
    links <- if (is.matrix(neighbours)) grid_links(neighbours) else listed_links(neighbours)
    labels <- if (is.matrix(neighbours)) rownames(neighbours) else names(neighbours)
  }
  links[] <- match(links, find_sites(sites, labels, NROW(neighbours), same_order))
  links <- links[which(links[, 1] != links[, 2]), , drop = FALSE]
  if (nrow(links) == 0 && length(sites) > 1) {
    fail("neighbours", c(
      "By {.arg neighbours}, no two sites are next to each other.",
      i = "Coordinates count voxels, not millimetres: neighbours differ by 1 in one of them."
    ))
  }
  links
}

# Coordinates are square only for up to three sites.
is_adjacency <- function(x) {
  is_matrix_like(x) && nrow(x) == ncol(x) && (nrow(x) > 3 || isTRUE(all(x == 0 | x == 1)))
}

adjacent_links <- function(adjacency) {
  links <- (if (is.matrix(adjacency)) which else Matrix::which)(adjacency != 0, arr.ind = TRUE)
  if (anyNA(adjacency) || any(adjacency[links] != 1)) {
    fail("neighbours", "An adjacency matrix in {.arg neighbours} must hold only 0 and 1.")
  }
  links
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
  links <- cbind(rep(seq_along(cells), length(strides)), match(outer(cells, strides, "+"), cells))
  links[!is.na(links[, 2]), , drop = FALSE]
}

listed_links <- function(neighbours) {
  others <- c(integer(), unlist(neighbours, use.names = FALSE))
  if (!is.list(neighbours) || !are_counts(others, 1, length(neighbours))) {
    allowed <- "\"time\", coordinates, an adjacency matrix or a list of neighbours by position"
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
