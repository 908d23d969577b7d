# Beyond a few hundred stimuli the core takes other routes, and threads share a single pair.

# Kernels whose common eigenvectors fill the whole matrix, and their covariances' variance ratios.
commuting_pair <- function(first, second, noise) {
  n <- length(first)
  basis <- outer(seq_len(n), seq_len(n), \(i, j) sqrt(2 / (n + 1)) * sinpi(i * j / (n + 1)))
  variances <- function(values) (1 - noise) * values / mean(values) + noise
  list(
    kernels = lapply(list(x = first, y = second), weighted_outer_sum, vectors = basis, threads = 2),
    ratios = variances(second) / variances(first)
  )
}

closed_forms_of <- function(ratios) {
  c(sum(log1p((ratios - 1)^2 / (4 * ratios))) / 4, sum((ratios - 1)^2 / ratios) / 2)
}

test_that("one large pair matches the formulas, on any number of threads", {
  set.seed(1)
  counts <- c(300, 433)
  first <- runif(sum(counts), 1, 50)
  for (spread in c(1.1, 1 + 1e-5)) {
    pair <- commuting_pair(first, first * rep(c(spread, 1), counts), 0)
    run <- function(threads) {
      compare_kernels(pair$kernels,
        metrics = "tvd", noise = 0, method = "exact", threads = threads
      )$estimate
    }
    expected <- oracle_two_level_tvd(pair$ratios[c(1, sum(counts))], counts)
    expect_equal(run(2), expected, tolerance = 1e-7)
    expect_identical(run(3), run(1))
  }
})

test_that("a large pair does not depend on the one that used its scratch space before", {
  set.seed(6)
  kernels <- replicate(3, tcrossprod(matrix(rnorm(611 * 20), 611)), simplify = FALSE)
  run <- function(x) compare_kernels(x, metrics = "jsd", method = "exact", threads = 1)$estimate
  for_each_instruction_set(function() expect_identical(run(kernels)[3], run(kernels[2:3])))
})

test_that("closed forms keep their digits at any distance, and do not depend on their company", {
  set.seed(2)
  metrics <- c("bhattacharyya", "symmetric_kl")
  for (n in c(5, 90, 410)) {
    for (change in c(1, 1e-2, 1e-3, 1e-4)) {
      first <- rexp(n)
      pair <- commuting_pair(first, first * exp(change * rnorm(n)), 0.3)
      run <- function(kernels, metrics, ...) {
        compare_kernels(kernels, metrics = metrics, noise = 0.3, method = "exact", ...)$estimate
      }
      found <- run(pair$kernels, metrics, threads = 2)
      expect_lt(max(abs(found / closed_forms_of(pair$ratios) - 1)), 1e-11 + 1e-14 / change)
      expect_identical(run(rev(pair$kernels), metrics, threads = 1), found)
      crowd <- c(pair$kernels, list(z = diag(n)))
      expect_identical(run(crowd, metrics[1])[1], found[1])
    }
  }
})

test_that("the band reduction keeps the eigenvalues, whatever the size leaves over", {
  set.seed(3)
  for (n in c(1101, 1128)) {
    for (values in list(rnorm(n), c(1, -1, numeric(n - 2)))) {
      x <- commuting_pair(values, 0 * values, 0)$kernels$x
      for_each_instruction_set(function() {
        found <- symmetric_eigenvalues(x, 3)
        expect_lt(max(abs(found - sort(values, decreasing = TRUE))), 1e-12)
      })
      expect_identical(symmetric_eigenvalues(x, 1), symmetric_eigenvalues(x, 2))
    }
  }
})
