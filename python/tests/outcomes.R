# R's side of test_against_r.py. Takes a file of calls, one a line, runs them among the matrices in
# inputs.npz, and prints each one's value and conditions as JSON.

library(repcompare)

inputs <- read_features("inputs.npz")
inputs$named <- function(kernel, labels) `dimnames<-`(kernel, list(labels, labels))
inputs$defaults <- function(name) {
  arguments <- formals(getExportedValue("repcompare", name))
  lapply(arguments[names(arguments) != "..."], function(default) {
    if (is.symbol(default)) as.character(default) else eval(default)
  })
}

outcome <- function(call) {
  kinds <- list()
  note <- \(condition) kinds <<- c(kinds, sub("^repcompare_[a-z]+_", "", class(condition)[1]))
  set.seed(1)
  value <- try(silent = TRUE, withCallingHandlers(eval(str2lang(call), inputs), condition = note))
  if (is.data.frame(value)) value <- lapply(value, I)
  list(value = if (!inherits(value, "try-error")) value, kinds = kinds)
}

outcomes <- lapply(readLines(commandArgs(trailingOnly = TRUE)), outcome)
cat(jsonlite::toJSON(outcomes, auto_unbox = TRUE, digits = NA, null = "null", na = "null"))
