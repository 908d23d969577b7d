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
      return(list(labels = layer_of(names), title = network))
    }
    list(labels = names, title = if (!is.na(argument)) argument)
  }, list(from = from, to = to), arguments)
}

# The `labels` of pairs, without what they all share, which goes into the `title`.
pair_labels <- function(x, from, to) {
  sides <- name_sides(x, from, to)
  varies <- c(length(unique(from)), length(unique(to))) > 1
  titles <- lapply(sides, `[[`, "title")
  labels <- lapply(sides, `[[`, "labels")
  if (sum(varies) == 1) {
    fixed <- paste(c(titles[!varies][[1]], labels[!varies][[1]][1]), collapse = "/")
    title <- paste(c(titles[varies][[1]], "against", fixed), collapse = " ")
    return(list(labels = labels[varies][[1]], title = title))
  }
  if (any(lengths(titles) == 0)) labels <- list(from, to)
  list(
    labels = ifelse(labels[[1]] == labels[[2]], labels[[1]], paste(labels[[1]], "vs", labels[[2]])),
    title = if (all(lengths(titles) > 0)) paste(unique(titles), collapse = " vs ")
  )
}

# Takes the middle out of labels that would leave no room for the plot, if they stay distinct.
shorten <- function(labels, most = 44) {
  ends <- paste0(substr(labels, 1, most / 2 - 3), "...", substring(labels, nchar(labels) - most / 2))
  short <- ifelse(nchar(labels) > most + 1, ends, labels)
  if (length(unique(short)) == length(unique(labels))) short else labels
}
