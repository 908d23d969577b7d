#' Distances straight from features
#'
#' Gives the same table as [compare_kernels()] from the features themselves, by whichever of two
#' exact routes is cheaper. Where features outnumber stimuli it forms the kernels. Where stimuli
#' outnumber features it makes one pass over them and keeps only the inner products between
#' features, so a million stimuli need no more memory than a thousand.
#'
#' Duplicate, constant and all-zero features, large means and very different scales need no special
#' care. The route through inner products cannot resolve distances below about 1e-7. It serves all
#' [metrics] but `"rsa_spearman_distance"`, `"debiased_cka_distance"`, `"procrustes_angle"` and
#' `"dcor_distance"`, which need the kernels and so are bound by their limit of 20,000 stimuli. The
#' same limit holds for the total number of features on the other route.
#'
#' @param features A named list of representations, each as [linear_kernel()] takes it. For data
#'   that do not fit in memory, a function without arguments that returns such a list for the next
#'   batch of stimuli each time it is called, and `NULL` after the last.
#' @inheritParams compare_kernels
#' @inherit compare_kernels return
#' @examples
#' layers <- function(stimuli) {
#'   input <- matrix(rnorm(stimuli * 8), stimuli)
#'   list(input = input, squashed = tanh(input), rectified = pmax(input, 0))
#' }
#' compare_features(layers(50000), metrics = c("tvd", "cka_distance"))
#'
#' # Batch by batch
#' batches_left <- 5
#' next_batch <- function() {
#'   batches_left <<- batches_left - 1
#'   if (batches_left >= 0) layers(10000)
#' }
#' compare_features(next_batch, metrics = "tvd")
#' @export
compare_features <- function(features,
                             metrics = c(
                               "tvd", "jsd", "cka_distance", "cka_angle", "rsa_distance",
                               "rsa_angle"
                             ),
                             noise = noise_weight, method = "monte_carlo", draws = 10000,
                             center = NULL, readouts = 1, threads = NULL, ...) {
  check_dots(...)
  settings <- comparison_settings(noise, method, draws, center, readouts, threads)
  entries <- find_metrics(metrics)
  next_batch <- batch_reader(features)
  batches <- list(next_batch())
  widths <- batches[[1]]$widths
  comparison <- list(
    pairs = list_pairs(names(widths), arg = "features"), entries = entries, settings = settings
  )

  # Batches are held until the stimuli are known to be many, which takes less room than their
  # inner products would.
  stimuli <- batches[[1]]$size
  while (!prefers_gram(stimuli, widths, entries)) {
    check_feature_kernels(stimuli, entries)
    batch <- next_batch()
    if (is.null(batch)) {
      return(compare_by_kernels(batches, comparison))
    }
    batches <- c(batches, list(batch))
    stimuli <- stimuli + batch$size
  }
  compare_by_gram(accumulate_moments(batches, next_batch, settings$threads), comparison)
}

needs_kernels <- function(entries) {
  vapply(entries, \(entry) is.null(entry$quantity) && is.null(entry$from_moments), NA)
}

# Weighs the two routes' arithmetic.
prefers_gram <- function(stimuli, widths, entries) {
  widest_pair <- sum(sort(widths, decreasing = TRUE)[1:2])
  if (any(needs_kernels(entries)) || stimuli <= widest_pair || sum(widths) > stimulus_limit()) {
    return(FALSE)
  }
  pairs <- choose(length(widths), 2)
  by_gram <- stimuli * sum(widths)^2 + 2 * pairs * widest_pair^3
  by_kernels <- stimuli^2 * sum(widths) + 2 * pairs * stimuli^3
  by_gram < by_kernels || stimuli > stimulus_limit()
}

check_feature_kernels <- function(stimuli, entries) {
  check_stimulus_limit(stimuli, if (any(needs_kernels(entries))) {
    paste0("The kernels are needed for ", toString(names(which(needs_kernels(entries)))), ".")
  } else {
    "No kernels are needed where the features, in all, are fewer than that limit."
  })
}

compare_by_kernels <- function(batches, comparison) {
  labels <- names(batches[[1]]$widths)
  kernels <- lapply(stats::setNames(nm = labels), function(name) feature_kernels(batches, name))
  comparison$size <- nrow(kernels[[1]]$centred)
  predictive <- metric_field(comparison$entries, "predictive")
  values <- empty_values(length(comparison$pairs$from), 1, names(predictive))
  evaluate_on <- function(values, version, chosen) {
    part <- comparison
    part$kernels <- lapply(kernels, `[[`, version)
    part$entries <- comparison$entries[chosen]
    Map(function(whole, new) `[<-`(whole, , , chosen, new), values, evaluate(part))
  }

  # A large mean would drown the differences between stimuli, so it stays out wherever it can.
  version <- if (isTRUE(comparison$settings$center)) "centred" else "plain"
  set <- kernel_set(lapply(kernels, `[[`, version), comparison$settings$threads)
  comparison$settings <- settle_center(utils::modifyList(comparison, set), set$size)$settings
  if (any(predictive)) values <- evaluate_on(values, version, predictive)
  if (!all(predictive)) values <- evaluate_on(values, "centred", !predictive)
  new_distances(comparison, values)
}

# The `plain` and the `centred` kernel of one representation, up to a common scale.
feature_kernels <- function(batches, name) {
  order <- batches[[1]]$orders[[name]]
  features <- batches[[1]]$features[[name]]
  if (length(batches) > 1) {
    order <- NULL
    features <- do.call(rbind, lapply(batches, function(batch) {
      batch_rows(batch, name, seq_len(batch$size))
    }))
  }
  sums <- centred_kernel(features, name, thread_count())
  kernels <- list(
    plain = sums$centred + outer(sums$margins, sums$margins, "+"), centred = sums$centred
  )
  if (is.null(order)) kernels else lapply(kernels, function(kernel) kernel[order, order])
}
