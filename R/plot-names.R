# How plots group, order and label kernels.

# The part of each name before its first "/", or "" if it has none.
network_of <- function(names) sub("(?s)(/.*|^[^/]*)$", "", as.character(names), perl = TRUE)

# For legends, where names without a network need a label too.
network_group <- function(names) {
  networks <- network_of(names)
  groups <- sub("^$", "other", networks)
  factor(groups, unique(groups[order(networks == "")]))
}

layer_of <- function(names) sub("^[^/]*/", "", as.character(names))

# A line joins the layers of a network. Any other name is on a line of its own.
line_of <- function(names) ifelse(network_of(names) == "", paste0("/", names), network_of(names))

# Distinct names in their given order, but with each network's layers next to one another.
grouped_by_network <- function(names) {
  names <- unique(as.character(names))
  names[order(in_given_order(network_of(names)))]
}

# The `labels` and `title` of the names on each side of the table `x`. A network that they share
# moves into the title. Failing that, the title says which argument they came from.
name_sides <- function(x, from, to) {
  is_ambiguous <- !is_square(x) && any(from %in% to)
  arguments <- attr(x, "sides") %||% c(NA, NA)
  if (is_ambiguous) arguments <- ifelse(is.na(arguments), c("kernels", "against"), arguments)
  Map(function(names, argument) {
    network <- unique(network_of(names))
    if (length(network) == 1 && network != "") {
      return(list(labels = layer_of(names), title = shorten(network)))
    }
    list(labels = names, title = if (!is.na(argument)) argument)
  }, list(from = from, to = to), arguments)
}

pair_of <- function(x) in_given_order(pair_key(x$from, x$to, ""))

# The `labels` of the distinct pairs in `x`, without what they all share, which goes into the
# `title`.
pair_labels <- function(x) {
  is_first <- !duplicated(pair_of(x))
  from <- x$from[is_first]
  to <- x$to[is_first]
  sides <- name_sides(x, from, to)
  varies <- c(length(unique(from)), length(unique(to))) > 1
  titles <- lapply(sides, `[[`, "title")
  labels <- lapply(sides, function(side) shorten(side$labels))
  if (sum(varies) == 1) {
    fixed <- paste(c(titles[!varies][[1]], labels[!varies][[1]][1]), collapse = "/")
    title <- paste(c(titles[varies][[1]], "against", fixed), collapse = " ")
    return(list(labels = labels[varies][[1]], title = title))
  }
  if (any(lengths(titles) == 0)) {
    return(list(labels = versus(from, to)))
  }
  list(labels = versus(sides$from$labels, sides$to$labels), title = versus(titles$from, titles$to))
}

versus <- function(first, second) {
  joint <- ifelse(nchar(first) + nchar(second) > 44, "\nvs ", " vs ")
  paste0(shorten(first), if (any(first != second)) paste0(joint, shorten(second)))
}

# Labels that would leave no room for the plot lose their middle, all but its numbers. If they would
# then look alike, they are broken into lines instead.
shorten <- function(labels) {
  size <- nchar(labels)
  middle <- gsub("[^0-9]+", "..", substr(labels, 15, size - 18))
  cut <- paste0(substr(labels, 1, 14), middle, substring(labels, size - 17))
  short <- ifelse(size > 40, cut, labels)
  if (length(unique(short)) == length(unique(labels))) short else gsub("(.{40})", "\\1\n", labels)
}

count_lines <- function(labels) nchar(gsub("[^\n]", "", labels)) + 1
