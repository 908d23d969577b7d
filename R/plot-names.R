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
