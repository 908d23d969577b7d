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
#' * `p_adjusted` compares each site with the largest statistic anywhere, and so is a finding about
#'   that site (Nichols and Holmes, 2002).
#' * `p_cluster` compares the summed statistic of neighbouring sites that pass `threshold` with the
#'   largest such sum (Maris and Oostenveld, 2007). It finds weak, extended effects, but says only
#'   that there is one somewhere in the cluster: do not read its edges as an onset or a border.
#'
#' The contrast of a cross-validated kernel is 0 on average under any noise. Other metrics are not:
#' unequal repeats, for one, bias them alike in all subjects. With those a finding must hold by the
#' contrast too, and each p-value is the larger of the two. Kernels that are not cross-validated
#' have such a bias too, and no test can undo it.
#'
#' With \eqn{S} subjects no corrected p-value is below \eqn{2^{-S}}{2^-S}, so 0.05 takes five.
#'
#' @inheritParams compare_kernels
#' @param scores A list with each subject's result of [compare_sites()] or [searchlight()], or data
#'   frames with their columns. Voxels are matched by place, so the subjects must be in a common
#'   space. Other sites are matched by name, and sites without names must be the same for all. A
#'   site is tested in the subjects that have it.
#' @param neighbours What makes clusters. Voxels that know their places need nothing, and are
#'   neighbours if they share a face. For other sites it is `"time"` for successive ones; an
#'   adjacency matrix, dense or sparse, as MNE gives; a matrix of coordinates on a grid; or a list
#'   with the positions of each site's neighbours. Rows or entries are named by the sites, or in
#'   their order.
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
  check_threshold(threshold)
  threads <- thread_count(threads)
  group <- stack_sites(scores)
  clusters <- cluster_links(neighbours, group$sites, group$space, group$same_order)
  signs <- sign_flips(length(scores), permutations)
  test <- function(values, entries) {
    gains <- site_advantages(values, entries[[1]], group, versus)
    flip_subjects(gains, signs, clusters, length(group$sites), threshold, threads)
  }
  tests <- test(group$estimates, group$entries)
  settings <- list(subjects = length(scores), flips = ncol(signs), versus = versus)
  if (!is.null(group$contrasts)) {
    tests <- weaker_tests(tests, test(group$contrasts, contrast_metric()))
    settings$with_contrast <- TRUE
  }
  summaries <- row_summaries(group$estimates)
  table <- site_table(group$sites, group$models, group$entries, summaries, group$space)
  if (!is_plain_table(scores[[1]])) attr(table, "metrics") <- attr(scores[[1]], "metrics", TRUE)
  with_tests(table, tests, settings, clusters, threshold)
}

check_threshold <- function(threshold) {
  if (check_probability(threshold) > 0.5) refuse_argument(threshold, "at most 0.5", "threshold")
}

# By how much each score is better than chance, or than that of the model `versus`.
site_advantages <- function(values, entry, group, versus) {
  if (is.null(versus)) {
    return(advantage(values, entry))
  }
  models <- rep(group$models, each = length(group$sites))
  is_rival <- models == check_choice(as_text(versus), group$models, "versus")
  rivals <- values[rep(which(is_rival), length(group$models)), ]
  gains <- advantage(values, entry, rivals)
  gains[abs(gains) < least_error * if (is_contrast(entry)) abs(rivals) else 1] <- 0
  gains[is_rival, ] <- NA
  gains
}

# Subjects x flips, the observed signs first.
sign_flips <- function(subjects, permutations) {
  if (2^subjects <= permutations + 1) {
    return(t(unname(as.matrix(expand.grid(rep(list(c(1, -1)), subjects))))))
  }
  random_signs(subjects, permutations)
}

random_signs <- function(rows, count) cbind(1, matrix(sample(c(1, -1), rows * count, TRUE), rows))

row_summaries <- function(values) {
  subjects <- rowSums(!is.na(values))
  means <- ifelse(subjects > 0, rowMeans(values, na.rm = TRUE), NA)
  squares <- ifelse(subjects > 1, rowSums((values - means)^2, na.rm = TRUE), NA)
  list(
    estimate = means, subject_se = sqrt(squares / (subjects - 1) / subjects),
    subjects = as.integer(subjects)
  )
}

flip_subjects <- function(gains, signs, clusters, sites, threshold, threads) {
  summaries <- row_summaries(gains)
  gains[summaries$subjects < 2, ] <- NA
  freedom <- pmax(summaries$subjects - 1, 1)
  # The statistic that goes with the threshold's t.
  limits <- sqrt((freedom + 1) / (1 + freedom / stats::qt(1 - threshold, freedom)^2))
  rule <- cluster_rule(clusters, sites, limits)
  tests <- in_core("Flipping signs", threads, core_flip_signs, gains, signs, rule)
  t <- summaries$estimate / pmax(summaries$subject_se, .Machine$double.xmin)
  replace(tests, "p_value", list(stats::pt(-t, freedom)))
}

# A finding must hold by the `other` tests too: a cluster by one of theirs that it overlaps.
weaker_tests <- function(tests, other) {
  best <- tapply(replace(other$p_cluster, is.na(other$p_cluster), 1), tests$cluster, min)
  other$p_cluster <- as.vector(best)[tests$cluster]
  p_values <- c("p_value", "p_adjusted", "p_cluster")
  replace(tests, p_values, Map(pmax, tests[p_values], other[p_values]))
}
