#' Distances straight from features
#'
#' Gives the same table as [compare_kernels()] from the features themselves, as if each were wrapped
#' in [as_representation()]. Where stimuli outnumber features it makes one pass over them and keeps
#' only the inner products between features, so a million stimuli need no more memory than a
#' thousand. Thousands of features take a dozen passes instead, and 2 kB for each stimulus and
#' representation.
#'
#' @param features A named list of feature matrices, each as [as_representation()] takes or returns
#'   it. For data that do not fit in memory, a function without arguments that returns such a list
#'   for the next batch of stimuli each time it is called, and `NULL` after the last. Batches with
#'   thousands of features are kept in [tempdir()] during the call, at 8 bytes a value.
#' @param against A second set of features, or a single matrix. If `features` is a function, another
#'   one that returns the same stimuli in each batch.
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
                             center = NULL, readouts = 1, threads = NULL, against = NULL,
                             pairs = "all", ...) {
  check_dots(...)
  settings <- comparison_settings(noise, method, draws, center, readouts, threads)
  entries <- find_metrics(metrics)
  if (!is.null(against) && is.function(against) != is.function(features)) {
    fail("argument", "Give both {.arg features} and {.arg against} in batches, or neither.")
  }
  comparison <- if (is.function(features)) {
    folder <- tempfile("batches")
    on.exit(unlink(folder, recursive = TRUE))
    prepare_batches(paired_batch_reader(features, against), entries, settings, pairs, folder)
  } else {
    features <- as_feature_list(features, "features")
    if (!is.null(against)) against <- as_feature_list(against, "against")
    prepare_comparison(features, against, entries, settings, pairs, arg = "features")
  }
  new_distances(comparison, evaluate(comparison))
}
