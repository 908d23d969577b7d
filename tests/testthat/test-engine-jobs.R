job_of <- function(kernels, against = NULL, metrics = "tvd", rows = list(NULL), pairs = "all") {
  settings <- comparison_settings(method = "exact")
  comparison <- prepare_comparison(kernels, against, find_metrics(metrics), settings, pairs)
  new_job(comparison, make_samples(comparison, rows))
}

test_that("blocks for workers cover the job once and carry only what they use", {
  kernels <- rep(list(diag(50)), 12)
  job <- job_of(kernels)
  blocks <- worker_blocks(job, 8)
  expect_identical(sort(unlist(lapply(blocks, `[[`, "pairs"))), 1:66)
  for (block in blocks) expect_lte(length(restrict_job(job, block)$kernels), 6)
  expect_length(worker_blocks(job_of(kernels, kernels[1]), 4), 4)
  expect_length(worker_blocks(job_of(kernels, kernels, pairs = "matched"), 4), 4)

  job <- job_of(kernels, rows = list(1:3, 2:4))
  part <- restrict_stimuli(restrict_job(job, worker_blocks(job, 2)[[1]]))
  expect_identical(dim(part$kernels[[1]]), c(3L, 3L))
})

test_that("many kernels run in blocks of bounded size, with the results of a single block", {
  set.seed(1)
  kernels <- lapply(random_layers(4, 600, step = 0.01), tcrossprod)
  job <- job_of(kernels, kernels[1:2])
  blocks <- memory_blocks(job, find_metrics("tvd"))
  expect_gt(length(blocks), 2)
  for (block in blocks) expect_lte(length(restrict_job(job, block)$kernels), 258)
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
  route <- function(stimuli, widths, pairs = list_pairs(seq_along(widths))) {
    names(which.min(route_costs(stimuli, widths, pairs)))
  }
  expect_identical(route(2000, c(10, 20, 30)), "joint")
  expect_identical(route(40, c(10, 20, 30)), "kernels")
  expect_identical(route(2000, c(3000, 3000)), "kernels")
  expect_identical(route(1e5, rep(700, 24), list_pairs(1:12, 1:12, "matched")), "pairwise")
})
