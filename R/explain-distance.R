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
#' * `parts`: a data frame of the `tvd` and `bhattacharyya` distances for each `part`. These are
#'   four versions of the distance, and do not add up. `"as given"` follows `center`, and
#'   `"centred"` leaves out the means. `"spectra alone"` is the centred distance that would remain
#'   if both had the same principal components in the same order. `"shuffled"` is the mean centred
#'   distance over shuffles of the stimuli.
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
  sample <- make_samples(comparison)[[1]]
  found <- in_core("Explaining", settings$threads, core_explain, comparison, sample)
  labels <- comparison$labels %||% seq_len(comparison$size)
  dimnames(found$patterns) <- list(comparison$labels, NULL)
  shuffled <- shuffled_samples(comparison, shuffles)
  centred <- matrix(evaluate(with_settings(comparison, center = TRUE), shuffled)$estimate, ncol = 2)
  rungs <- rbind(
    found$as_given, centred[1, ], found$of_spectra, colMeans(centred[-1, , drop = FALSE])
  )
  explanation <- list(
    directions = data.frame(
      direction = seq_along(found$share), found[c("variance_ratio", "share")],
      low = labels[apply(found$patterns, 2, which.min)],
      high = labels[apply(found$patterns, 2, which.max)]
    ),
    patterns = found$patterns,
    stimuli = data.frame(stimulus = labels, influence = found$influence),
    parts = data.frame(
      part = c("as given", "centred", "spectra alone", "shuffled"), tvd = rungs[, 1],
      bhattacharyya = rungs[, 2]
    )
  )
  structure(explanation,
    settings = describe_comparison(comparison)$settings, class = "repcompare_explanation"
  )
}
