plain_cka <- function(x, y) {
  centring <- diag(nrow(x)) - 1 / nrow(x)
  1 - cor(c(centring %*% x %*% centring), c(centring %*% y %*% centring))
}

test_that("a user's own metric gives the built-in one's results in every function", {
  set.seed(1)
  kernels <- random_kernels(10)
  own <- new_metric("own", plain_cka, "My CKA", range = c(0, 1))
  path <- withr::local_tempfile()
  saveRDS(own, path)
  runs <- list(
    \(metric) compare_kernels(kernels, metrics = metric),
    \(metric) jackknife(kernels, metrics = metric),
    \(metric) jackknife_difference(kernels, 1:2, 2:3, metric),
    \(metric) stability(kernels, NULL, c(4, 6), 3, metric),
    \(metric) permutation_baseline(kernels, NULL, metric, 9),
    \(metric) select_stimuli(kernels, 4, metric = metric)$distances,
    \(metric) plot_noise(kernels, sizes = 5:6, shares = 0.5, metric = metric)$data
  )
  for (run in runs) {
    numbers <- function(metric) Filter(is.numeric, as.list(withr::with_seed(2, run(metric))))
    expect_equal(numbers(readRDS(path)), numbers("cka_distance"))
  }
  expect_identical(metric_label("own", compare_kernels(kernels, metrics = own)), "My CKA")
})

test_that("a user's metric sees the kernels as given, and may have any sign", {
  set.seed(2)
  kernels <- lapply(random_kernels(6, 2), name_kernel, paste0("ab", 1:6))
  kernels$layer2 <- -1000 * kernels$layer2
  result <- jackknife(kernels[2:1], metrics = first_entry_metric(), center = TRUE)
  expect_equal(result$estimate, kernels$layer2[1, 1] - kernels$layer1[1, 1] + 3)
  expect_equal(result$lower + result$upper, 2 * result$estimate)
  strict <- new_metric("strict", plain_cka, needs = "valid_kernel")
  expect_refused(compare_kernels(kernels, metrics = strict), "indefinite", "rules out \"strict\"")
})

test_that("a user's random metric follows the seed and leaves the stream alone", {
  kernels <- list(diag(3), diag(1:3))
  run <- function(seed) {
    set.seed(seed)
    c(compare_kernels(kernels, metrics = new_metric("random", \(x, y) runif(1)))$estimate, runif(1))
  }
  expect_identical(run(1), run(1))
  expect_false(run(1)[1] == run(2)[1])
  expect_identical(run(1)[2], withr::with_seed(1, runif(1)))
})

test_that("a parameter is part of a metric's name, and that text stands for the metric", {
  set.seed(3)
  kernels <- random_kernels(20, 2)
  near <- metric("jaccard_distance", k = 5)
  usual <- metric("jaccard_distance", k = 10)
  metrics <- c(near, usual, "jaccard_distance", "jaccard_distance(k = 5)")
  result <- compare_kernels(kernels, metrics = metrics)
  expect_identical(result$metric, c("jaccard_distance(k = 5)", "jaccard_distance"))
  expect_false(result$estimate[1] == result$estimate[2])
  expect_identical(compare_kernels(kernels, metrics = result$metric), result)
  expect_output(print(near), "jaccard_distance\\(k = 5\\).*from 0 to 1")
})

test_that("bad metrics are refused by cause", {
  kernels <- list(a = diag(3), b = diag(1:3))
  run <- function(...) compare_kernels(kernels, metrics = list(...))
  expect_bad_argument(metric("tvd", k = 1), "takes no parameter")
  expect_bad_argument(metric("jaccard_distance", 5), "parameter `k`")
  expect_bad_argument(metric("jaccard_distance", k = 1.5), "whole number")
  expect_bad_argument(metric("gulp", lambda = 0), "above 0")
  expect_bad_argument(new_metric("tvd", plain_cka), "no built-in metric")
  expect_bad_argument(new_metric("own", "plain_cka"), "a function")
  expect_bad_argument(new_metric("own", plain_cka, range = 1:0), "rising")
  expect_bad_argument(run(plain_cka), "new_metric")
  expect_refused(run(new_metric("own", max), new_metric("own", min)), "names", "Two different")
  expect_refused(run(new_metric("own", `-`)), "metric", "\"own\", on \"a\" and \"b\".*3 x 3")
  expect_refused(run(new_metric("own", \(x, y) stop("{broken}"))), "metric", "\\{broken\\}")
  expect_warning(run(new_metric("own", \(x, y) NA)), "undefined")
})

test_that("CKA and RSA take the kernel of an RDM that no patterns could have", {
  set.seed(4)
  rdms <- replicate(2, runif(28)^3, simplify = FALSE)
  kernels <- lapply(rdms, rdm_to_kernel, "squared_euclidean")
  metrics <- c("rsa_distance", "rsa_spearman_distance", "cka_distance")
  result <- compare_kernels(kernels, NULL, metrics)
  expect_equal(result$estimate, c(
    1 - cor(rdms[[1]], rdms[[2]]), 1 - cor(rdms[[1]], rdms[[2]], method = "spearman"),
    plain_cka(kernels[[1]], kernels[[2]])
  ))
  expect_refused(compare_kernels(kernels), "indefinite", "rules out \"tvd\", \"jsd\"")
  expect_refused(cka(as.matrix(dist(1:8)), kernels[[1]]), "distances", "rdm_to_kernel")
})

test_that("a metric that c() has taken apart is recognised", {
  apart <- c("tvd", new_metric("own", plain_cka))
  expect_error(compare_kernels(list(diag(3), diag(3)), metrics = apart), "join them with `list")
})
