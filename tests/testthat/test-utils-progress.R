endless_job <- function(progress) {
  settings <- comparison_settings(draws = 1e15, threads = 2)
  comparison <- prepare_comparison(random_kernels(5), NULL, find_metrics("tvd"), settings)
  polls <- 0
  run_job(comparison, make_samples(comparison), progress_tally(function(done) {
    polls <<- polls + 1
    if (polls > 100) stop("The job went on.")
    progress(done)
  }))
}

test_that("an interrupt stops the threads and leaves the package usable", {
  skip_on_os("windows")
  set.seed(1)
  press_ctrl_c <- function(done) tools::pskill(Sys.getpid(), tools::SIGINT)
  outcome <- tryCatch(endless_job(press_ctrl_c), interrupt = function(i) "stopped")
  expect_identical(outcome, "stopped")
  expect_identical(tvd(diag(2), diag(2))$estimate, 0)
})

test_that("an error while reporting progress stops the threads too", {
  set.seed(2)
  expect_error(endless_job(function(done) stop("enough")), "enough")
})

test_that("progress goes to a bar", {
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = FALSE)
  report <- function() {
    progress <- progress_reporter("Comparing", 4)
    progress(2)
    cli::cli_progress_num()
  }
  expect_identical(suppressMessages(report()), 1L)
  expect_identical(cli::cli_progress_num(), 0L)
})
