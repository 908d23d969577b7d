#' Predict a readout's responses to new stimuli
#'
#' A linear readout of a representation predicts Gaussian responses, with mean zero and the
#' covariance \eqn{\Sigma} given in [metrics]. This conditions that prediction on the responses to
#' some of the stimuli, as in Figure 1C of Schütt (2024).
#'
#' The mean is the prediction of ridge regression on the features, without an intercept and with
#' the penalty `noise / (1 - noise) * mean(diag(kernel))`. The covariance is that of new responses,
#' so it includes their noise. Responses are taken as given, and the model expects them to have a
#' mean square near 1.
#'
#' @param kernel A kernel of all stimuli, both observed and new.
#' @param observed The stimuli with known responses: positions, names or a logical vector. To
#'   observe a stimulus twice, repeat its row and column in `kernel`.
#' @param responses A vector with an element for each of `observed`, or a matrix with a row for each
#'   and a column per readout. If they carry the names of stimuli, they are matched by name.
#' @param noise The noise's share of the readout's variance: a number from 0 to 1, or a function of
#'   the number of stimuli in `kernel` such as [noise_weight()].
#' @param center `TRUE` removes the representation's mean over all stimuli. `FALSE` and `NULL` leave
#'   it.
#' @inheritParams compare_kernels
#' @return A list that describes the stimuli that were not observed:
#' * `stimuli`: their positions in `kernel`.
#' * `mean`: their expected responses, a vector or a matrix like `responses`.
#' * `covariance`: the covariance of their responses, which is the same for every readout.
#' @inherit metrics references
#' @examples
#' kernel <- linear_kernel(cbind(1, position = 1:6))
#' prediction <- posterior_predictive(kernel, observed = 1:4, responses = c(0.2, 0.5, 0.7, 1.1))
#' prediction$mean
#' sqrt(diag(prediction$covariance))
#' @export
posterior_predictive <- function(kernel, observed, responses, noise = noise_weight, center = NULL,
                                 ...) {
  check_dots(...)
  settings <- comparison_settings(noise, center = center)
  members <- list(kernel = as_member(kernel, "kernel"))
  set <- kernel_set(members, settings$threads, center = center, noise = noise)
  observed <- distinct_stimuli(observed, set)
  new <- setdiff(seq_len(set$size), observed)
  if (length(new) == 0) fail("argument", "{.arg observed} leaves no stimulus to predict.")
  values <- observed_responses(responses, observed, set)
  noise <- noise_share(noise, set$size)
  center <- set$settings$center

  covariance <- core_covariance(set$kernels$kernel, noise, center)
  dimnames(covariance) <- square_names(set$labels)
  whitening <- inverse_cholesky(covariance[observed, observed, drop = FALSE], settings$threads)
  if (is.null(whitening)) fail("singular", "{.arg kernel} is singular: add noise.")
  gain <- matrix_product(whitening, covariance[observed, new, drop = FALSE], settings$threads)
  mean <- cross_product(gain, matrix_product(whitening, values, settings$threads), settings$threads)
  rownames(mean) <- set$labels[new]
  colnames(mean) <- colnames(values)
  list(
    stimuli = new,
    mean = if (length(dim(responses)) < 2) stats::setNames(c(mean), rownames(mean)) else mean,
    covariance = covariance[new, new, drop = FALSE] - inner_product(gain, settings$threads)
  )
}

# A matrix with a row for each of `observed`, in that order.
observed_responses <- function(responses, observed, set) {
  if (!is.numeric(responses) && !is_matrix_like(responses) || length(dim(responses)) > 2) {
    refuse_argument(responses, "a numeric vector or matrix", "responses")
  }
  values <- as_double_matrix(responses, "Argument", "responses")
  check_finite(values, "Argument", "responses")
  labels <- list(observed = set$labels[observed], responses = rownames(values))
  order <- match_names(labels, c(length(observed), nrow(values)))$orders[[2]]
  if (is.null(order)) values else values[order, , drop = FALSE]
}
