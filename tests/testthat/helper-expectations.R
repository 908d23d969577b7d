expect_near <- function(actual, expected, within) {
  testthat::expect_length(actual, max(length(expected), if (length(expected) == 1) length(actual)))
  testthat::expect_lte(max(abs(actual - expected)), within)
}

# Matches the message whatever its line breaks.
expect_refused <- function(code, kind, pattern) {
  error <- testthat::expect_error(code, class = paste0("repcompare_error_", kind))
  testthat::expect_match(gsub("\\s+", " ", conditionMessage(error)), pattern)
}

expect_bad_argument <- function(code, pattern) expect_refused(code, "argument", pattern)

expect_file_error <- function(code, pattern) expect_refused(code, "file", pattern)

ignore_undefined <- function(code) suppressWarnings(code, classes = "repcompare_warning_undefined")

# Runs `check` once with each instruction set that this processor has.
for_each_instruction_set <- function(check) {
  previous <- core_use_instruction_set("portable")
  on.exit(core_use_instruction_set(previous))
  lapply(core_instruction_sets(), function(name) {
    core_use_instruction_set(name)
    check()
  })
}
