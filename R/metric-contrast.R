# The contrast scores a model against a measured kernel, and so is no metric of pairs. Its entry is
# like those of the built-in metrics, but larger is better. src/core/brain/contrast.h defines it.

contrast_metric <- function() {
  own <- list(label = "Contrast", lower = -Inf, chance = 0, linear = TRUE)
  list(contrast = utils::modifyList(built_in_metrics()$alignment_distance, own))
}

is_contrast <- function(entry) isTRUE(entry$linear)

# By how much `values` of a metric are better than `than`.
advantage <- function(values, entry, than = entry$chance) {
  if (is_contrast(entry)) values - than else than - values
}
