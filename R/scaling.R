# Metric multidimensional scaling into the plane.

# `distances` is a symmetric matrix in which NA marks a pair that does not count. Returns `points`
# and their `stress`. Stress has local minima, so the search starts from several pairs of the axes
# of classical scaling; it draws no random numbers.
scale_to_plane <- function(distances) {
  unit <- max(distances, na.rm = TRUE)
  if (unit == 0) {
    return(list(points = matrix(0, nrow(distances), 2), stress = 0))
  }
  distances <- unname(distances) / unit
  axes <- classical_axes(distances)
  starts <- utils::combn(min(ncol(axes), 5), 2, function(pair) axes[, pair], simplify = FALSE)
  fits <- lapply(starts, minimise_stress, distances)
  best <- fits[[which.min(vapply(fits, `[[`, 1, "stress"))]]
  list(points = unit * upright(best$points), stress = best$stress)
}

classical_axes <- function(distances) {
  squares <- replace(distances, is.na(distances), mean(distances, na.rm = TRUE))^2
  means <- rowMeans(squares)
  spectrum <- eigen((outer(means, means, "+") - squares - mean(means)) / 2, symmetric = TRUE)
  spectrum$vectors * rep(sqrt(abs(spectrum$values)), each = nrow(squares))
}

# De Leeuw's majorisation (SMACOF): no step raises the stress.
minimise_stress <- function(points, distances) {
  known <- !is.na(distances)
  distances[!known] <- 0
  inverse <- solve(laplacian(known) + 1 / nrow(known))
  stress <- Inf
  for (step in seq_len(5000)) {
    fitted <- as.matrix(stats::dist(points))
    previous <- stress
    stress <- sqrt(sum((fitted - distances)[known]^2) / sum(distances^2))
    reached <- list(points = points, stress = stress)
    if (previous - stress < 1e-9) break
    ratios <- replace(distances / fitted, fitted == 0, 0)
    points <- inverse %*% (laplacian(ratios) %*% points)
  }
  reached
}

laplacian <- function(weights) diag(rowSums(weights)) - weights

# Turns the longest axis horizontal and puts the first point at the lower left, so that the picture
# does not depend on the signs that LAPACK chooses.
upright <- function(points) {
  points <- unname(stats::prcomp(points)$x)
  points * rep(ifelse(points[1, ] > 0, -1, 1), each = nrow(points))
}

# Whether chains of known distances link every row of `known` to every other.
is_connected <- function(known) {
  reached <- known[1, ]
  repeat {
    further <- colSums(known[reached, , drop = FALSE]) > 0
    if (sum(further) == sum(reached)) break
    reached <- further
  }
  all(reached)
}
