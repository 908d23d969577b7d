prepared <- function(kernels, against = NULL, pairs = "all", metrics = "tvd") {
  prepare_comparison(kernels, against, find_metrics(metrics), comparison_settings(), pairs)
}

test_that("blocks for workers cover the pairs once and carry only what they use", {
  kernels <- rep(list(diag(50)), 12)
  comparison <- prepared(kernels)
  blocks <- worker_blocks(comparison$pairs, 1, 8)
  expect_identical(sort(unlist(lapply(blocks, `[[`, "pairs"))), 1:66)
  for (block in blocks) expect_lte(length(worker_share(comparison, block$pairs)$kernels), 6)
  expect_length(worker_blocks(prepared(kernels, kernels[1])$pairs, 1, 4), 4)
  expect_length(worker_blocks(prepared(kernels, kernels, "matched")$pairs, 1, 4), 4)
})

test_that("many kernels run in tiles, with the results of a single one", {
  set.seed(1)
  kernels <- lapply(random_layers(4, 600, step = 0.01), tcrossprod)
  run <- function(x) withr::with_seed(2, compare_kernels(x, kernels[1:2], draws = 20))
  expect_identical(as.list(run(kernels)[-(1:6600), ])[1:5], as.list(run(kernels[-(1:550)]))[1:5])
})

test_that("samples are drawn as their turn comes", {
  set.seed(2)
  settings <- comparison_settings(method = "exact")
  comparison <- prepare_comparison(random_kernels(3, 2), NULL, find_metrics("tvd"), settings)
  asked <- list()
  samples <- samples_on_demand(5, 2^20, function(chosen) {
    asked[[length(asked) + 1]] <<- chosen
    make_samples(comparison, list(1:2, 2:3, c(1, 3), 1:3, -1)[chosen])
  })
  values <- evaluate(comparison, samples)$estimate
  expect_gt(length(asked), 1)
  expect_identical(unlist(asked), 1:5)
  expect_identical(values, evaluate(comparison, samples$make(1:5))$estimate)
})

test_that("sampling methods see the subsets that the exact one does", {
  set.seed(3)
  kernels <- random_kernels(20)
  run <- function(method) {
    set.seed(4)
    result <- stability(kernels, NULL, c(5, 8), 3, c("tvd", "cka_distance"), method = method)
    result$mean[result$metric == "cka_distance"]
  }
  expect_identical(run("monte_carlo"), run("exact"))
})

test_that("features take the cheaper route", {
  route <- function(stimuli, widths, ...) {
    features <- lapply(widths, \(width) as_representation(random_features(stimuli, width)))
    c("kernels", "joint", "pairwise")[1 + prepared(features, ...)$route]
  }
  set.seed(5)
  expect_identical(route(2000, c(10, 20, 30)), "joint")
  expect_identical(route(40, c(10, 20, 30)), "kernels")
  expect_identical(route(200, c(300, 300)), "kernels")
  expect_identical(route(2000, rep(7, 24), pairs = cbind(1:12, 13:24)), "pairwise")
})

test_that("a call enters the core twice, however many pairs and samples it has", {
  set.seed(6)
  features <- lapply(random_layers(300, 10, 4), as_representation)
  entries <- 0
  count <- function() entries <<- entries + 1
  package <- asNamespace("repcompare")
  routines <- setdiff(ls(package, pattern = "^core_"), "core_metrics")
  watch <- function(name) trace(name, bquote(.(count)()), print = FALSE, where = package)
  suppressMessages(lapply(routines, watch))
  withr::defer(suppressMessages(for (name in routines) untrace(name, where = package)))
  jackknife(features, groups = rep(1:5, 60))
  expect_identical(entries, 2)
})
