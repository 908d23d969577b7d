#' Models against a group of subjects
#'
#' Compares each model with each subject by any metric, and summarises the distances over subjects.
#' It makes no test between models, and a gap between their means is none: use [rank_models()] for
#' that. There are three yardsticks:
#' * **Chance**: the mean distance after shuffling the stimuli, as in [permutation_baseline()].
#' * **The noise ceiling**: the mean distance between a subject and the average of all others, which
#'   is the lower ceiling of [rank_models()]. Its own chance level is that distance once each
#'   subject's stimuli are shuffled in an order of their own.
#' * **The identity kernel**, which knows nothing about the stimuli. If it beats the models, their
#'   distances say more about the flatness of their spectra than about their content.
#'
#' For a model, each shuffle is applied to all subjects alike, and tests the mean distance. Shuffles
#' alone find effects where some conditions are noisier than others. So each p-value is the larger
#' of theirs and that of a t-test over subjects of debiased CKA, which such noise does not move.
#' Noise that neighbouring trials share still counts as signal, unless the kernels are
#' cross-validated.
#'
#' @inheritParams permutation_baseline
#' @param kernels The models: a named list of kernels, a 3-D array or a single kernel.
#' @param against One kernel per subject, for at least two. Combine each subject's scans with
#'   [average_kernels()] first, because scans are not independent subjects.
#' @param identity Whether to add the model `"identity"`, for the metrics that are defined for it.
#'   It is centred if the subjects are. A call with a metric of your own leaves it out.
#' @return A data frame that [plot()][plot.repcompare_group] draws, with a row per `model` and
#'   `metric`. It has the `mean` over subjects with its standard error `subject_se`, the `chance`
#'   level and `p_value`. The `ceiling` has its own `ceiling_se` (`NA` for two subjects),
#'   `ceiling_chance` and `ceiling_p_value`.
#' @seealso `vignette("brains")`
#' @examples
#' # Simulate four subjects who see three features through noise.
#' features <- matrix(rnorm(20 * 6), 20)
#' models <- list(right = linear_kernel(features[, 1:3]), wrong = linear_kernel(features[, 4:6]))
#' subject <- function() linear_kernel(features[, 1:3] %*% matrix(rnorm(150), 3) + rnorm(1000))
#' subjects <- replicate(4, subject(), simplify = FALSE)
#'
#' compare_group(models, subjects, "tvd", permutations = 199, method = "exact")
#' @export
compare_group <- function(kernels, against,
                          metrics = c(
                            "tvd", "jsd", "cka_distance", "cka_angle", "rsa_distance", "rsa_angle"
                          ),
                          permutations = 999, noise = noise_weight, method = "monte_carlo",
                          draws = 10000, center = NULL, readouts = 1, threads = NULL,
                          identity = TRUE, ...) {
  check_dots(...)
  check_count(permutations, max = 1e7)
  check_flag(identity)
  settings <- comparison_settings(noise, method, draws, center, readouts, threads)
  if (missing(against) || length(as_kernel_list(against, "against")) < 2) {
    fail("argument", c(
      "{.arg against} must hold the kernels of at least two subjects.",
      i = "For a single subject, use {.fn permutation_baseline}."
    ))
  }
  study <- new_study(kernels, against, find_metrics(metrics), settings)
  comparison <- study$comparison
  if (identity && !any(is_own(study$entries))) comparison <- with_identity(study)
  seed <- sample_seeds(comparison, 1)
  values <- evaluate(comparison, shuffled_samples(comparison, permutations, seed))
  # Some metrics are never defined for the identity, which calls for no warning and no row.
  own <- comparison$pairs$from <= length(study$models)
  observed <- lapply(values, function(x) x[own, 1, , drop = FALSE])
  warn_saturated(new_distances(with_pairs(comparison, own), observed))
  ceiling <- shuffled_ceiling(study, permutations, seed)
  table <- summarise_group(comparison, values$estimate, ceiling, debiased_tests(study))
  kept <- table$model %in% names(study$models) | !is.na(table$mean)
  about <- c(describe_comparison(comparison), permutations = permutations)
  new_result(table[kept, ], "repcompare_group", about)
}

with_identity <- function(study) {
  if ("identity" %in% names(study$models)) {
    fail("names", "A kernel is already named {.val identity}: set {.code identity = FALSE}.")
  }
  size <- study$comparison$size
  centred <- all(is_centred(study$comparison$facts)[-seq_along(study$models)])
  models <- c(study$models, list(identity = diag(size) - centred / size))
  with_kernels_made(study$comparison, models, study$subjects)
}

# `distances` is pairs x orders x metrics, and `ceiling` subjects x orders x metrics. No p-value is
# below that of its `debiased` test.
summarise_group <- function(comparison, distances, ceiling, debiased) {
  models <- comparison$pairs$kernels
  metrics <- names(comparison$entries)
  # The identity, if it was added, has only its shuffles.
  columns <- summarise_subjects(distances, c(debiased$models$p_value, 0)[seq_along(models)])
  ceilings <- summarise_subjects(ceiling, debiased$ceiling$p_value)
  # Two subjects give the same distance twice, which shows nothing of its spread.
  if (nrow(ceiling) == 2) ceilings$subject_se[] <- NA
  names(ceilings) <- c("ceiling", "ceiling_se", "ceiling_chance", "ceiling_p_value")
  data.frame(model = rep(models, each = length(metrics)), metric = metrics, columns, ceilings)
}

# Takes a `least_p_value` for each model.
summarise_subjects <- function(distances, least_p_value) {
  models <- length(least_p_value)
  # The pairs run through the subjects for each model in turn.
  dim(distances) <- c(nrow(distances) / models, models, dim(distances)[2:3])
  means <- colMeans(distances)
  shuffles <- summarise_shuffles(means)
  least <- rep(least_p_value, each = dim(means)[3])
  list(
    mean = by_pair(means[, 1, , drop = FALSE]),
    subject_se = by_pair(apply(distances[, , 1, , drop = FALSE], c(2, 4), standard_error)),
    chance = shuffles$chance, p_value = pmax(shuffles$p_value, least)
  )
}

standard_error <- function(values) stats::sd(values) / sqrt(length(values))

#' @export
print.repcompare_group <- function(x, n = 20, digits = 4, ...) {
  header <- paste0("Distances to ", length(attr(x, "against")), " subjects: ", format_settings(x))
  footer <- c(
    paste("Standard errors are between subjects. chance is the mean over", format_shuffles(x)),
    "ceiling is the distance between a subject and the average of the others.",
    if (length(lost_columns(x)) == 0) c(ceiling_note(x), identity_note(x)),
    "To test models against one another, use rank_models()."
  )
  print_result(x, header, footer, n, digits)
}

ceiling_note <- function(x) {
  metrics <- unique(x$metric[which(x[["ceiling_p_value"]] > 0.05)])
  if (length(metrics) > 0) {
    paste0("By ", toString(metrics), " the ceiling is not clearly below its own chance level.")
  }
}

identity_note <- function(x) {
  identity_wins <- function(rows) nrow(rows) > 1 && "identity" %in% rows$model[which.min(rows$mean)]
  metrics <- names(Filter(identity_wins, split(as.data.frame(x), in_given_order(x$metric))))
  if (length(metrics) > 0) {
    paste0("The identity is nearest by ", toString(metrics), ": read each mean against its chance.")
  }
}
