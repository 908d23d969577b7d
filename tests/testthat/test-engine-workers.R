local_workers <- function(env = parent.frame()) {
  skip_on_cran()
  skip_if_not_installed("future")
  previous <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(previous), env)
}

# As if written at the prompt.
session_metric <- function(name, compare) {
  environment(compare) <- globalenv()
  new_metric(name, compare)
}

test_that("worker processes give the results of a local run", {
  set.seed(1)
  features <- random_layers(60, 6, 4)
  kernels <- lapply(features, tcrossprod)
  rlang::local_bindings(session_weight = 3, .env = globalenv())
  own <- session_metric("own", function(x, y) runif(1) + x[1] * session_weight)
  metrics <- c(own, paper_metrics, "procrustes_angle")
  run <- function() {
    withr::with_seed(2, list(
      compare_kernels(kernels, metrics = metrics),
      compare_kernels(kernels[-1], kernels[1], method = "paper", center = TRUE),
      stability(kernels, NULL, c(5, 12), 5, metrics, draws = 300),
      permutation_baseline(kernels[1:2], NULL, metrics, 4, draws = 300),
      readout_power(kernels, readouts = 1:2),
      compare_features(features, metrics, against = features[1:2]),
      without_kernels(compare_features(features)),
      without_kernels(jackknife(lapply(features[1:2], as_representation), groups = rep(1:4, 15))),
      tvd(kernels[[1]], kernels[[2]]),
      runif(1)
    ))
  }
  local <- run()
  local_workers()
  expect_equal(worker_count(), 2)
  expect_identical(run(), local)
})

test_that("a worker takes the threads that were asked for, and else its share", {
  local_workers()
  count_threads <- session_metric("threads", function(x, y) {
    frames <- Filter(function(frame) !is.null(frame$comparison), sys.frames())
    rev(frames)[[1]]$comparison$settings$threads
  })
  threads_on_workers <- function(threads) {
    unique(compare_kernels(rep(list(diag(2)), 4), NULL, count_threads, threads = threads)$estimate)
  }
  expect_equal(threads_on_workers(2), 2)
  expect_equal(threads_on_workers(NULL), 1)
})

test_that("an error cancels the other workers, and a death is reported", {
  skip_on_os("windows")
  local_workers()
  run <- function(metric) compare_kernels(list(diag(2), 2 * diag(2)), diag(2), metric)
  pulse <- withr::local_tempfile()
  rlang::local_bindings(session_pulse = pulse, .env = globalenv())
  busy_or_broken <- session_metric("broken", function(x, y) {
    for (beat in 1:2000) {
      if (x[1] == 1) cat(".", file = session_pulse, append = TRUE)
      if (x[1] == 2 && file.exists(session_pulse)) stop("broken")
      Sys.sleep(0.05)
    }
  })
  expect_refused(run(busy_or_broken), "metric", "broken")
  expect_identical(expect_silent(run("cka_distance"))$estimate, c(0, 0))
  beats <- file.size(pulse)
  Sys.sleep(0.3)
  expect_identical(file.size(pulse), beats)
  expect_lt(beats, 2000)

  dying <- session_metric("dying", function(x, y) tools::pskill(Sys.getpid(), tools::SIGKILL))
  expect_refused(suppressWarnings(run(dying)), "worker", "A worker died")
})

test_that("calls work in forked processes", {
  skip_on_os("windows")
  set.seed(3)
  kernels <- random_kernels(20)
  run <- function(...) compare_kernels(kernels, method = "exact", threads = 2)
  expect_identical(run(), parallel::mclapply(1:2, run, mc.cores = 2)[[2]])
})
