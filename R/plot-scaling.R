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
  starts <- starting_points(distances)
  progress <- progress_reporter("Placing the points", length(starts))
  fits <- lapply(seq_along(starts), function(k) {
    progress(k - 1)
    minimise_stress(starts[[k]], distances, tolerance = 1e-5)
  })
  best <- fits[[which.min(vapply(fits, `[[`, 1, "stress"))]]
  best <- minimise_stress(best$points, distances, tolerance = 1e-14)
  list(points = unit * upright(best$points), stress = best$stress)
}

# Pairs of the axes of classical scaling, and scattered layouts: fewer where each is costly. A fast
# sine does the scattering, which leaves the user's random numbers alone.
starting_points <- function(distances) {
  count <- nrow(distances)
  axes <- classical_axes(distances)
  c(
    utils::combn(min(count, 5), 2, function(pair) axes[, pair], simplify = FALSE),
    lapply(seq_len(min(190, 1e6 / count^2)), function(k) matrix(sin(k * (1:(2 * count))^2), count))
  )
}

classical_axes <- function(distances) {
  squares <- replace(distances, is.na(distances), mean(distances, na.rm = TRUE))^2
  spectrum <- symmetric_eigen(double_centre(-squares / 2), thread_count())
  axes <- spectrum$vectors * rep(sqrt(abs(spectrum$values)), each = nrow(squares))
  axes[, order(-spectrum$values)]
}

# Stops when a step lowers the misfit by less than the share `tolerance`.
minimise_stress <- function(points, distances, tolerance) {
  # optim() asks for the gradient where it has just asked for the value.
  misfit <- NULL
  fit <- stats::optim(
    points, function(points) (misfit <<- core_map_misfit(points, distances))$squares,
    function(points) misfit$gradient,
    method = "L-BFGS-B", control = list(factr = tolerance / .Machine$double.eps, maxit = 5000)
  )
  list(points = fit$par, stress = sqrt(2 * fit$value / sum(distances^2, na.rm = TRUE)))
}

# Turns the longest axis horizontal and puts the first point at the lower left, so that the picture
# does not depend on the signs that LAPACK chooses.
upright <- function(points) {
  points <- unname(stats::prcomp(points)$x)
  points * rep(ifelse(points[1, ] > 0, -1, 1), each = nrow(points))
}
