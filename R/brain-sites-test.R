#' Test time courses and searchlights over subjects
#'
#' Finds when or where a model is better than chance, or than another model, allowing for all the
#' sites and models that were tried. The tests extend to other subjects, not to other stimuli.
#'
#' Each subject's advantage over chance is negated at random, at all sites and for all models
#' alike, which keeps their dependence. A site's statistic is the sum of its advantages over the
#' root of their sum of squares: it rises with Student's t, and has the same variance however many
#' subjects have the site. Two corrections control the family-wise error:
#'
#' * `p_adjusted` holds each site against the largest statistic anywhere, and so speaks of that
#'   site (Nichols and Holmes, 2002).
#' * `p_cluster` holds the summed statistic of neighbouring sites that pass `threshold` against the
#'   largest such sum (Maris and Oostenveld, 2007). It finds weak, extended effects, but says only
#'   that there is one somewhere in the cluster: its edges are no onset or border.
#'
#' With \eqn{S} subjects no corrected p-value is below \eqn{2^{-S}}{2^-S}, so 0.05 takes five.
#'
#' @inheritParams compare_kernels
#' @param scores A list with each subject's result of [compare_sites()], or data frames with its
#'   columns. Sites are matched by `site`, so searchlights must be in a common space. A site is
#'   tested in the subjects that have it.
#' @param neighbours What makes clusters: `"time"` for successive sites; a matrix with each site's
#'   voxel coordinates, as from `which(mask, arr.ind = TRUE)`, for those that share a face; or a
#'   list with the positions of each site's neighbours. Rows or entries are named by the sites, or
#'   in their order. `NULL` gives no clusters.
#' @param versus The name of a model to test the others against, in place of chance.
#' @param permutations The number of sign flips. If there are no more than that, all are used.
#' @param threshold The uncorrected p-value below which a site joins a cluster.
#' @return A data frame that [plot()][plot.repcompare_sites] draws, with a row per `site` and
#'   `model`. It has the mean `estimate` of the `metric` over the site's `subjects`, its standard
#'   error `subject_se`, the uncorrected `p_value` of a one-sided t-test, `p_adjusted`, and the
#'   number of the site's `cluster` with its `p_cluster`, which are `NA` outside clusters.
#'   `as.matrix(x, "p_cluster")` gives any of these as sites by models.
#' @references Nichols, T. E. and Holmes, A. P. (2002). Nonparametric permutation tests for
#'   functional neuroimaging. *Human Brain Mapping*, 15, 1-25.
#'
#'   Maris, E. and Oostenveld, R. (2007). Nonparametric statistical testing of EEG- and MEG-data.
#'   *Journal of Neuroscience Methods*, 164, 177-190.
#' @seealso `vignette("brains")`
#' @examples
#' # Simulate eight subjects whose channels carry the first model from the fifth time on.
#' features <- list(shape = matrix(rnorm(16), 8), colour = matrix(rnorm(16), 8))
#' stimuli <- rep(1:8, 6)
#' scores <- replicate(8, simplify = FALSE, {
#'   signal <- outer((features$shape %*% matrix(rnorm(40), 2))[stimuli, ], 1:10 >= 5)
#'   trials <- signal + rnorm(signal, sd = 4)
#'   kernels <- crossvalidated_kernel(trials, stimuli, rep(1:6, each = 8), sites = "time")
#'   compare_sites(lapply(features, linear_kernel), kernels)
#' })
#' tests <- test_sites(scores, neighbours = "time")
#' tests
#' plot(tests)
#' @export
test_sites <- function(scores, neighbours = NULL, versus = NULL, permutations = 4999,
                       threshold = 0.05, threads = NULL, ...) {
  check_dots(...)
  check_count(permutations, max = 1e6)
  if (check_probability(threshold) > 0.5) refuse_argument(threshold, "at most 0.5", "threshold")
  threads <- thread_count(threads)
  group <- stack_sites(scores)
  links <- site_neighbours(neighbours, group$sites, group$same_order)
  gains <- site_advantages(group, versus)
  signs <- sign_flips(ncol(gains), permutations)
  tests <- flip_tests(gains, signs, links, if (is.null(neighbours)) 0 else threshold, threads)
  columns <- list(
    site = rep(group$sites, length(group$models)),
    model = rep(group$models, each = length(group$sites)), metric = rep(group$metric, nrow(gains))
  )
  settings <- list(
    subjects = ncol(gains), flips = ncol(signs), versus = versus,
    threshold = if (!is.null(neighbours)) threshold, in_time = identical(neighbours, "time")
  )
  new_result(
    c(columns, row_summaries(group$estimates), tests),
    c("repcompare_site_tests", "repcompare_sites"),
    list(settings = settings, metrics = attr(scores[[1]], "metrics", exact = TRUE))
  )
}

