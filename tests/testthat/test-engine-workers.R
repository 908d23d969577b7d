test_that("blocks cover the job once and carry only what they use", {
  kernels <- rep(list(diag(50)), 12)
  job <- c(list_pairs(letters[1:12])[c("from", "to")], list(
    kernels = kernels, on_other_rows = logical(12), samples = list(list(rows = NULL))
  ))
  blocks <- split_job(job, 8)
  expect_setequal(unlist(lapply(blocks, `[[`, "pairs")), 1:66)
  expect_identical(sum(lengths(lapply(blocks, `[[`, "pairs"))), 66L)
  for (block in blocks) expect_lte(length(restrict_job(job, block)$kernels), 6)

  job$samples <- lapply(1:2, function(first) list(rows = first + 0:2, other_rows = first + 0:2))
  expect_identical(dim(restrict_job(job, split_job(job, 2)[[1]])$kernels[[1]]), c(3L, 3L))
})

test_that("worker processes give the results of a local run", {
  skip_on_cran()
  skip_if_not_installed("future")
  set.seed(1)
  kernels <- random_kernels(30, 6)
  metrics <- c(paper_metrics, "procrustes_angle")
  run <- function() {
    withr::with_seed(2, list(
      compare_kernels(kernels, metrics = metrics),
      compare_kernels(kernels[-1], kernels[1], method = "paper", center = TRUE),
      stability(kernels, NULL, c(5, 12), 5, metrics, draws = 300),
      tvd(kernels[[1]], kernels[[2]]),
      runif(1)
    ))
  }
  local <- run()
  previous <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(previous))
  expect_true(has_workers())
  expect_identical(run(), local)
  expect_equal(future::value(future::future(unname(parallelly::availableCores()))), 1)
})

test_that("calls work in forked processes", {
  skip_on_os("windows")
  set.seed(3)
  kernels <- random_kernels(20)
  run <- function(...) compare_kernels(kernels, method = "exact", threads = 2)
  expect_identical(run(), parallel::mclapply(1:2, run, mc.cores = 2)[[2]])
})
