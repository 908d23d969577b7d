#' CKA and RSA as similarities
#'
#' The familiar similarities of two kernels, which are 1 for equivalent representations.
#' [compare_kernels()] gives them as dissimilarities, beside the other [metrics].
#'
#' @inheritParams compare_kernels
#' @return A number. `cka()` is the linear centred kernel alignment, and `rsa()` is Pearson's
#'   correlation between the squared Euclidean distances of all pairs of stimuli. It is `NA`, with
#'   a warning, where that is undefined.
#' @seealso [alignment()]
#' @examples
#' kernels <- example_kernels()
#' cka(kernels[["resnet18/layer1.0"]], kernels[["resnet18/layer2.0"]])
#' rsa(kernels[["resnet18/layer1.0"]], kernels[["resnet18/layer2.0"]])
#' @export
cka <- function(x, y) similarity(x, y, "cka_distance")

#' @rdname cka
#' @export
rsa <- function(x, y) similarity(x, y, "rsa_distance")

#' How well two representations' structures align
#'
#' The alignment measures how far two representations agree on which stimuli are alike. It is 1 if
#' they have the same principal components in the same order, and 0 if they agree no better than
#' with the stimuli shuffled. Use it to ask which layer or model matches best. It is this package's
#' own measure, and not from Schütt (2024), so it has had less scrutiny than CKA or RSA.
#'
#' It measures how far two ridge regressions, one on each representation, agree in their fits to
#' random targets. Each regression gets degrees of freedom equal to a quarter of its
#' representation's rank. No component can take more than one degree of freedom, however large its
#' variance, so a few huge components cannot decide the result. Both ends of the scale have closed
#' forms, and nothing is shuffled or sampled. `vignette("method")` has the mathematics.
#'
#' Kernels may be indefinite, as those of behavioural and cross-validated RDMs are. Features may
#' have millions of stimuli. To compare many pairs, ask [compare_kernels()] for
#' `"alignment_distance"`, which is 1 - the alignment.
#'
#' @section What it cannot see:
#' * **The mean and the spectrum.** A centred kernel and its square have an alignment of 1, although
#'   a readout may tell them apart with ease. If that is your question, as when one network is to
#'   stand in for another or an experiment is to decide between two, use [tvd()].
#' * **Components that one side lacks.** A model of one feature has an alignment of 1 with any
#'   representation whose largest component is that feature, however much else that holds.
#' * **Its own uncertainty.** Unrelated representations scatter around 0, widely if the stimuli are
#'   few. [jackknife()] gives an interval.
#'
#' The alignment distance does not obey the triangle inequality.
#'
#' @inheritParams compare_kernels
#' @return A number up to 1. It is `NA`, with a warning, if all of a centred kernel's components are
#'   equally large, since every order of the stimuli then fits equally well.
#' @seealso [cka()], [metrics]
#' @examples
#' kernels <- example_kernels()
#' early <- kernels[["resnet18/layer1.0"]]
#' late <- kernels[["resnet18/layer4.0"]]
#' alignment(early, kernels[["resnet18/layer2.0"]])
#' alignment(early, late)
#'
#' shuffled <- sample(nrow(late))
#' alignment(unname(early), unname(late)[shuffled, shuffled])
#' @export
alignment <- function(x, y) similarity(x, y, "alignment_distance")

similarity <- function(x, y, metric) 1 - compare_kernels(list(x = x, y = y), NULL, metric)$estimate