# `estimates` has a column per subject, and a row for each of the `sites` of each of the `models`.
stack_sites <- function(scores) {
  is_table <- function(x) is.data.frame(x) && all(site_columns %in% names(x)) && nrow(x) > 0
  if (!rlang::is_bare_list(scores) || length(scores) < 2 || !all(vapply(scores, is_table, NA))) {
    refuse_argument(scores, "a list of two or more subjects' results of compare_sites()", "scores")
  }
  scores <- with_distinct_alignments(lapply(scores, plain_rows))
  distinct <- function(column) lapply(scores, function(x) unique(as_text(x[[column]])))
  metric <- unique(unlist(distinct("metric")))
  chance <- stored_metrics(scores[[1]], metric)[[1]]$chance
  if (length(metric) > 1 || is.null(chance)) {
    fail("metric", "{.arg scores} must hold one metric with a built-in chance level, not
                    {.val {metric}}.")
  }
  orders <- unique(distinct("site"))
  sites <- unique(unlist(orders))
  models <- unique(unlist(distinct("model")))
  estimates <- do.call(cbind, lapply(scores, \(x) c(site_matrix(x, "estimate", sites, models))))
  list(
    estimates = estimates, sites = sites, models = models, metric = metric, chance = chance,
    same_order = length(orders) == 1
  )
}

site_columns <- c("site", "model", "metric", "estimate")

# By how much each score is better than chance, or than that of the model `versus`.
site_advantages <- function(group, versus) {
  if (is.null(versus)) {
    return(group$chance - group$estimates)
  }
  models <- rep(group$models, each = length(group$sites))
  is_rival <- models == check_choice(as_text(versus), group$models, "versus")
  gains <- group$estimates[rep(which(is_rival), length(group$models)), ] - group$estimates
  gains[abs(gains) < least_error] <- 0
  gains[is_rival, ] <- NA
  gains
}

# Subjects x flips, the observed signs first.
sign_flips <- function(subjects, permutations) {
  if (2^subjects <= permutations + 1) {
    return(t(unname(as.matrix(expand.grid(rep(list(c(1, -1)), subjects))))))
  }
  cbind(1, matrix(sample(c(1, -1), subjects * permutations, replace = TRUE), subjects))
}

row_summaries <- function(values) {
  subjects <- rowSums(!is.na(values))
  means <- ifelse(subjects > 0, rowMeans(values, na.rm = TRUE), NA)
  squares <- ifelse(subjects > 1, rowSums((values - means)^2, na.rm = TRUE), NA)
  list(
    estimate = means, subject_se = sqrt(squares / (subjects - 1) / subjects),
    subjects = as.integer(subjects)
  )
}

flip_tests <- function(gains, signs, links, threshold, threads) {
  summaries <- row_summaries(gains)
  gains[summaries$subjects < 2, ] <- NA
  freedom <- pmax(summaries$subjects - 1, 1)
  # The statistic that goes with the threshold's t.
  limits <- sqrt((freedom + 1) / (1 + freedom / stats::qt(1 - threshold, freedom)^2))
  rule <- list(neighbours = links, thresholds = replace(limits, threshold == 0, Inf))
  progress <- progress_reporter("Flipping signs", ncol(signs))
  tests <- test_columns(core_flip_signs(gains, signs, rule, threads, progress))
  fits <- list(estimate = summaries$estimate, se = summaries$subject_se, freedom = freedom)
  replace(tests, "p_value", list(chance_of_more(fits)))
}

# Takes a call that gives the SiteTests of src/core/brain/clusters.h.
test_columns <- function(code) {
  lapply(within_memory(code), function(column) replace(column, is.nan(column) | column == 0, NA))
}
