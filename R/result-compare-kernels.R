#' Distances between representations
#'
#' `compare_kernels()` measures how different representations of the same stimuli are, for all
#' pairs of `kernels` or for each of them against a second set. `tvd()` and `jsd()` give the total
#' variation distance and the Jensen-Shannon distance of a single pair. Both run from 0 for
#' equivalent representations to 1 for those that a single readout tells apart without fail.
#'
#' @section Methods:
#' * `"exact"` evaluates one-dimensional integrals to within 1e-8. It draws no random numbers and
#'   is the fastest up to about 1,500 stimuli.
#' * `"monte_carlo"` samples where the two predictive distributions overlap. It is unbiased for TVD
#'   and the divergence, and its standard errors hold near 0 and near 1. Where stimuli and features
#'   are both in the thousands, it multiplies each representation with a few hundred random vectors
#'   instead, and so avoids a time that grows with the cube of their number. `se` then covers all
#'   of the error, and is about that of so many `draws` or less. Where that is out of reach, as with
#'   little `noise`, the pair is sampled as usual.
#' * `"paper"` is the sampler of Schütt (2024), with `draws` from each distribution. It warns where
#'   its standard errors cannot be trusted.
#'
#' Draws follow [set.seed()]. A pair's estimate does not depend on the number of threads or
#' workers, nor on the other kernels in the call. All pairs share their draws, so their Monte
#' Carlo errors are correlated and do not average out over a table. `vignette("method")` has the
#' mathematics.
#'
#' @section Kernels:
#' A kernel is a symmetric matrix with a row and a column for each stimulus, of any rank and scale.
#' Integer matrices, numeric data frames and Matrix objects serve too, and [as_representation()]
#' puts features in a kernel's place. Most [metrics] need it to be positive semi-definite. CKA, RSA
#' and the alignment do not, so they take behavioural and cross-validated RDMs as they are.
#'
#' Stimuli are matched by name, or by position where a kernel has no names and only one order is
#' possible. [matching] has the rule.
#'
#' Asymmetry and negative eigenvalues up to 5e-6 of the Frobenius norm pass as rounding from single
#' precision or six printed digits. A call stops where rounding would swamp the result: where it
#' exceeds 5% of the noise, or where a large mean has used up the digits, so that rounding is over a
#' tenth of what a metric without the mean looks at. Warnings begin at 0.1% and at 2%. In double
#' precision, rounding adds an error of up to about `n * 1e-15 / noise` for `n` stimuli.
#'
#' Where kernels are only multiplied with vectors, so is their check. It finds a negative eigenvalue
#' from about a thousandth of the norm, and smaller ones if they are many. `method = "exact"` finds
#' all.
#'
#' A centred kernel and one that keeps its mean are far apart for that reason alone, so a mix needs
#' `center`. A centred kernel that has since lost stimuli is recognised by a mean far below chance.
#' That fails once about half of the stimuli are gone, and sooner for kernels of low rank, so set
#' `center = TRUE` whenever a kernel comes from an RDM.
#'
#' @section Limits:
#' Kernels may have 20,000 stimuli. Features need none for the default metrics and method, and are
#' then limited only by the memory. A call may compute 500 million values, counting pairs times
#' metrics times any shuffles or subsets. [Options][repcompare-package] set these limits.
#'
#' @section Clusters:
#' If you have set a [future::plan()], blocks of pairs or of repeats go to its workers, which need
#' this package installed. `vignette("performance")` shows the set-up.
#'
#' @param kernels A named list of kernels or [as_representation()]s, or a 3-D array with kernels
#'   along its last dimension.
#' @param against A second set of kernels, or a single one. Each of `kernels` is then compared with
#'   each of these.
#' @param metrics Names from [metrics], a result of [metric()] or [new_metric()], or a list of
#'   these. The default is the six that the paper compares.
#' @param x,y Kernels or [as_representation()]s.
#' @param noise The noise's share of the readout's variance: a number from 0 to 1, or a function of
#'   the number of stimuli such as [noise_weight()].
#' @param method How TVD and JSD are computed: `"monte_carlo"`, `"exact"` or `"paper"`.
#' @param draws The number of Monte Carlo draws, which sets the precision.
#' @param center `TRUE` removes the mean over stimuli from every representation, and `FALSE` from
#'   none. `NULL` leaves them as they are: if all are centred, any subset of their stimuli is
#'   centred too, and if only some are, or were before stimuli were dropped, it stops.
#' @param readouts The number of independent readouts observed, such as voxels or probes.
#' @param threads The number of threads. The default is the option `repcompare.threads`, or else
#'   [parallelly::availableCores()].
#' @param pairs Which pairs to compare: `"all"`; `"matched"` for each of `kernels` with one of
#'   `against`, by name if both have the same names and otherwise in order; or a table with two
#'   columns of names and a row for each pair. Its second column names `against`, if that is given.
#' @param ... Must be empty.
#' @return A data frame of [distances] with one row per pair and metric, and the columns `from`,
#'   `to`, `metric`, `estimate` and `se`: the Monte Carlo standard error, or 0 where nothing was
#'   sampled.
#' @inherit metrics references
#' @examples
#' kernels <- example_kernels()
#' tvd(kernels[["resnet18/layer1.0"]], kernels[["resnet18/layer2.0"]])
#' jsd(kernels[["resnet18/layer1.0"]], kernels[["resnet18/layer2.0"]], method = "exact")
#'
#' blocks <- kernels[c("vit_b_16/block1", "vit_b_16/block6", "vit_b_16/block12")]
#' compare_kernels(blocks, metrics = c("jsd", "cka_distance"), method = "exact")
#' compare_kernels(blocks, against = kernels["resnet18/fc"], metrics = "tvd")
#'
#' # Each block against the next
#' compare_kernels(blocks[1:2], blocks[2:3], "tvd", pairs = "matched")
#' @export
compare_kernels <- function(kernels, against = NULL,
                            metrics = c(
                              "tvd", "jsd", "cka_distance", "cka_angle", "rsa_distance", "rsa_angle"
                            ),
                            noise = noise_weight, method = "monte_carlo", draws = 10000,
                            center = NULL, readouts = 1, threads = NULL, pairs = "all", ...) {
  check_dots(...)
  settings <- comparison_settings(noise, method, draws, center, readouts, threads)
  comparison <- prepare_comparison(kernels, against, find_metrics(metrics), settings, pairs)
  new_distances(comparison, evaluate(comparison))
}

#' @rdname compare_kernels
#' @export
tvd <- function(x, y, noise = noise_weight, method = "monte_carlo", draws = 10000, center = NULL,
                readouts = 1, threads = NULL, ...) {
  check_dots(...)
  compare_kernels(list(x = x, y = y), NULL, "tvd", noise, method, draws, center, readouts, threads)
}

#' @rdname compare_kernels
#' @export
jsd <- function(x, y, noise = noise_weight, method = "monte_carlo", draws = 10000, center = NULL,
                readouts = 1, threads = NULL, ...) {
  check_dots(...)
  compare_kernels(list(x = x, y = y), NULL, "jsd", noise, method, draws, center, readouts, threads)
}
