#' Score models at every time or place
#'
#' Compares the models with one subject's kernel at each site: each time of a time course, or each
#' sphere of a searchlight. [test_sites()] then tests several subjects' scores together.
#'
#' @inheritParams rank_models
#' @param against An array of stimuli by stimuli by sites, as from [crossvalidated_kernel()] with
#'   `sites`, or a list of kernels.
#' @param metric One metric with a built-in chance level, as in [rank_models()].
#' @param incomplete `"own"` allows kernels that name only some of the models' stimuli.
#' @return A data frame that [plot()][plot.repcompare_sites] draws, with the `estimate` of the
#'   `metric` for each `site` and `model`. Each model's rows have the sites in their given order, so
#'   `as.matrix()` gives a column per model that can be written back into a volume. `site` is a
#'   number if the sites are named by numbers, such as times, or not at all. A site whose kernel is
#'   missing, zero or without structure is `NA`.
#' @seealso `vignette("brains")`
#' @examples
#' # Simulate 20 channels that carry the first model's features from 100 ms on.
#' features <- list(shape = matrix(rnorm(16), 8), colour = matrix(rnorm(16), 8))
#' stimuli <- rep(1:8, 6)
#' times <- seq(0, 200, by = 20)
#' signal <- outer((features$shape %*% matrix(rnorm(40), 2))[stimuli, ], times >= 100)
#' trials <- array(signal + rnorm(signal, sd = 2), dim(signal), list(NULL, NULL, times))
#'
#' kernels <- crossvalidated_kernel(trials, stimuli, runs = rep(1:6, each = 8), sites = "time")
#' scores <- compare_sites(lapply(features, linear_kernel), kernels)
#' as.matrix(scores)
#' @export
compare_sites <- function(kernels, against, metric = "alignment_distance", threads = NULL,
                          incomplete = "stop", ...) {
  check_dots(...)
  entries <- chance_metric(metric)
  settings <- comparison_settings(threads = threads)
  if (missing(against)) fail("argument", "{.arg against} must hold the sites' kernels.")
  sites <- site_labels(against)
  against <- plain_kernels(as_kernel_list(against, "against"), settings$threads)
  models <- as_kernel_list(kernels)

  usable <- vapply(against, has_signal, NA)
  estimates <- matrix(NA_real_, length(sites), length(models))
  if (any(usable)) {
    study <- new_study(models, against[usable], entries, settings, incomplete)
    estimates[usable, ] <- score_study(study)
  }
  columns <- list(
    site = rep(sites, length(models)), model = rep(names(models), each = length(sites)),
    metric = rep(names(entries), length(estimates)), estimate = c(estimates)
  )
  new_result(columns, "repcompare_sites", list(metrics = metrics_to_store(entries)))
}

has_signal <- function(kernel) all(is.finite(kernel)) && any(kernel != kernel[1])

site_labels <- function(against) {
  is_array <- length(dim(against)) == 3
  if (!is_array && !rlang::is_bare_list(against)) {
    refuse_argument(against, "an array of stimuli by stimuli by sites, or a list", "against")
  }
  labels <- if (is_array) dimnames(against)[[3]] else names(against)
  if (is.null(labels)) {
    return(seq_len(if (is_array) dim(against)[3] else length(against)))
  }
  numbers <- suppressWarnings(as.numeric(chartr(getOption("OutDec"), ".", labels)))
  is_number <- is.finite(numbers) & !duplicated(numbers) & !grepl("^0[0-9]", labels)
  if (all(is_number)) numbers else labels
}
