#' How many readouts tell two representations apart?
#'
#' An observer sees the responses of independent readouts, such as voxels or probes, that all come
#' from one of two equally likely representations. The best rule picks the representation with the
#' higher likelihood, and is right with probability `(1 + TVD) / 2`. `readout_power()` gives that
#' accuracy for given numbers of readouts, and `readouts_needed()` the fewest readouts that reach a
#' given accuracy.
#'
#' The observer knows the share of noise and the scale of the responses, and the readouts' weights
#' and noise are independent. Neighbouring voxels are correlated and count as fewer readouts, so
#' take these figures as the best case.
#'
#' `readouts_needed()` always computes exactly, since Monte Carlo error would move its answer. It
#' agrees with `readout_power(method = "exact")`.
#'
#' @inheritParams compare_kernels
#' @param readouts One or more numbers of independent readouts.
#' @param accuracy One or more probabilities of naming the right representation, above 0.5 and below
#'   1.
#' @return A data frame with the columns `from` and `to`, and a row for each pair and each element
#'   of `readouts` or `accuracy`.
#' * `readout_power()` adds `readouts`, `accuracy` and its Monte Carlo standard error `se`.
#' * `readouts_needed()` adds the `accuracy` asked for and `readouts`, which is `Inf` where a
#'   thousand million would not do, as for equivalent representations.
#' @seealso [select_stimuli()] to make do with fewer readouts, and `vignette("experiments")`.
#' @examples
#' kernels <- example_kernels()[c("resnet18/layer1.0", "resnet18/layer1.1")]
#' readout_power(kernels, readouts = c(1, 10, 100), noise = 0.9, method = "exact")
#' readouts_needed(kernels, accuracy = c(0.8, 0.95), noise = 0.9)
#' @export
readout_power <- function(kernels, against = NULL, noise = noise_weight, method = "monte_carlo",
                          draws = 10000, center = NULL, readouts = 1, threads = NULL,
                          pairs = "all", ...) {
  check_dots(...)
  readouts <- unique(check_counts(readouts, max = 1e9))
  settings <- comparison_settings(noise, method, draws, center, threads = threads)
  comparison <- prepare_comparison(kernels, against, tvd_at("readouts", readouts), settings, pairs)
  rows <- c(
    pair_columns(comparison$pairs, rep("tvd", length(readouts))),
    lapply(evaluate(comparison), by_pair)
  )
  if (method == "paper") warn_paper_sampler(rows, draws)
  columns <- c(rows[c("from", "to")], list(
    readouts = rep_len(readouts, length(rows$se)), accuracy = (1 + rows$estimate) / 2,
    se = rows$se / 2
  ))
  new_result(columns, "repcompare_power", describe_power(comparison))
}

#' @rdname readout_power
#' @export
readouts_needed <- function(kernels, against = NULL, accuracy = 0.95, noise = noise_weight,
                            center = NULL, threads = NULL, pairs = "all", ...) {
  check_dots(...)
  if (!is.numeric(accuracy) || length(accuracy) == 0 || !isTRUE(all(abs(accuracy - 0.75) < 0.25))) {
    refuse_argument(accuracy, "numbers above 0.5 and below 1", "accuracy")
  }
  accuracy <- unique(accuracy)
  settings <- comparison_settings(noise, "exact", center = center, threads = threads)
  entries <- tvd_at("target", 2 * accuracy - 1)
  comparison <- prepare_comparison(kernels, against, entries, settings, pairs)
  columns <- stats::setNames(pair_columns(comparison$pairs, accuracy), c("from", "to", "accuracy"))
  columns$readouts <- by_pair(evaluate(comparison)$estimate)
  new_result(columns, "repcompare_power", describe_power(comparison))
}

# TVD at each number of "readouts", or the fewest readouts for each "target" of it.
tvd_at <- function(field, values) {
  Map(replace, rep(find_metric("tvd"), length(values)), field, values)
}

# The number of readouts is a column of these tables, so it is no setting.
describe_power <- function(comparison) {
  about <- describe_comparison(comparison)
  about$settings$readouts <- NULL
  about
}
