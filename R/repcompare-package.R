#' @description
#' How different are two representations of the same stimuli? repcompare answers with the total
#' variation and Jensen-Shannon distances of Schütt (2024), beside CKA, RSA and other [metrics].
#' Start with `vignette("repcompare")`, which leads from your question to a call and to the other
#' vignettes.
#'
#' @section Get kernels:
#' * [linear_kernel()] from features, and [rdm_to_kernel()] from dissimilarities.
#' * [as_representation()] for features in the place of a kernel.
#' * [read_kernels()] and [read_features()] from NumPy, safetensors, MATLAB, HDF5, NetCDF, NIfTI,
#'   Excel, text and `.rds` files.
#' * [example_kernels()] of three image networks.
#' * [matching] says how the rows of different inputs are matched.
#'
#' @section Compare them:
#' * [compare_kernels()] and [compare_features()] for a table of [distances].
#' * [tvd()], [jsd()], [alignment()], [cka()] and [rsa()] for one pair.
#' * [best_matches()] for the nearest partner of each.
#' * [metric()] for a metric's parameter, and [new_metric()] for a metric of your own.
#' * [noise_weight()] for the rule that sets the noise.
#'
#' @section Understand a distance:
#' * [describe_kernels()] for what dominates each representation.
#' * [explain_distance()] for what sets two apart.
#'
#' @section Judge the uncertainty:
#' * [jackknife()] and [jackknife_difference()] from one sample of stimuli.
#' * [stability()] and [stability_table()] from subsets of a pool.
#' * [permutation_baseline()] for the distance expected by chance.
#' * [compare_conditions()] for differences between training runs.
#' * [distances] says what `se` and the other errors mean in each result.
#'
#' @section Plot:
#' * `plot()` for [tables of pairs][plot.repcompare_distances] and nearly every other result.
#' * [plot_map()] for a map, and [plot_metrics()] for one metric against another.
#' * [plot_predictions()], [plot_noise()] and [plot_variance()] to see the method at work.
#'
#' @section Plan an experiment or fit a model:
#' * [readout_power()] and [readouts_needed()] for the number of voxels or probes.
#' * [select_stimuli()] for the stimuli that separate representations best.
#' * [fit_readout()] for encoding models and probes, and [compare_readouts()] for where fits differ.
#' * [posterior_predictive()] for the responses to new stimuli.
#' * [distance_gradient()] to move one representation towards another.
#'
#' @section Test models against brains:
#' * [compare_evidence()] and [log_evidence()] for measured responses.
#' * [crossvalidated_kernel()], [average_kernels()] and [nearest_kernel()] for noisy kernels.
#' * [rank_models()] for tests over subjects and stimuli, and [compare_group()] for any metric.
#' * [searchlight()], [compare_sites()], [test_sites()] and [write_map()] for maps and time courses.
#'
#' @section Options:
#' | Option | Default | Meaning |
#' | --- | --- | --- |
#' | `repcompare.threads` | [parallelly::availableCores()] | Threads, unless `threads` is given |
#' | `repcompare.max_stimuli` | `20000` | The most stimuli in a kernel |
#' | `repcompare.max_memory` | The machine's | The bytes that the work on many stimuli may take |
#' | `repcompare.max_values` | `5e8` | The most pairs x samples x metrics in a call |
#' | `repcompare.max_file_bytes` | see [read_kernels()] | The most that a file may unpack to |
#' | `cli.progress_show_after` | Set by cli | Seconds before a progress bar; `Inf` for none |
#'
#' @section Conditions:
#' Errors have the class `repcompare_error`, warnings `repcompare_warning` and messages
#' `repcompare_message`. Each also has a class for its cause, such as `repcompare_error_file`.
#'
#' @inherit metrics references
#' @examples
#' compare_kernels(example_kernels()[2:4], metrics = c("tvd", "cka_distance"))
#' citation("repcompare")
#' @importFrom Rcpp evalCpp
#' @importFrom rlang .data %||%
#' @useDynLib repcompare, .registration = TRUE
"_PACKAGE"
