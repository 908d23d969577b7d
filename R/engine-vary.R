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
  comparison$entries <- entries
  comparison
}

# comparison_settings() for work on subsets of the stimuli, where `center` may be "auto".
subset_settings <- function(..., center) {
  is_auto <- identical(center, "auto")
  c(comparison_settings(..., center = if (!is_auto) center), list(follows_kernels = is_auto))
}

# Where centring was part of how all kernels were made, "auto" repeats it for each subset.
recentre_subsets <- function(comparison) {
  recentres <- comparison$settings$follows_kernels && all(centred_members(comparison))
  if (recentres) with_settings(comparison, center = TRUE) else comparison
}
