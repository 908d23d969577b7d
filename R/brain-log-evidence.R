#' The log density of responses under each kernel
#'
#' Evaluates \eqn{\log N(y; 0, \Sigma)}{log N(y; 0, Sigma)} for each voxel's responses \eqn{y} and
#' each kernel's predictive covariance \eqn{\Sigma}, as defined in [metrics].
#'
#' The responses are taken as given. \eqn{\Sigma} has a mean variance of 1, so the result depends on
#' their units and their mean. For measured data use [compare_evidence()], which depends on neither
#' and learns the noise.
#'
#' @inheritParams compare_kernels
#' @param responses A matrix of stimuli by voxels, or one voxel's vector. Rows are matched to the
#'   kernels' stimuli by name where both have names, and otherwise by position.
#' @return A matrix of kernels by voxels, in nats. A voxel with missing or infinite values is `NA`,
#'   with a warning.
#' @examples
#' kernels <- example_kernels()[c("resnet18/layer1.0", "resnet18/fc")]
#' responses <- matrix(rnorm(3 * nrow(kernels[[1]])), ncol = 3)
#' log_evidence(kernels, responses, noise = 0.9)
#' @export
log_evidence <- function(kernels, responses, noise = noise_weight, ...) {
  check_dots(...)
  settings <- comparison_settings(noise)
  set <- kernel_set(as_kernel_list(kernels), settings$threads)
  responses <- as_responses(responses)
  responses <- responses[align_responses(responses, set), , drop = FALSE]
  noise <- noise_share(noise, set$size)
  check_predictions(set, noise, center = FALSE, settings$threads)
  complete <- colSums(!is.finite(responses)) == 0
  if (!all(complete)) {
    caution("voxels", "Voxels with missing or infinite values are given as NA:
                       {first_few(colnames(responses)[!complete] %||% which(!complete))}.")
  }
  evidence <- map_kernels(set$kernels, function(kernel) {
    axes <- principal_axes(kernel, responses, settings$threads)
    variances <- (1 - noise) * set$size * axes$shares + noise
    -(sum(log(2 * pi * variances)) + drop(crossprod(axes$squares, 1 / variances))) / 2
  })
  evidence <- do.call(rbind, evidence)
  evidence[, !complete] <- NA
  colnames(evidence) <- colnames(responses)
  evidence
}
