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
  members <- lapply(random_layers(5, 2, 2), as_representation)
  members$layer2 <- as_representation(members$layer2$features + 1e4)
  settings <- comparison_settings(draws = 10, center = FALSE, threads = 1)
  entries <- find_metrics(c("tvd", "jaccard_distance(k = 1)"))
  raw <- list(kernels = members, entries = entries, settings = settings)
  comparison <- prepare_comparison(members, NULL, entries, settings)
  sample <- make_samples(comparison)[[1]]
  executor <- list(threads = 1, progress = no_progress)
  run <- function() {
    list(
      core_metrics(),
      core_prepare(raw, 5, 0.5, executor),
      core_compare(comparison, list(sample), executor),
      core_gradient(comparison, sample, executor),
      core_explain(comparison, sample, executor),
      core_describe(members[1], 100, executor),
      core_add_batch(NULL, members[1], executor),
      core_steps(members[1], TRUE, 1, character(), executor),
      core_eigen(diag(4), executor),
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
    "features <- rep(list(repcompare::as_representation(1:15000)), 2)",
    "run <- function() repcompare::compare_kernels(features, NULL, 'dcor_distance', threads = 2)",
    "options(cli.progress_show_after = Inf)",
    "writeLines(tryCatch(run(), repcompare_error_memory = function(error) 'refused'))",
    "writeLines(format(repcompare::tvd(diag(2), diag(2))$estimate))"
  ))
  command <- paste(
    "ulimit -v 1200000; OPENBLAS_NUM_THREADS=1", shQuote(file.path(R.home("bin"), "Rscript")),
    shQuote(script)
  )
  expect_identical(system(command, intern = TRUE), c("refused", "0"))
})
