# Metric multidimensional scaling into the plane.

# `distances` is a symmetric matrix in which NA marks a pair that does not count. Returns `points`
# and their `stress`. Stress has local minima, so the search tries many starts roughly and then
# refines the best.
scale_to_plane <- function(distances) {
  unit <- max(distances, na.rm = TRUE)
  if (unit == 0) {
    return(list(points = matrix(0, nrow(distances), 2), stress = 0))
  }
  distances <- unname(distances) / unit
  fits <- lapply(starting_points(distances), minimise_stress, distances, tolerance = 1e-5)
  best <- fits[[which.min(vapply(fits, `[[`, 1, "stress"))]]
  best <- minimise_stress(best$points, distances, tolerance = 1e-9)
  list(points = unit * upright(best$points), stress = best$stress)
}

# Pairs of the axes of classical scaling, and scattered layouts: fewer where each is costly. A fast
# sine does the scattering, which leaves the user's random numbers alone.
starting_points <- function(distances) {
  count <- nrow(distances)
  axes <- classical_axes(distances)
  c(
    utils::combn(min(count, 5), 2, function(pair) axes[, pair], simplify = FALSE),
    lapply(seq_len(min(50, 2e5 / count^2)), function(k) matrix(sin(k * (1:(2 * count))^2), count))
  )
}

classical_axes <- function(distances) {
  squares <- replace(distances, is.na(distances), mean(distances, na.rm = TRUE))^2
  spectrum <- eigen(double_centre(-squares / 2), symmetric = TRUE)
  spectrum$vectors * rep(sqrt(abs(spectrum$values)), each = nrow(squares))
}

# De Leeuw's majorisation (SMACOF): no step raises the stress.
minimise_stress <- function(points, distances, tolerance) {
  known <- !is.na(distances)
  distances[!known] <- 0
  inverse <- solve(laplacian(known) + 1 / nrow(known))
  stress <- Inf
  for (step in seq_len(5000)) {
    fitted <- as.matrix(stats::dist(points))
    previous <- stress
    stress <- sqrt(sum((fitted - distances)[known]^2) / sum(distances^2))
    reached <- list(points = points, stress = stress)
    if (previous - stress < tolerance) break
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
