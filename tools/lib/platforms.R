# Compares the numbers that the core printed on other platforms with those in the first file.

tolerance <- 1e-8

read_results <- function(file) {
  utils::read.delim(file, FALSE,
    col.names = c("case", "part", "value"), colClasses = c("integer", "character", "numeric")
  )
}

agrees <- function(file, expected) {
  platform <- tools::file_path_sans_ext(basename(file))
  found <- read_results(file)
  if (!identical(found[c("case", "part")], expected[c("case", "part")])) {
    stop(platform, " printed other parts, or other numbers of values", call. = FALSE)
  }
  error <- abs(found$value - expected$value) / (1 + abs(expected$value))
  error[is.na(error)] <- Inf
  error[which(found$value == expected$value | is.na(found$value) & is.na(expected$value))] <- 0
  worst <- which.max(error)
  cat(sprintf(
    "%s: %d numbers differ by at most %.1e (%s, case %d)\n",
    platform, nrow(found), error[worst], found$part[worst], found$case[worst]
  ))
  error[worst] <= tolerance
}

files <- commandArgs(trailingOnly = TRUE)
expected <- read_results(files[1])
stopifnot("The core printed no numbers." = any(is.finite(expected$value)))
if (!all(vapply(files[-1], agrees, NA, expected))) stop("the limit is ", tolerance, call. = FALSE)
