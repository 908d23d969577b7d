# The ways to vary a comparison that is valid already, without checking it again.

# `chosen` indexes its pairs.
with_pairs <- function(comparison, chosen) {
  comparison$pairs[c("from", "to")] <- lapply(comparison$pairs[c("from", "to")], `[`, chosen)
  comparison
}

with_settings <- function(comparison, ...) {
  comparison$settings[...names()] <- list(...)
  comparison
}

# Takes named lists of matrices that were made from the comparison's own, such as their averages,
# and so are as valid. Any other `entries` must need no more than its own.
with_kernels_made <- function(comparison, kernels, against, pairs = "all",
                              entries = comparison$entries) {
  comparison$kernels <- c(kernels, against)
  comparison$pairs <- list_pairs(names(kernels), names(against), pairs, length(entries))
  comparison[c("entries", "route", "moments")] <- list(entries, 0, NULL)
  comparison
}
