#' Why do two representations differ?
#'
#' Takes the distance between two predictions apart: into the directions along which a readout's
#' responses vary more under one representation than under the other, into the stimuli that matter
#' most, and into what the mean, the spectra and the structure each account for.
#'
#' Shares and influences are parts of the Bhattacharyya distance, which rises and falls with TVD and
#' JSD and, unlike them, is a sum over directions. Read a direction by the stimuli at the two ends
#' of its pattern. Its sign is arbitrary, and directions with nearly equal variance ratios can mix,
#' so trust those that stand out. This describes your stimuli and tests nothing.
#'
#' @inheritParams compare_kernels
#' @param shuffles The number of shuffles of the stimuli, which follow [set.seed()], for the last of
#'   the `parts`.
#' @return A list that `print()` summarises and `plot()` draws:
#' * `directions`: a data frame with the largest `share` first. The `variance_ratio` is the
#'   variance that `y` predicts along the `direction`, over the one that `x` predicts. `low` and
#'   `high` are the stimuli at its very ends.
#' * `patterns`: a matrix of stimuli by directions. A column is the response pattern that goes with
#'   the direction, \eqn{(\Sigma_x + \Sigma_y) v}{(Sigma_x + Sigma_y) v} for the generalised
#'   eigenvector \eqn{v}. Many stimuli with few features have only the directions that those span.
#' * `stimuli`: a data frame, in the order of `x`, of each `stimulus` and its `influence`: how much
#'   the distance falls if its response is not observed.
#' * `parts`: a data frame of the `tvd` and `bhattacharyya` distances for each `part`. They are a
#'   ladder, not a sum. `"as given"` follows `center`, and `"centred"` leaves out the means. Of
#'   that, `"spectra alone"` is what would remain if both had the same principal components in the
#'   same order, and `"shuffled"` is the mean if their stimuli had nothing in common.
#' @seealso [describe_kernels()], and `vignette("language")` for a real case.
#' @examples
#' # Only the second representation knows which words are animals.
#' words <- c("cat", "dog", "owl", "eel", "cup", "pen", "hat", "key", "box", "map")
#' shared <- matrix(rnorm(10 * 30), 10, dimnames = list(words))
#' knowing <- cbind(shared, animal = rep(c(6, -4), c(4, 6)))
#' explanation <- explain_distance(as_representation(shared), as_representation(knowing))
#' explanation
#' plot(explanation)
#' @export
explain_distance <- function(x, y, noise = noise_weight, center = NULL, threads = NULL,
                             shuffles = 20, ...) {
  check_dots(...)
  check_count(shuffles, max = 1e7)
  settings <- comparison_settings(noise, "exact", center = center, threads = threads)
  entries <- find_metrics(c("tvd", "bhattacharyya"))
  comparison <- prepare_comparison(list(x = x), list(y = y), entries, settings)
  found <- explain_pair(comparison)
  labels <- comparison$labels %||% seq_len(comparison$size)
  terms <- bhattacharyya_terms(found$contrasts)
  dimnames(found$patterns) <- list(comparison$labels, NULL)
  explanation <- list(
    directions = data.frame(
      direction = seq_along(terms), variance_ratio = (1 + found$contrasts) / (1 - found$contrasts),
      share = if (any(terms > 0)) terms / sum(terms) else 0,
      low = labels[apply(found$patterns, 2, which.min)],
      high = labels[apply(found$patterns, 2, which.max)]
    ),
    patterns = found$patterns,
    stimuli = data.frame(stimulus = labels, influence = found$influence),
    parts = distance_ladder(comparison, found, shuffles)
  )
  structure(explanation,
    settings = describe_comparison(comparison)$settings, class = "repcompare_explanation"
  )
}

# The pair's `contrasts`, their `patterns`, each stimulus's `influence`, and the `kernels` used.
explain_pair <- function(comparison) {
  threads <- comparison$settings$threads
  center <- comparison$settings$center
  noise <- noise_share(comparison$settings$noise, comparison$size)
  pair <- smallest_kernels(comparison)
  covariances <- lapply(pair$kernels, predictive_covariance, noise, center, comparison$size)
  parts <- contrast_directions(covariances$x, covariances$y, threads)
  on_stimuli <- function(x) if (is.null(pair$basis)) x else matrix_product(pair$basis, x, threads)
  patterns <- on_stimuli(matrix_product(covariances$x + covariances$y, parts$directions, threads))
  largest <- patterns[cbind(apply(abs(patterns), 2, which.max), seq_len(ncol(patterns)))]
  outside <- if (is.null(pair$basis)) 0 else pmax(1 - rowSums(pair$basis^2), 0) / noise
  list(
    contrasts = parts$contrasts, patterns = patterns * rep(sign(largest), each = nrow(patterns)),
    influence = stimulus_influence(on_stimuli(parts$directions), parts$contrasts, outside, threads),
    kernels = pair$kernels
  )
}

# The members' `kernels`, or those of their coordinates in a `basis` where features are few.
smallest_kernels <- function(comparison) {
  members <- comparison$kernels
  threads <- comparison$settings$threads
  center <- comparison$settings$center
  if (!any(by_moments(comparison$entries))) {
    return(list(kernels = lapply(members, member_kernel, center)))
  }
  features <- lapply(Map(rescaled_features, members, names(members), center), `[[`, "values")
  basis <- span_basis(features, threads)
  in_basis <- function(values) outer_product(cross_product(basis, values, threads), threads)
  list(kernels = lapply(features, in_basis), basis = basis)
}

# Leaving a stimulus out multiplies a covariance's determinant by that stimulus's precision, and the
# directions diagonalise both covariances and their mean. `outside` is the precision beyond them.
stimulus_influence <- function(directions, contrasts, outside, threads) {
  weights <- 2 / cbind(1 - contrasts, 1 + contrasts, 1)
  logs <- log(matrix_product(directions^2, weights, threads) + outside)
  (logs[, 1] + logs[, 2]) / 4 - logs[, 3] / 2
}

distance_ladder <- function(comparison, found, shuffles) {
  settings <- comparison$settings
  noise <- noise_share(settings$noise, comparison$size)
  distances <- function(contrasts) {
    tvd <- if (!anyNA(contrasts)) spectrum_distance(contrasts, "tvd", settings, 0)$estimate
    c(tvd %||% NA, sum(bhattacharyya_terms(contrasts)))
  }
  variances <- lapply(found$kernels, function(kernel) {
    spectrum <- pmax(symmetric_eigenvalues(double_centre(kernel), settings$threads), 0)
    diag(predictive_covariance(diag(spectrum, length(spectrum)), noise, FALSE, comparison$size))
  })
  comparison <- with_settings(comparison, center = TRUE)
  centred <- matrix(evaluate(comparison, shuffled_samples(comparison, shuffles))$estimate, ncol = 2)
  spectra <- (variances$y - variances$x) / (variances$y + variances$x)
  rungs <- rbind(
    distances(found$contrasts), centred[1, ], distances(if (anyNA(centred)) NA else spectra),
    colMeans(centred[-1, , drop = FALSE])
  )
  data.frame(
    part = c("as given", "centred", "spectra alone", "shuffled"), tvd = rungs[, 1],
    bhattacharyya = rungs[, 2]
  )
}
