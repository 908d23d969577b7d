filter <- commandArgs(trailingOnly = TRUE)
results <- testthat::test_dir(
  "tests/testthat",
  filter = if (length(filter) > 0) filter,
  reporter = testthat::SummaryReporter$new(show_praise = FALSE, max_reports = 50),
  stop_on_failure = FALSE,
  package = "repcompare",
  load_package = "installed"
)

# Counts tests, not expectations. as.data.frame() would miss an error that a warning follows.
has <- function(classes) {
  vapply(results, function(test) any(vapply(test$results, inherits, NA, classes)), NA)
}
failed <- has(c("expectation_failure", "expectation_error"))
skipped <- has("expectation_skip") & !failed
passed <- !failed & !skipped
cat(sprintf("%d passed, %d failed, %d skipped\n", sum(passed), sum(failed), sum(skipped)))
# Debian's R has no RNifti, so tools/test-nifti answers for the tests that need it.
excused <- R.home() == "/usr/lib/R" & grepl("nifti", vapply(results, `[[`, "", "file"))
if (Sys.getenv("REPCOMPARE_FORBID_SKIPS") == "true") failed <- failed | (skipped & !excused)
quit(status = as.integer(any(failed) || !any(passed)))
