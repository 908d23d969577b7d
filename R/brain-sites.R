#' Score models at every time or place
#'
#' Compares the models with one subject's kernel at each site, such as each time of a time course.
#' [test_sites()] then tests several subjects' scores together. To start from trials instead of
#' kernels, use [searchlight()].
#'
#' @inheritParams rank_models
#' @param against An array of stimuli by stimuli by sites, as from [crossvalidated_kernel()] with
#'   `sites`, or a list of kernels.
#' @param metric The linear `"contrast"`, for which larger is better and chance is 0, or another
#'   metric that [rank_models()] takes.
#' @param incomplete `"own"` allows kernels that lack some of the models' stimuli.
#' @return A data frame that [plot()][plot.repcompare_sites] draws, with the `estimate` of the
#'   `metric` for each `site` and `model`. `as.matrix()` gives it as sites by models. `site` is a
#'   number if the sites are named by numbers, such as times, or not at all. A site is `NA` if its
#'   kernel is constant, or lacks values that the other sites have. With another metric,
#'   cross-validated kernels get their `contrast` too, which [test_sites()] needs.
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
compare_sites <- function(kernels, against, metric = "contrast", threads = NULL,
                          incomplete = "stop", control = NULL, ...) {
  check_dots(...)
  scoring <- site_scoring(metric, threads)
  if (missing(against)) fail("argument", "{.arg against} must hold the sites' kernels.")
  is_array <- length(dim(against)) == 3
  if (length(against) == 0 || !(is_array || rlang::is_bare_list(against))) {
    refuse_argument(against, "an array of stimuli by stimuli by sites, or a list", "against")
  }
  count <- if (is_array) dim(against)[3] else length(against)
  sites <- site_labels(if (is_array) dimnames(against)[[3]] else names(against), count)
  # rsatoolbox's voxel indices are names, even where they count.
  if (!is.null(attr(against, "sites")) && is.numeric(sites)) sites <- as.double(sites)
  kernels_at <- function(block) if (is_array) against[, , block, drop = FALSE] else against[block]
  models <- plain_kernels(as_kernel_list(kernels), scoring$settings$threads)
  scores <- score_sites(models, control, kernels_at, count, scoring, incomplete)
  site_table(sites, names(models), scoring$entries, scores, space_of(against, sites))
}

site_scoring <- function(metric, threads) {
  list(entries = chance_metric(metric), settings = comparison_settings(threads = threads))
}

# The columns of scores. `kernels_at` gives the kernels of some of the `count` sites, and a block of
# about 30 MB is scored at a time.
score_sites <- function(models, control, kernels_at, count, scoring, incomplete) {
  estimates <- contrasts <- matrix(NA_real_, count, length(models))
  needs_contrast <- FALSE
  progress <- progress_reporter("Scoring sites", count)
  at_once <- max(16, min(2^22 %/% length(models[[1]]), 2000))
  blocks <- block_ranges(count, 1, at_once)
  read <- \(at) plain_kernels(as_kernel_list(kernels_at(at), "against"), scoring$settings$threads)
  fewest <- NULL
  for (block in blocks) {
    progress(block[1] - 1)
    kernels <- read(block)
    gaps <- count_gaps(kernels)
    if (min(gaps) == Inf) next
    fewest <- fewest %||% fewest_gaps(gaps, blocks, read)
    usable <- gaps == fewest
    if (!any(usable)) next
    study <- new_study(
      models, kernels[usable], scoring$entries, scoring$settings, incomplete, control
    )
    estimates[block[usable], ] <- score_study(study, local = count > at_once)
    if (is_contrast(study$entries[[1]])) next
    study$entries <- contrast_metric()
    contrasts[block[usable], ] <- score_study(study, local = TRUE)
    study$subjects <- utils::head(study$subjects, 10)
    needs_contrast <- needs_contrast || lacks_pairs(study$subjects) || is_crossvalidated(study)
  }
  c(list(estimate = c(estimates)), if (needs_contrast) list(contrast = c(contrasts)))
}

# What all sites lack, the subject lacks, and a site that lacks more has failed. Unless one block's
# `gaps` show that nothing is lacking, it takes all `blocks` to tell.
fewest_gaps <- function(gaps, blocks, read) {
  if (min(gaps) == 0) 0 else min(vapply(blocks, \(block) min(count_gaps(read(block))), 1))
}

# Infinitely many for a kernel that does not vary.
count_gaps <- function(kernels) {
  varies <- \(kernel) any(kernel > min(kernel, Inf, na.rm = TRUE), na.rm = TRUE)
  vapply(kernels, \(kernel) if (varies(kernel)) sum(!is.finite(kernel)) else Inf, 1)
}

# Sites are integers if they have no names or names that only count, like a file's slices "rdms/1"
# and so on. Other numbers become doubles.
site_labels <- function(labels, count) {
  slices <- paste0(sub("/1$", "", labels[1]), "/", seq_len(count))
  if (is.null(labels) || identical(labels, slices)) {
    return(seq_len(count))
  }
  if (anyDuplicated(labels)) {
    fail("names", "Several sites are named {.val {labels[anyDuplicated(labels)]}}.")
  }
  numbers <- suppressWarnings(as.numeric(chartr(getOption("OutDec"), ".", labels)))
  is_number <- is.finite(numbers) & !duplicated(numbers) & !grepl("^0[0-9]", labels)
  if (!all(is_number)) labels else if (only_count(numbers)) as.integer(numbers) else numbers
}

only_count <- function(numbers) numbers[1] %in% 0:1 && all(diff(numbers) == 1)
