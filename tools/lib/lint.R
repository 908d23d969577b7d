# Lints the files named on standard input, on as many cores as the argument says.

cores <- as.integer(commandArgs(trailingOnly = TRUE))
files <- readLines("stdin")
is_test <- startsWith(files, "tests/")
lint_all <- function(files) parallel::mclapply(files, lintr::lint, mc.cores = cores)

invisible(loadNamespace("lintr")) # For its print method.
package <- loadNamespace("repcompare")
results <- lint_all(files[!is_test])

# Only tests see testthat and their helpers.
library(testthat)
helpers <- attach(NULL, name = "test helpers")
defined <- new.env(parent = package)
invisible(source_test_helpers("tests/testthat", defined))
invisible(list2env(as.list(defined), helpers))
results <- c(results, lint_all(files[is_test]))

for (result in results) if (length(result) > 0) print(result)
quit(status = as.integer(any(lengths(results) > 0)))
