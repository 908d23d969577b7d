# Lints the files named on standard input, on as many cores as the argument says.

cores <- as.integer(commandArgs(trailingOnly = TRUE))
files <- readLines("stdin")

# Tests also see testthat and their helpers.
lint_file <- function(file) {
  if (startsWith(file, "tests/")) {
    library(testthat)
    helpers <- new.env(parent = asNamespace("repcompare"))
    source_test_helpers("tests/testthat", helpers)
    attach(helpers, warn.conflicts = FALSE)
  }
  lintr::lint(file)
}

invisible(loadNamespace("lintr"))
results <- parallel::mclapply(files, lint_file, mc.cores = cores, mc.preschedule = FALSE)
for (result in results) if (length(result) > 0) print(result)
quit(status = as.integer(any(lengths(results) > 0)))
