# The contrast scores a model against a measured kernel, and so is no metric of pairs. Its entry is
# like those of metric-table.R, but larger is better. src/core/brain/contrast.h defines it.

contrast_metric <- function() {
  entry <- metric_entry("Contrast", lower = -Inf, needs = "kernel", chance = 0, linear = TRUE)
  list(contrast = entry)
}

is_contrast <- function(entry) isTRUE(entry$linear)

# By how much `values` of a metric are better than `than`.
advantage <- function(values, entry, than = entry$chance) {
  if (is_contrast(entry)) values - than else than - values
}
