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

  defined <- function(kernel, table) {
    result <- ignore_undefined(compare_kernels(list(kernel, kernel), NULL, names(table)))
    result$metric[!is.na(result$estimate)]
  }
  table <- built_in_metrics()
  see_mean <- metric_field(table, "mean") != "ignored"
  any_size <- setdiff(names(table), names(Filter(\(entry) !is.null(entry$parameters$k), table)))
  expect_setequal(defined(matrix(3), table[any_size]), intersect(names(which(see_mean)), any_size))
  expect_setequal(
    defined(matrix(2, 12, 12), table),
    c(names(which(see_mean)), "rsa_tau_a_distance", "rsa_rho_a_distance")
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

test_that("GULP and RBF CKA match their definitions", {
  set.seed(7)
  for (stimuli in c(3, 4, 13, 14, 50)) {
    layers <- lapply(random_layers(stimuli, 2, width = 6, step = 1), `+`, 2)
    hats <- lapply(layers, function(features) {
      centred <- tcrossprod(scale(features, scale = FALSE))
      solve(centred + 0.05 * sum(diag(centred)) * diag(stimuli), centred)
    })
    gaussians <- lapply(layers, function(features) {
      squares <- as.matrix(dist(features))^2
      c(double_centre(exp(-squares / (2 * 0.6^2 * median(squares)))))
    })
    metrics <- list(metric("gulp", lambda = 0.05), metric("rbf_cka_distance", width = 0.6))
    expect_near(
      compare_kernels(lapply(layers, tcrossprod), metrics = metrics)$estimate,
      c(norm(hats[[1]] - hats[[2]], "F"), 1 - cor(gaussians[[1]], gaussians[[2]])), 1e-11
    )
  }
})

test_that("every metric ignores the mean exactly if it says so", {
  set.seed(8)
  layers <- random_layers(70, 2, width = 5, step = 1)
  table <- built_in_metrics()
  moved_by_shift <- function(center) {
    values <- lapply(c(0, 2), function(shift) {
      kernels <- lapply(layers, function(features) tcrossprod(features + shift))
      compare_kernels(kernels, NULL, names(table), method = "exact", center = center)$estimate
    })
    stats::setNames(abs(values[[1]] - values[[2]]) > 1e-9, names(table))
  }
  expect_identical(moved_by_shift(FALSE), metric_field(table, "mean") != "ignored")
  expect_false(any(moved_by_shift(TRUE)))
})

test_that("metrics with a chance level have that mean over all orders", {
  set.seed(9)
  kernels <- random_kernels(5, 2, width = 3)
  shuffled <- lapply(all_orders(5), \(order) kernels[[2]][order, order])
  chance <- metric_field(built_in_metrics(), "chance")
  values <- compare_kernels(kernels[1], shuffled, names(chance))
  gaps <- tapply(values$estimate, values$metric, mean)[names(chance)] - chance
  expect_near(gaps, 0, 1e-12)
})

test_that("indefinite kernels need no positive diagonal or trace", {
  set.seed(10)
  x <- crossprod(random_features(30, 12))
  y <- -x - crossprod(random_features(5, 12))
  cosine <- function(u, v) sum(u * v) / sqrt(sum(u^2) * sum(v^2))
  rdms <- lapply(list(x, y), \(k) c(as.dist(outer(diag(k), diag(k), "+") - 2 * k)))
  expected <- c(
    alignment_distance = oracle_alignment(x, y),
    cka_distance = 1 - cosine(double_centre(x), double_centre(y)),
    rsa_angle = acos(cosine(rdms[[1]], rdms[[2]])),
    rsa_distance = 1 - cor(rdms[[1]], rdms[[2]]),
    rsa_tau_a_distance = 1 - cor(rdms[[1]], rdms[[2]], method = "kendall")
  )
  expect_near(distance_of(x, y, names(expected)), expected, 1e-10)
  expect_gt(min(expected), 1)
})

test_that("a measure depends neither on threads, nor on the pair's order, nor on other kernels", {
  set.seed(11)
  measures <- names(which(!metric_field(built_in_metrics(), "sampled")))
  kernels <- random_kernels(230, 3, width = 240)
  all_three <- compare_kernels(kernels, NULL, measures, threads = 2)
  swapped <- compare_kernels(kernels[2:1], NULL, measures, threads = 1)
  expect_identical(swapped$estimate, all_three$estimate[seq_along(measures)])
})
