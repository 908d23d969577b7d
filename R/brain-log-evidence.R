#' The log density of responses under each kernel
#'
#' Evaluates \eqn{\log N(y; 0, \Sigma)}{log N(y; 0, Sigma)} for each voxel's responses \eqn{y} and
#' each kernel's predictive covariance \eqn{\Sigma}, as defined in [metrics].
#'
#' The responses are taken as given. \eqn{\Sigma} has a mean variance of 1, so the result depends on
#' their units. With `center = TRUE` their mean counts as noise, alike for all kernels. For measured
#' data use [compare_evidence()], which depends on neither and learns the noise.
#'
#' @inheritParams compare_kernels
#' @param responses A matrix of stimuli by voxels, or one voxel's vector. Rows are matched to the
#'   kernels' stimuli by name where both have names, and otherwise by position.
#' @param noise The noise's share of the variance, from 0 to 1: a number, a number for each voxel,
#'   or a function of the number of stimuli.
#' @return A matrix of kernels by voxels, in nats. A voxel with missing or infinite values is `NA`,
#'   with a warning.
#' @examples
#' kernels <- example_kernels()[c("resnet18/layer1.0", "resnet18/fc")]
#' responses <- matrix(rnorm(3 * nrow(kernels[[1]])), ncol = 3)
#' log_evidence(kernels, responses, noise = c(0.8, 0.9, 0.95), center = TRUE)
#' @export
log_evidence <- function(kernels, responses, noise = noise_weight, center = NULL, threads = NULL,
                         ...) {
  check_dots(...)
  settings <- comparison_settings(center = center, threads = threads)
  responses <- as_responses(responses)
  least <- function(stimuli) min(voxel_noise(noise, stimuli, responses))
  set <- kernel_set(as_kernel_list(kernels), settings$threads, center = center, noise = least)
  responses <- responses[align_responses(responses, set), , drop = FALSE]
  noise <- voxel_noise(noise, set$size, responses)
  evidence <- in_core(
    "Weighing evidence", settings$threads, core_log_densities, set$kernels, responses, noise,
    set$settings$center
  )
  missing <- is.na(evidence[1, ])
  if (any(missing)) {
    caution("voxels", "Voxels with missing or infinite values are given as NA:
                       {first_few(colnames(responses)[missing] %||% which(missing))}.")
  }
  evidence[, missing] <- NA
  `dimnames<-`(evidence, list(names(set$kernels), colnames(responses)))
}

# A share for each voxel.
voxel_noise <- function(noise, stimuli, responses) {
  if (is.function(noise)) {
    noise <- noise_share(noise, stimuli)
  }
  are_shares <- is.numeric(noise) && isTRUE(all(noise >= 0 & noise <= 1))
  if (!are_shares || !length(noise) %in% c(1, ncol(responses))) {
    allowed <- "a number from 0 to 1, one for each voxel, or a function of the number of stimuli"
    refuse_argument(noise, allowed, "noise")
  }
  rep_len(noise[order_by_name(names(noise), colnames(responses)) %||% TRUE], ncol(responses))
}
