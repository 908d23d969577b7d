# REPCOMPARE_STRESS_CASES=5000 gives the long version.
stress_cases <- as.integer(Sys.getenv("REPCOMPARE_STRESS_CASES", "120"))

# Features of any rank, whose kernel has a condition number of up to 1e16.
harsh_features <- function(stimuli) {
  rank <- sample.int(stimuli, 1)
  scales <- 10^-(stats::runif(1, 0, 8) * seq(0, 1, length.out = rank))
  random_features(stimuli, rank) * rep(scales, each = stimuli)
}

# NULL where the package warns about rounding or asks for more noise.
unless_flagged <- function(code) {
  tryCatch(code,
    repcompare_warning_rounding = function(w) NULL,
    repcompare_error_singular = function(e) NULL
  )
}

test_that("harsh kernels give distances within the Hellinger bounds, or say why not", {
  flagged <- 0
  for (case in seq_len(stress_cases)) {
    set.seed(case)
    stimuli <- round(300^stats::runif(1))
    noise <- min(1, 10^stats::runif(1, -12, 0.1))
    x <- harsh_features(stimuli)
    y <- if (case %% 2 == 0) harsh_features(stimuli) else x + 10^stats::runif(1, -9, 0) * x[, 1]^2
    kernels <- lapply(list(y, x %*% random_rotation(ncol(x))), tcrossprod)
    run <- function(method) {
      compare_kernels(kernels, tcrossprod(x), c("tvd", "js_divergence", "jsd"), noise, method,
        draws = 1000, center = FALSE
      )
    }
    exact <- unless_flagged(run("exact")$estimate)
    flagged <- flagged + is.null(exact)
    if (is.null(exact)) next

    accuracy <- stimuli * 1e-15 / noise
    bhattacharyya <- oracle_bhattacharyya(tcrossprod(x), kernels[[1]], noise)
    squared <- 1 - exp(-pmax(bhattacharyya + c(-1, 1) * (accuracy + 1e-12), 0))
    upper <- c(sqrt(squared[2] * (2 - squared[2])), squared[2] / log(2))
    sampled <- run("monte_carlo")
    checks <- c(
      above = exact[1:2] >= squared[1] - 1e-9, below = exact[1:2] <= pmin(upper + 1e-9, 1),
      rotated = exact[4:6] <= accuracy,
      sampled = abs(sampled$estimate - exact) <= 6 * sampled$se + 1e-9 + accuracy
    )
    expect_true(all(checks), label = paste("case", case, toString(names(which(!checks)))))
  }
  expect_lt(flagged, stress_cases / 4)
})

test_that("the glue protects its objects from the garbage collector", {
  skip_on_cran()
  set.seed(1)
  kernels <- unname(random_kernels(4, 2))
  settings <- comparison_settings(draws = 10, center = FALSE, threads = 1)
  sample <- list(rows = 1:3, other_rows = 3:1, stimuli = 3, noise = 0.5, seed = 1)
  job <- list(
    kernels = kernels, from = 1, to = 2, on_other_rows = c(FALSE, TRUE), samples = list(sample)
  )
  run <- function() {
    list(
      core_inspect(kernels, "lowest", 1, no_progress),
      core_compare(job, c("tvd", "symmetric_kl"), list(), settings, no_progress),
      core_spectra(job, settings, no_progress),
      core_covariance(kernels[[1]], c(sample, center = TRUE)),
      core_kernel_gradient(kernels[[1]], kernels[[2]], c(sample, center = TRUE)),
      core_spectrum_distance(c(0.3, -0.1), TRUE, settings, 1, no_progress),
      core_spectrum_slopes(c(0.3, -0.1), TRUE, settings, 1, no_progress),
      core_joint_gram(kernels, 4, c(1, 1), list(1:4, 1:4), 1, no_progress),
      core_product(kernels[[1]], kernels[[2]], TRUE, 1, no_progress),
      core_eigen(kernels[[1]], 1, no_progress),
      core_contrast_eigen(diag(4), kernels[[2]], 1, no_progress),
      core_instruction_sets()
    )
  }
  expected <- run()
  # R compiles a function at its second call, which under torture would take minutes.
  jit_level <- compiler::enableJIT(0)
  withr::defer(compiler::enableJIT(jit_level))
  gctorture(TRUE)
  tortured <- tryCatch(run(), finally = gctorture(FALSE))
  expect_identical(tortured, expected)
})

test_that("running out of memory is an error that leaves R usable", {
  skip_on_cran()
  skip_on_os(c("windows", "mac", "solaris"))
  script <- withr::local_tempfile(lines = c(
    "kernels <- rep(list(diag(1500)), 200)",
    "job <- list(kernels = kernels, from = 1, to = 2, on_other_rows = logical(200))",
    "sample <- list(rows = NULL, other_rows = NULL, stimuli = 1500, noise = 1, seed = 0)",
    "job$samples <- list(sample)",
    "package <- asNamespace('repcompare')",
    "settings <- package$comparison_settings(center = FALSE, threads = 2)",
    "run <- function() package$run_in_core(job, package$find_metrics('tvd'), settings, c)",
    "writeLines(tryCatch(run(), repcompare_error_memory = function(error) 'refused'))",
    "writeLines(format(repcompare::tvd(diag(2), diag(2))$estimate))"
  ))
  command <- paste(
    "ulimit -v 1200000; OPENBLAS_NUM_THREADS=1", shQuote(file.path(R.home("bin"), "Rscript")),
    shQuote(script)
  )
  expect_identical(system(command, intern = TRUE), c("refused", "0"))
})
