# Plain R versions of the paper's formulas, which share no code with the package.

oracle_covariance <- function(kernel, noise) {
  n <- nrow(kernel)
  (1 - noise) * n * kernel / sum(diag(kernel)) + noise * diag(n)
}

oracle_log_density <- function(points, covariance) {
  -(stats::mahalanobis(points, FALSE, covariance) + c(determinant(covariance)$modulus)) / 2
}

# Equations 7 and 9 of Schuett (2024), with draws in the space of the responses.
oracle_sampler <- function(x, y, noise, draws = 40000, readouts = 1) {
  covariances <- lapply(list(x, y), oracle_covariance, noise)
  terms <- lapply(1:2, function(own) {
    ratio <- rowSums(replicate(readouts, {
      points <- matrix(stats::rnorm(draws * nrow(x)), draws) %*% chol(covariances[[own]])
      oracle_log_density(points, covariances[[own]]) -
        oracle_log_density(points, covariances[[3 - own]])
    }))
    cbind(tvd = pmax(0, 1 - exp(-ratio)), js_divergence = 1 - log2(1 + exp(-ratio)))
  })
  variances <- lapply(terms, apply, 2, stats::var)
  list(
    estimate = (colMeans(terms[[1]]) + colMeans(terms[[2]])) / 2,
    se = sqrt((variances[[1]] + variances[[2]]) / 4 / draws)
  )
}

oracle_bhattacharyya <- function(x, y, noise) {
  log_det <- function(covariance) c(determinant(covariance)$modulus)
  first <- oracle_covariance(x, noise)
  second <- oracle_covariance(y, noise)
  log_det((first + second) / 2) / 2 - (log_det(first) + log_det(second)) / 4
}

# N(0, I) against N(0, lambda I) in `size` dimensions, from the law of the squared radius.
oracle_scaled <- function(lambda, size) {
  crossing <- size * log(lambda) / (1 - 1 / lambda)
  half <- function(scale, other) {
    integrand <- function(u) {
      square <- scale * exp(u)
      ratio <- size * log(other / scale) / 2 + square * (1 / other - 1 / scale) / 2
      softplus <- pmax(-ratio, 0) + log1p(exp(-abs(ratio)))
      stats::dchisq(exp(u), size) * exp(u) * (1 - softplus / log(2))
    }
    largest <- stats::qchisq(1e-16, size, lower.tail = FALSE)
    limits <- log(c(stats::qchisq(1e-16, size), size, largest))
    stats::integrate(integrand, limits[1], limits[2], rel.tol = 1e-12)$value +
      stats::integrate(integrand, limits[2], limits[3], rel.tol = 1e-12)$value
  }
  c(
    tvd = abs(stats::pchisq(crossing, size) - stats::pchisq(crossing / lambda, size)),
    js_divergence = (half(1, lambda) + half(lambda, 1)) / 2
  )
}

# The TVD between Gaussians with the variance ratios lambdas[1] > 1 > lambdas[2], each repeated as
# often as `counts` says: the difference between the probabilities of the region p1 > p2.
oracle_two_level_tvd <- function(lambdas, counts) {
  offset <- sum(counts * log(lambdas))
  probability <- function(scales) {
    weights <- scales * (1 - 1 / lambdas)
    integrand <- function(radius) {
      2 * radius * stats::dchisq(radius^2, counts[2]) *
        stats::pchisq((offset - weights[2] * radius^2) / weights[1], counts[1])
    }
    upper <- sqrt(stats::qchisq(1e-17, counts[2], lower.tail = FALSE))
    lower <- sqrt(max(offset / weights[2], stats::qchisq(1e-17, counts[2])))
    # The second factor may rise from 0 to 1 within a tiny share of the range.
    cuts <- lower + max(upper - lower, 0) * c(0, 10^(-8:0))
    piece <- function(from, to) stats::integrate(integrand, from, to, rel.tol = 1e-11)$value
    sum(mapply(piece, utils::head(cuts, -1), cuts[-1]))
  }
  probability(c(1, 1)) - probability(lambdas)
}

# Kernels with those variance ratios at noise = 0, in a random basis, and the ratios that remain
# once both are scaled to the same trace.
two_level_pair <- function(spread, counts) {
  variances <- rep(c(spread, 1), counts)
  basis <- random_rotation(sum(counts))
  list(
    kernels = list(x = diag(sum(counts)), y = basis %*% (variances * t(basis))),
    lambdas = c(spread, 1) / mean(variances)
  )
}

oracle_baselines <- function(x, y) {
  cosine <- function(u, v) sum(u * v) / sqrt(sum(u^2) * sum(v^2))
  alignment <- cosine(tcrossprod(scale(x, scale = FALSE)), tcrossprod(scale(y, scale = FALSE)))
  rdms <- lapply(list(x, y), function(features) c(stats::dist(features))^2)
  c(
    cka_distance = 1 - alignment, cka_angle = acos(alignment),
    rsa_distance = 1 - stats::cor(rdms[[1]], rdms[[2]]),
    rsa_angle = acos(cosine(rdms[[1]], rdms[[2]]))
  )
}
