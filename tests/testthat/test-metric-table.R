test_that("CKA and RSA match their definitions on features", {
  for_each_instruction_set(function() {
    set.seed(1)
    for (stimuli in c(3, 10, 45)) {
      layers <- lapply(random_layers(stimuli, 2, width = 6), `+`, 1)
      expected <- oracle_baselines(layers[[1]], layers[[2]])
      kernels <- lapply(layers, tcrossprod)
      expect_near(compare_kernels(kernels, metrics = names(expected))$estimate, expected, 1e-11)
      expect_equal(cka(kernels[[1]], kernels[[2]]), 1 - expected[["cka_distance"]])
      expect_equal(rsa(kernels[[1]], kernels[[2]]), 1 - expected[["rsa_distance"]])
    }
  })
})

test_that("the closed forms between predictions match determinants and traces", {
  set.seed(2)
  kernels <- random_kernels(14, 2, width = 5)
  covariances <- lapply(kernels, oracle_covariance, 0.1)
  ratio <- solve(covariances[[1]], covariances[[2]])
  bhattacharyya <- 3 * oracle_bhattacharyya(kernels[[1]], kernels[[2]], 0.1)
  expected <- c(
    bhattacharyya = bhattacharyya, hellinger = sqrt(1 - exp(-bhattacharyya)),
    symmetric_kl = 3 * (sum(diag(ratio + solve(ratio))) / 2 - 14)
  )
  actual <- compare_kernels(kernels, metrics = names(expected), noise = 0.1, readouts = 3)
  expect_near(actual$estimate, expected, 1e-10)
  expect_identical(actual$se, numeric(3))
})

test_that("the further measures match their definitions on features", {
  set.seed(3)
  x <- random_features(16, 4)[c(1:15, 1), ] + 2
  y <- cbind(tanh(x), random_features(16, 20))
  hsic <- function(k, l) {
    diag(k) <- diag(l) <- 0
    sum(k * l) + sum(k) * sum(l) / (15 * 14) - 2 * sum(k %*% l) / 14
  }
  covariance <- function(u, v) {
    a <- as.matrix(dist(u))
    b <- as.matrix(dist(v))
    mean(a * b) + mean(a) * mean(b) - 2 * mean(rowMeans(a) * rowMeans(b))
  }
  centred <- lapply(list(x, y), function(features) scale(features, scale = FALSE))
  kernels <- lapply(list(x, y), tcrossprod)
  expected <- c(
    debiased_cka_distance = 1 - hsic(kernels[[1]], kernels[[2]]) /
      sqrt(hsic(kernels[[1]], kernels[[1]]) * hsic(kernels[[2]], kernels[[2]])),
    rsa_spearman_distance = 1 - cor(dist(x), dist(y), method = "spearman"),
    procrustes_angle = acos(sum(svd(crossprod(centred[[1]], centred[[2]]))$d) /
      norm(centred[[1]], "F") / norm(centred[[2]], "F")),
    dcor_distance = 1 - sqrt(covariance(x, y) / sqrt(covariance(x, x) * covariance(y, y)))
  )
  expect_near(compare_kernels(kernels, metrics = names(expected))$estimate, expected, 1e-10)
})

test_that("a categorical RDM keeps its ties", {
  set.seed(4)
  categories <- sample(3, 23, replace = TRUE)
  model <- 0.7 * outer(categories, categories, "!=")
  features <- random_features(23, 5) + categories
  kernels <- list(rdm_to_kernel(model, "euclidean"), tcrossprod(features))
  expect_equal(
    compare_kernels(kernels, metrics = "rsa_spearman_distance")$estimate,
    1 - cor(as.dist(model), dist(features), method = "spearman")
  )
})

test_that("an undefined metric is NA with one warning, and leaves the other rows intact", {
  set.seed(5)
  kernels <- c(random_kernels(7, 2), list(white = tcrossprod(random_rotation(7))))
  metrics <- c("tvd", "rsa_distance", "rsa_spearman_distance", "debiased_cka_distance")
  warnings <- capture_warnings(result <- compare_kernels(kernels, metrics = metrics))
  expect_length(warnings, 1)
  expect_match(warnings, "6 results are undefined.*rsa_distance.*white")
  expect_identical(is.na(result$estimate), result$to == "white" & result$metric != "tvd")
  expect_false(any(is.nan(result$estimate)))

  table <- metric_table()
  defined <- function(kernel) {
    result <- ignore_undefined(compare_kernels(list(kernel, kernel), NULL, names(table)))
    result$metric[!is.na(result$estimate)]
  }
  predictive <- names(which(metric_field(table, "predictive")))
  expect_setequal(defined(matrix(3)), predictive)
  expect_setequal(
    defined(matrix(2, 5, 5)), c(predictive, "rsa_tau_a_distance", "rsa_rho_a_distance")
  )
})

test_that("constant RDMs and kernels are recognised at any size", {
  for (stimuli in c(92, 200, 701)) {
    other <- diag(seq_len(stimuli))
    white <- 0.3 * (diag(stimuli) - 1 / stimuli)
    expect_warning(expect_identical(rsa(white, other), NA_real_), "undefined")
    expect_warning(expect_identical(cka(0 * white + 49, other), NA_real_), "undefined")
  }
})

test_that("noise never enters CKA or RSA", {
  set.seed(6)
  kernels <- random_kernels(9, 2, width = 2)
  baselines <- function(noise) compare_kernels(kernels, NULL, paper_metrics[3:6], noise)$estimate
  expect_identical(baselines(0), baselines(1))
})
