# Plain R versions of the measures between kernels, which share no code with the core.

distance_of <- function(x, y, metric, ...) {
  compare_kernels(list(x = x, y = y), metrics = metric, ...)$estimate
}

all_orders <- function(count) {
  orders <- as.matrix(expand.grid(rep(list(seq_len(count)), count)))
  asplit(unname(orders[apply(orders, 1, anyDuplicated) == 0, ]), 1)
}

# The alignment's hat matrix less its mean eigenvalue, in the dimensions orthogonal to the mean.
oracle_hat <- function(kernel) {
  basis <- stats::contr.helmert(nrow(kernel))
  basis <- basis / rep(sqrt(colSums(basis^2)), each = nrow(basis))
  parts <- eigen(crossprod(basis, kernel %*% basis), symmetric = TRUE)
  depth <- max(-parts$values, 0)
  size <- norm(kernel, "F")
  spectrum <- if (depth > 5e-6 * size) {
    parts$values + depth
  } else {
    parts$values * (parts$values > max(2 * depth, 1e-13 * size))
  }
  positive <- spectrum[spectrum > 0]
  freedom <- function(penalty) sum(positive / (positive + penalty))
  rank <- freedom(1e-5 * sum(pmin(spectrum, c(spectrum, numeric(5))[5])))
  gap <- function(log_penalty) freedom(size * exp(log_penalty)) - rank / 4
  weights <- spectrum / (spectrum + size * exp(stats::uniroot(gap, c(-50, 5), tol = 1e-13)$root))
  parts$vectors %*% ((weights - mean(weights)) * t(parts$vectors))
}

oracle_alignment <- function(x, y) {
  hats <- lapply(list(x, y), oracle_hat)
  spectra <- lapply(hats, \(hat) eigen(hat, symmetric = TRUE)$values)
  1 - sum(hats[[1]] * hats[[2]]) / sum(spectra[[1]] * spectra[[2]])
}

oracle_procrustes <- function(x, y) {
  centred <- lapply(list(x, y), scale, scale = FALSE)
  fit <- sum(svd(crossprod(centred[[1]], centred[[2]]))$d)
  acos(fit / norm(centred[[1]], "F") / norm(centred[[2]], "F"))
}

# The share that each column's stimulus gives each row's of its `k` places.
oracle_neighbours <- function(features, k) {
  distances <- 1 - round(stats::cov2cor(tcrossprod(features)), 12)
  apply(distances + diag(Inf, nrow(features)), 2, function(column) {
    first <- rank(column, ties.method = "min")
    tied <- rank(column, ties.method = "max") - first + 1
    pmin(pmax((k - first + 1) / tied, 0), 1)
  })
}

oracle_neighbour_distances <- function(x, y, k) {
  shares <- lapply(list(x, y), oracle_neighbours, k)
  common <- colSums(do.call(pmin, shares))
  rows <- lapply(list(x, y), function(features) {
    (1 - stats::cov2cor(tcrossprod(features))) * sqrt(do.call(pmax, shares))
  })
  cosines <- colSums(rows[[1]] * rows[[2]]) / sqrt(colSums(rows[[1]]^2) * colSums(rows[[2]]^2))
  1 - c(mean(common / k), mean(common / (2 * k - common)), mean(cosines))
}
