exact <- function(kernels, metrics = c("tvd", "jsd"), ...) {
  compare_kernels(kernels, metrics = metrics, method = "exact", ...)
}

test_that("true metrics are symmetric and obey the triangle inequality", {
  set.seed(1)
  true_metrics <- c("tvd", "jsd", "hellinger", "cka_angle", "rsa_angle", "procrustes_angle")
  for (stimuli in c(4, 11, 30)) {
    kernels <- c(random_kernels(stimuli, 4, width = 5), random_kernels(stimuli, 2, step = 0.01))
    distances <- exact(unname(kernels), true_metrics, against = unname(kernels))
    for (metric in true_metrics) {
      direct <- unname(as.matrix(distances, metric))
      expect_near(direct, t(direct), 1e-12)
      for (via in 1:6) expect_lte(max(direct - outer(direct[, via], direct[via, ], "+")), 1e-9)
    }
  }
})

test_that("rotation and scale change nothing, but a shift does unless it is centred away", {
  set.seed(2)
  features <- random_features(25, 10)
  kernel <- tcrossprod(features)
  all_metrics <- names(built_in_metrics())
  for (scale in c(1e-150, 3, 1e150)) {
    rotated <- scale * tcrossprod(features %*% random_rotation(10))
    expect_near(exact(list(kernel, rotated), all_metrics)$estimate, 0, 1e-12)
  }
  shifted <- list(kernel, tcrossprod(features + 2))
  expect_gt(min(exact(shifted)$estimate), 0.3)
  centring <- setdiff(all_metrics, "aligned_cosine_distance")
  expect_near(exact(shifted, centring, center = TRUE)$estimate, 0, 1e-11)
})

test_that("centring kernels is centring features", {
  set.seed(3)
  layers <- lapply(random_layers(12), `+`, 1)
  centred <- lapply(layers, function(features) tcrossprod(scale(features, scale = FALSE)))
  on_request <- exact(lapply(layers, tcrossprod), center = TRUE)
  expect_near(on_request$estimate, exact(centred)$estimate, 1e-9)
})

test_that("the table has a row for each pair and metric", {
  set.seed(4)
  kernels <- random_kernels(8)
  all_pairs <- compare_kernels(kernels)
  expect_named(all_pairs, c("from", "to", "metric", "estimate", "se"))
  expect_identical(all_pairs$metric, rep(paper_metrics, 3))
  expect_identical(unique(paste(all_pairs$from, all_pairs$to)), c(
    "layer1 layer2", "layer1 layer3", "layer2 layer3"
  ))
  expect_identical(all_pairs$se > 0, all_pairs$metric %in% c("tvd", "jsd"))

  against <- exact(kernels[1:2], against = kernels[[3]])
  expect_identical(against$to, rep("against", 4))
  expect_identical(against$estimate, exact(kernels)$estimate[3:6])
})

test_that("noise follows the number of stimuli", {
  set.seed(5)
  kernels <- random_kernels(25, 2)
  expect_equal(noise_weight(c(25, 100)), c(0.2, 0.5))
  expect_identical(exact(kernels)$estimate, exact(kernels, noise = 0.2)$estimate)
  expect_identical(attr(exact(kernels, noise = function(n) 10 / n), "settings")$noise, 0.4)
})

test_that("bad arguments are named, with what is allowed", {
  kernels <- list(a = diag(3), b = diag(1:3))
  expect_refused(compare_kernels(kernels, nosie = 0.5), "argument", "nosie.*noise")
  expect_refused(tvd(kernels$a, kernels$b, seed = 1), "argument", "seed")
  expect_refused(compare_kernels(kernels, metrics = "cka"), "argument", "cka_distance.*\"cka\"")
  expect_refused(compare_kernels(kernels, metrics = character()), "argument", "metrics")
  expect_refused(compare_kernels(kernels[1]), "argument", "needs two")
  bad <- list(
    noise = 1.5, noise = NA, noise = function(n) n, method = "Exact", draws = 1, draws = 2.5,
    center = "yes", readouts = 0, threads = -1
  )
  for (i in seq_along(bad)) {
    expect_refused(do.call(compare_kernels, c(list(kernels), bad[i])), "argument", names(bad)[i])
  }
  expect_refused(noise_weight(10, rate = -1), "argument", "rate")
  error <- rlang::catch_cnd(tvd(kernels$a, kernels$b, draws = 0))
  expect_identical(error$call[[1]], quote(tvd))
})

test_that("threads follow the option, and the limit of R CMD check", {
  withr::local_envvar("_R_CHECK_LIMIT_CORES_" = NA, "_R_CHECK_PACKAGE_NAME_" = NA)
  withr::local_options(repcompare.threads = 5)
  expect_identical(c(thread_count(), thread_count(3)), c(5L, 3L))
  withr::local_envvar("_R_CHECK_LIMIT_CORES_" = "TRUE")
  expect_identical(thread_count(8), 2L)
})

test_that("metrics, methods and kernels' names may be factors, as expand.grid() makes them", {
  set.seed(1)
  kernels <- random_kernels(6)
  expected <- compare_kernels(kernels, metrics = c("tvd", "jsd"), method = "exact")
  expect_identical(
    compare_kernels(kernels, metrics = factor(c("tvd", "jsd")), method = factor("exact")), expected
  )
  expect_identical(as.matrix(expected, factor("tvd")), as.matrix(expected, "tvd"))
  expect_identical(
    jackknife_difference(kernels, factor(c("layer3", "layer2")), 1:2, "tvd"),
    jackknife_difference(kernels, 3:2, 1:2, "tvd")
  )
})

test_that("errors say plainly what was given", {
  expect_bad_argument(linear_kernel(diag(2), factor("none")), "not a factor")
  expect_refused(linear_kernel(diag(2) * 1i), "type", "not a 2 x 2 complex matrix")
  expect_refused(tvd(list(diag(2)), diag(2)), "type", "not a list of length 1")
})

test_that("every function with options lists them when one is misspelt", {
  for (name in setdiff(getNamespaceExports("repcompare"), "metric")) {
    if (name %in% c("alignment", "cka", "rsa", "example_kernels", "nearest_kernel")) next
    expect_bad_argument(do.call(name, list(misspelt = 1)), "`misspelt`.*The arguments are")
  }
})

test_that("an option in the place of `against` is told to give its name", {
  kernels <- list(a = diag(3), b = diag(1:3))
  expect_bad_argument(compare_kernels(kernels, "tvd"), "not \"tvd\".*by name")
  expect_bad_argument(stability(kernels, c(10, 20)), "by name")
})
