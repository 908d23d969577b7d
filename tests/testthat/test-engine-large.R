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
  kernels <- replicate(3, outer_product(matrix(rnorm(611 * 20), 611), 2), simplify = FALSE)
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

test_that("inspection measures a kernel as R does, on any number of threads", {
  set.seed(4)
  for (n in c(2, 33, 620)) {
    x <- outer_product(matrix(rnorm(3 * n), n), 2) - 0.5 * diag(n)
    given <- 7 * (x + 1e-3 * sign(row(x) - col(x)))
    unit <- max(abs(given)) / 7
    centred <- x - outer(rowMeans(x), colMeans(x), "+") + mean(x)
    asymmetry <- 1e-3 * sqrt(n * (n - 1))
    expected <- list(
      norm = norm(given / 7, "F"), centred_norm = sqrt(sum(centred^2) + asymmetry^2),
      asymmetry = asymmetry, trace = sum(diag(x)), centred_trace = sum(diag(centred)),
      offset = sqrt(n * sum(rowMeans(x)^2))
    )
    facts <- core_inspect(list(given), "lowest", 2, no_progress)
    expect_equal(lapply(facts[names(expected)], `*`, unit), expected)
    if (n > 3) expect_equal(facts$lowest_eigenvalue * unit, -0.5)
    expect_identical(core_inspect(list(given), "lowest", 1, no_progress), facts)
    expect_true(is.na(core_inspect(list(given), "skip", 2, no_progress)$lowest_eigenvalue))
  }
})

test_that("a large singular kernel passes by its factor, and a constant one has no centred part", {
  set.seed(5)
  kernels <- list(outer_product(matrix(rnorm(620 * 5), 620), 2), matrix(0.1, 620, 620))
  facts <- core_inspect(kernels, "check", 2, no_progress)
  expect_identical(facts$lowest_eigenvalue, c(0, 0))
  expect_identical(facts$centred_norm[2], 0)
})

test_that("inspection sees a single odd entry wherever it lies", {
  kernel <- diag(37) + 1
  with_entry <- function(value) lapply(seq_along(kernel), \(at) replace(kernel, at, value))
  for_each_instruction_set(function() {
    for (value in c(NA, -Inf)) {
      facts <- core_inspect(with_entry(value), "skip", 2, no_progress)
      expect_true(all(is.na(facts$largest_entry)))
    }
    facts <- core_inspect(with_entry(-4), "skip", 2, no_progress)
    expect_identical(facts$largest_entry, rep(4, 37^2))
    expect_equal(4 * facts$asymmetry, c(1 - diag(37)) * 5 / sqrt(2))
  })
})
