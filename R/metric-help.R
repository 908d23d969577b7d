#' The metrics
#'
#' All are dissimilarities, smaller for more similar representations, and none changes when the
#' features are rotated or all multiplied by one number. [compare_kernels()] and the functions built
#' on it take any of them; a function that takes fewer, such as [distance_gradient()], says which.
#' [metric()] sets the parameter shown in brackets, and [new_metric()] adds your own.
#'
#' | Your question | Start with |
#' | --- | --- |
#' | Could a linear readout tell them apart? | `"tvd"` |
#' | Which layer or model has the most similar structure? | `"alignment_distance"` |
#' | Do stimuli keep their nearest neighbours? | `"mutual_knn_distance"` |
#'
#' `vignette("metrics")` scores them all on tasks with a known answer. A metric that is undefined
#' for a pair, such as a correlation with a constant RDM, is `NA`.
#'
#' @section Between predictions:
#' A linear readout with Gaussian weights and noise predicts the distribution
#' \eqn{P = N(0, \Sigma)} for \eqn{n} stimuli with kernel \eqn{K}, where
#' \deqn{\Sigma = (1 - a)\, n K / \mathrm{tr}\,K + a I}{Sigma = (1 - a) n K / tr(K) + a I}
#' and \eqn{a} is the share of noise (Schütt, 2024). These metrics see all that changes the
#' prediction: which stimuli are alike, the spectrum and, unless `center = TRUE`, the mean of the
#' features. Below, \eqn{M = (P_1 + P_2)/2} and
#' \eqn{B = \int \sqrt{p_1 p_2}}{B = integral of sqrt(p1 p2)}.
#'
#' | Name | Formula | Range | Source |
#' | --- | --- | --- | --- |
#' | `"tvd"` | \eqn{\sup_A (P_1(A) - P_2(A))}{sup (P1(A) - P2(A))} | 0 to 1 | Schütt (2024) |
#' | `"js_divergence"` | \eqn{(KL(P_1, M) + KL(P_2, M))/2}, in bits | 0 to 1 | Lin (1991) |
#' | `"jsd"` | its square root | 0 to 1 | Endres and Schindelin (2003) |
#' | `"hellinger"` | \eqn{\sqrt{1 - B}}{sqrt(1 - B)} | 0 to 1 | Hellinger (1909) |
#' | `"bhattacharyya"` | \eqn{-\log B}{-log B} | from 0 | Bhattacharyya (1943) |
#' | `"symmetric_kl"` | \eqn{KL(P_1, P_2) + KL(P_2, P_1)}, in nats | from 0 | Jeffreys (1946) |
#' | `"wasserstein"` | the 2-Wasserstein distance | from 0 | Dowson and Landau (1982) |
#'
#' The last four have closed forms and are never sampled. No other metric depends on `noise`,
#' `readouts` or `method`.
#'
#' @section Between centred kernels:
#' These ignore the features' mean, so `center` makes no difference. \eqn{C} is the kernel with its
#' row and column means removed, \eqn{\cos}{cos} is the cosine between two matrices or lists taken
#' as vectors, and angles are in radians.
#'
#' | Name | Formula | Source |
#' | --- | --- | --- |
#' | `"alignment_distance"` | 1 - [alignment()] | this package |
#' | `"cka_distance"` | \eqn{1 - \cos(C_1, C_2)} | Kornblith et al. (2019) |
#' | `"cka_angle"` | the angle between \eqn{C_1} and \eqn{C_2} | Williams et al. (2021) |
#' | `"debiased_cka_distance"` | \eqn{1 - \cos(U_1, U_2)} | Song et al. (2012) |
#' | `"rbf_cka_distance"` (`width = 1`) | \eqn{1 - \cos(G_1, G_2)} | Kornblith et al. (2019) |
#' | `"dcor_distance"` | \eqn{1 - \sqrt{\cos(E_1, E_2)}} | Székely et al. (2007) |
#' | `"procrustes_angle"` | \eqn{\arccos F}{arccos F} | Williams et al. (2021) |
#' | `"gulp"` (`lambda = 0.01`) | the norm of \eqn{H_1 - H_2} | Boix-Adsera et al. (2022) |
#'
#' * The alignment sees which stimuli are alike, and not the spectrum.
#' * CKA mostly sees the few largest components, and grows with the number of features even for
#'   unrelated representations. Debiased CKA does not: \eqn{U} is the kernel without its diagonal,
#'   less the row and column effects that fit the other entries best. It needs four stimuli.
#' * \eqn{G} and \eqn{E} also see relations that are not linear. They are the matrices of
#'   \eqn{\exp(-d^2 / 2 w^2 m)}{exp(-d^2 / (2 w^2 m))} and of the Euclidean distances \eqn{d},
#'   centred like \eqn{C}. Here \eqn{w} is `width`, and \eqn{m} the median of all \eqn{n^2} values
#'   of \eqn{d^2}.
#' * \eqn{F} is the sum of the singular values of \eqn{X_1^T X_2}{X1'X2} for centred features of
#'   unit norm. It gives small components more weight than CKA does. The angle equals the Bures
#'   angle between the centred kernels.
#' * \eqn{H = C (C + \lambda I)^{-1}}{H = C (C + lambda I)^-1} makes the predictions of ridge
#'   regression, for \eqn{C} of trace 1. Components with more than the share `lambda` of the
#'   variance count about alike, and smaller ones fade.
#'
#' @section Between RDMs:
#' An RDM lists the *squared* Euclidean distances between all pairs of stimuli, so these ignore the
#' mean too. The correlations also ignore a constant added to all distances, as independent noise
#' adds one, and the last three see only the distances' order.
#'
#' | Name | Formula | Source |
#' | --- | --- | --- |
#' | `"rsa_angle"` | the angle between the RDMs | Schütt (2024) |
#' | `"rsa_distance"` | 1 - Pearson's correlation | Kriegeskorte et al. (2008) |
#' | `"rsa_spearman_distance"` | 1 - Spearman's correlation | Nili et al. (2014) |
#' | `"rsa_rho_a_distance"` | 1 - Spearman's \eqn{\rho_a}{rho-a} | Schütt et al. (2023) |
#' | `"rsa_tau_a_distance"` | 1 - Kendall's \eqn{\tau_a}{tau-a} | Nili et al. (2014) |
#'
#' Distances that differ only by the rounding of double precision tie. Spearman's correlation gives
#' them their mean rank, which favours models that predict ties. The last two average over all ways
#' to break ties, so an RDM with ties is not at zero from itself, and a constant one is at 1.
#'
#' @section Between single patterns:
#' These average over stimuli, so that a few long patterns cannot dominate. They compare the
#' patterns' directions, which depend on the features' mean, so all four follow `center`. The first
#' three take each stimulus's `k = 10` nearest neighbours by cosine, and need more than `k` stimuli.
#'
#' | Name | 1 - the mean of | Source |
#' | --- | --- | --- |
#' | `"mutual_knn_distance"` | the share of neighbours in common | Huh et al. (2024) |
#' | `"jaccard_distance"` | those in common, over those in either | Klabunde et al. (2025) |
#' | `"second_order_cosine_distance"` | \eqn{\cos(s_1, s_2)} | Klabunde et al. (2025) |
#' | `"aligned_cosine_distance"` | \eqn{\cos(x_1 Q, x_2)} | Klabunde et al. (2025) |
#'
#' * Stimuli that tie for the last places each get an equal fraction of them. A stimulus counts as
#'   common to two neighbourhoods with the smaller of its two fractions. Unrelated representations
#'   have about \eqn{k / (n - 1)} in common, so compare values only at the same \eqn{k} and \eqn{n}.
#' * \eqn{s} lists 1 - the cosine with each neighbour from either representation.
#' * \eqn{x} is the stimulus's pattern, and \eqn{Q} the rotation that best matches all patterns. It
#'   depends on their lengths, and leaves out zero patterns.
#'
#' @section What each needs and offers:
#' * **Indefinite kernels**, as from behavioural or cross-validated RDMs, suit the alignment, linear
#'   and debiased CKA and all metrics between RDMs. CKA can then be negative. All others need
#'   positive semi-definite kernels.
#' * **Any number of stimuli** is possible, from few features, for all metrics between predictions,
#'   the alignment, linear and debiased CKA, `"procrustes_angle"`, `"gulp"`, `"rsa_angle"` and
#'   `"rsa_distance"`. The others need kernels, which have a [size limit][repcompare-package].
#'   [as_representation()] says what is possible if the features are many too.
#' * **Chance is at 1** for the alignment, debiased CKA and the four correlations between RDMs: that
#'   is their mean over shuffles of the stimuli, whatever the spectra. Noise with a structure of its
#'   own can still bias them. Of the metrics here, [rank_models()] takes only these.
#' * **The triangle inequality** holds for `"tvd"`, `"jsd"`, `"hellinger"`, `"wasserstein"`,
#'   `"gulp"` and the three angles, counting equivalent representations as one.
#'
#' @section Values from other software:
#' | Software | Its measure | In terms of ours |
#' | --- | --- | --- |
#' | BayesCompare | TVD, Hellinger, Bhattacharyya, Wasserstein | the same |
#' | | JSD | `js_divergence` |
#' | | KL divergence, symmetrised | `symmetric_kl / 2` |
#' | | CKA, RSA correlation, Jaccard | 1 - the distance |
#' | | RSA by ranks | `1 - rsa_rho_a_distance` |
#' | | distance correlation | `sqrt(1 - cka_distance)` |
#' | ReSi | CKA, distance correlation, Jaccard, second-order and aligned cosine | 1 - the distance |
#' | | angular shape metric | `procrustes_angle` |
#' | | orthogonal Procrustes, centred and normalised | `2 * sin(procrustes_angle / 2)` |
#' | | GULP, whose `lambda` defaults to 0 | `gulp^2` |
#' | | RSA | `1 - rsa_spearman_distance`, of correlation kernels |
#' | rsatoolbox | `corr`, `spearman`, `rho-a`, `tau-a` | 1 - the distance |
#' | | `cosine` | `cos(rsa_angle)` |
#' | | `cosine_cov` | `1 - cka_distance` |
#'
#' Before January 2026, BayesCompare's Hellinger distance was `sqrt(2) * hellinger`. BayesCompare
#' can scale and add noise before any measure, while only our metrics between predictions include
#' `noise`. The rows for rsatoolbox hold where its RDMs are read as squared distances.
#'
#' @references Schütt, H. H. (2024). Bayesian comparisons between representations.
#'   \doi{10.48550/arXiv.2411.08739}
#' @examples
#' kernels <- example_kernels()[c("resnet18/layer1.0", "resnet18/layer2.0")]
#' compare_kernels(kernels, metrics = c("tvd", "alignment_distance", "procrustes_angle"))
#' compare_kernels(kernels, metrics = metric("jaccard_distance", k = 5))
#' @name metrics
NULL
