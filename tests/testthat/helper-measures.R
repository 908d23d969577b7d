# Plain R versions of the measures between kernels, which share no code with the core.

distance_of <- function(x, y, metric, ...) {
  compare_kernels(list(x = x, y = y), metrics = metric, ...)$estimate
}

all_orders <- function(count) {
  orders <- as.matrix(expand.grid(rep(list(seq_len(count)), count)))
  asplit(unname(orders[apply(orders, 1, anyDuplicated) == 0, ]), 1)
}

# The covariance I + s C of the alignment, in the dimensions orthogonal to the mean.
oracle_alignment_covariance <- function(kernel) {
  basis <- stats::contr.helmert(nrow(kernel))
  basis <- basis / rep(sqrt(colSums(basis^2)), each = nrow(basis))
  parts <- eigen(crossprod(basis, kernel %*% basis), symmetric = TRUE)
  spectrum <- proportions(parts$values - min(parts$values, 0))
  freedom <- function(gain) sum(gain * spectrum / (1 + gain * spectrum))
  gain <- stats::uniroot(\(gain) freedom(gain) - freedom(1e5) / 4, c(0, 1e5), tol = 1e-13)$root
  parts$vectors %*% ((1 + gain * spectrum) * t(parts$vectors))
}

oracle_alignment <- function(x, y) {
  covariances <- lapply(list(x, y), oracle_alignment_covariance)
  spectra <- lapply(covariances, \(one) eigen(one, symmetric = TRUE)$values)
  polynomials <- lapply(spectra, \(a) Reduce(\(e, value) c(e, 0) + c(0, value * e), a, 1))
  size <- nrow(x) - 1
  chance <- log(sum(polynomials[[1]] * rev(polynomials[[2]]) / choose(size, 0:size)))
  least <- sum(log(spectra[[1]] + spectra[[2]]))
  (c(determinant(covariances[[1]] + covariances[[2]])$modulus) - least) / (chance - least)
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
