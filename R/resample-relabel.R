# The ways to deal labels out again. Each is a column, and the first is the given labelling.

# All relabellings within `blocks` if there are no more than `permutations` besides the given one,
# and else that many random ones. The attribute `exact` says which.
relabellings <- function(labels, blocks, permutations) {
  members <- split(seq_along(labels), blocks, drop = TRUE)
  log_count <- sum(lfactorial(lengths(members))) - sum(lfactorial(table(labels, blocks)))
  exact <- round(exp(log_count)) <= permutations + 1
  dealt <- if (exact) {
    orders <- lapply(members, function(runs) distinct_orders(labels[runs]))
    choices <- expand.grid(lapply(orders, function(all) seq_len(ncol(all))))
    Map(function(all, chosen) all[, chosen, drop = FALSE], orders, choices)
  } else {
    lapply(members, function(runs) {
      shuffled <- replicate(permutations, labels[runs][sample.int(length(runs))])
      matrix(c(labels[runs], shuffled), length(runs))
    })
  }
  structure(do.call(rbind, dealt)[order(unlist(members)), , drop = FALSE], exact = exact)
}

distinct_orders <- function(labels) {
  if (all(labels == labels[1])) {
    return(matrix(labels))
  }
  places <- utils::combn(length(labels), sum(labels == labels[1]), simplify = FALSE)
  given <- vapply(places, identical, NA, which(labels == labels[1]))
  rest <- distinct_orders(labels[labels != labels[1]])
  do.call(cbind, lapply(places[order(!given)], function(place) {
    orders <- matrix(labels[1], length(labels), ncol(rest))
    orders[-place, ] <- rest
    orders
  }))
}

# Swapping the names of two conditions of one size changes nothing, so such relabellings always tie
# with the given one.
smallest_p_value <- function(dealt) {
  if (!attr(dealt, "exact")) {
    return(1 / ncol(dealt))
  }
  first_of_group <- match(dealt[, 1], dealt[, 1])
  mean(colSums(dealt != dealt[first_of_group, , drop = FALSE]) == 0)
}
