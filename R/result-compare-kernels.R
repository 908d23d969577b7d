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
#'   are both in the thousands, it works from each representation's products with a few hundred
#'   random vectors, so that its time does not grow with the cube of their number. `se` then
#'   includes the error of that approximation, and is about what `draws` draws would give, or less.
#'   A pair for which that precision is out of reach, as with little `noise`, is sampled as usual.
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
#' Asymmetry and negative eigenvalues up to 5e-6 of the Frobenius norm are accepted as rounding,
#' since single precision or six printed digits leave that much. In double precision, rounding adds
#' an error of up to about `n * 1e-15 / noise` for `n` stimuli. Rounding that would swamp the result
#' is an error:
#'
#' | Rounding, as a share of | Warning from | Error from |
#' | --- | --- | --- |
#' | the noise, for metrics between predictions | 0.1% | 5% |
#' | what is left of a kernel once a large mean is removed | 2% | 10% |
#'
#' Kernels of thousands of stimuli get a quicker check where random vectors are used. It finds a
#' negative eigenvalue from about a thousandth of the trace, and smaller ones if they are many. With
#' `method = "exact"` all are found.
#'
#' A centred kernel and one that keeps its mean are far apart for that reason alone. Such a mix is
#' therefore an error unless you set `center`, or no metric depends on the mean. A centred kernel
#' that has since lost some stimuli is recognised by a mean far below chance. That fails once about
#' half of the stimuli are gone, and sooner for kernels of low rank, so set `center = TRUE` whenever
#' a kernel comes from an RDM.
#'
#' @section Limits:
#' Kernels may have 20,000 stimuli. With the default metrics and method, features need no kernel and
#' are limited only by the memory. A call may compute 500 million values, counting pairs times
#' metrics times any shuffles or subsets. [Options][repcompare-package] set these limits.
#'
#' @section Clusters:
#' If you have set a [future::plan()], blocks of pairs or of repeats go to its workers, which need
#' this package installed. `vignette("performance")` shows the set-up.
#'
#' @param kernels A named list of kernels or of features in [as_representation()], or a 3-D array
#'   with kernels along its last dimension.
#' @param against A second set of kernels, or a single one. Each of `kernels` is then compared with
#'   each of these.
#' @param metrics Names from [metrics], a result of [metric()] or [new_metric()], or a list of
#'   these. The default is the six that the paper compares.
#' @param x,y Kernels, or features in [as_representation()].
#' @param noise The noise's share of the readout's variance: a number from 0 to 1, or a function of
#'   the number of stimuli such as [noise_weight()].
#' @param method How TVD and JSD are computed: `"monte_carlo"`, `"exact"` or `"paper"`.
#' @param draws The number of Monte Carlo draws, which sets the precision.
#' @param center `TRUE` removes the mean over stimuli from every representation, and `FALSE` from
#'   none. `NULL` keeps them as they come. If all are centred, subsets of their stimuli are centred
#'   again. A mix of centred and uncentred ones is an error.
#' @param readouts The number of independent readouts observed, such as voxels or probes.
#' @param threads The number of threads. The default is the option `repcompare.threads`, or else
#'   [parallelly::availableCores()].
#' @param pairs Which pairs to compare: `"all"`; `"matched"` for each of `kernels` with one of
#'   `against`, by name if both have the same names and otherwise in order; or a table with two
#'   columns of names and a row for each pair. Its second column names `against`, if that is given.
#' @param ... Must be empty.
#' @return A data frame of [distances] with one row per pair and metric, and the columns `from`,
#'   `to`, `metric`, `estimate` and `se`: the Monte Carlo standard error, or 0 where nothing was
#'   sampled. It leaves out the uncertainty from the choice of stimuli, which [jackknife()] gives.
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
