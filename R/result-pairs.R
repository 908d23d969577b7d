# From the engine's arrays to the columns of a table with a row for each pair and metric.

# `from`, `to` and `metric` for each row of a pairs x metrics table, the metrics varying fastest.
pair_columns <- function(pairs, metrics) {
  labels <- c(pairs$kernels, pairs$against)
  list(
    from = rep(labels[pairs$from], each = length(metrics)),
    to = rep(labels[pairs$to], each = length(metrics)),
    metric = rep(metrics, length(pairs$from))
  )
}

# A pairs x metrics matrix, or such an array with one sample, in the order of pair_columns().
by_pair <- function(values) as.vector(t(matrix(values, nrow(values))))

# A pairs x samples x metrics array with a row for each of pair_columns() and a column per sample.
by_pair_and_sample <- function(values) matrix(aperm(values, c(3, 1, 2)), ncol = ncol(values))

# `columns` is from pair_columns(), and `undefined` has an element for each of its rows.
warn_undefined <- function(columns, undefined) {
  if (any(undefined)) {
    caution("undefined", c(
      "{sum(undefined)} result{?s} {?is/are} undefined and given as NA, first
       {.val {columns$metric[first]}} between {.val {columns$from[first]}} and
       {.val {columns$to[first]}}.",
      i = "That happens where a kernel or its RDM does not vary, or there are too few stimuli."
    ), .envir = rlang::env(first = which.max(undefined)))
  }
}

# The attributes of a result from prepare_comparison(): how it was made, and the kernels' order.
describe_comparison <- function(comparison, sizes = comparison$size) {
  settings <- comparison$settings
  noise <- vapply(sizes, noise_share, 1, noise = settings$noise)
  list(
    settings = c(
      list(stimuli = as.double(sizes), noise = noise),
      settings[c("method", "draws", "center", "readouts")]
    ),
    kernels = comparison$pairs$kernels,
    against = comparison$pairs$against,
    sides = side_titles(comparison$pairs),
    pairs = if (comparison$pairs$kind != "all") comparison$pairs$kind,
    metrics = metrics_to_store(comparison$entries),
    advice = advice_table(comparison)
  )
}
