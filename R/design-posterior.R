#' Predict a readout's responses to new stimuli
#'
#' A linear readout of a representation predicts Gaussian responses, with mean zero and the
#' covariance \eqn{\Sigma} given in [metrics]. This conditions that prediction on the responses to
#' some of the stimuli, as in Figure 1C of Schütt (2024).
#'
#' The mean is the prediction of ridge regression on the features, with the penalty
#' `noise / (1 - noise) * mean(diag(kernel))`. The covariance is that of new responses of this
#' readout, whose variance is 1, so it includes their noise. To learn the scale and the noise of
#' measured responses, use [fit_readout()].
#'
#' @param kernel A kernel of all stimuli, both observed and new.
#' @param observed The stimuli with known responses: positions, names or a logical vector. To
#'   observe a stimulus twice, repeat its row and column in `kernel`.
#' @param responses A vector with an element for each of `observed`, or a matrix with a row for each
#'   and a column per readout. If they carry the names of stimuli, they are matched by name.
#' @param noise The noise's share of the readout's variance: a number from 0 to 1, or a function of
#'   the number of stimuli in `kernel` such as [noise_weight()].
#' @param center `TRUE` removes the representation's mean over all stimuli, and fits an intercept
#'   for each readout. `FALSE` takes the kernel as it is, with no intercept. `NULL` means `TRUE` for
#'   a centred kernel. For any other it means `FALSE`, but stops if the responses have a baseline
#'   that the kernel cannot account for.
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

  given <- in_core(
    "Predicting", settings$threads, core_condition, set$kernels$kernel, observed, values, new,
    noise, set$settings$center
  )
  if (is.null(center)) check_no_baseline(given$baselines, length(observed))
  mean <- given$mean
  rownames(mean) <- set$labels[new]
  colnames(mean) <- colnames(values)
  list(
    stimuli = new,
    mean = if (length(dim(responses)) < 2) stats::setNames(c(mean), rownames(mean)) else mean,
    covariance = `dimnames<-`(given$covariance, square_names(set$labels[new]))
  )
}

# `statistics` are the readouts' F for an intercept. Responses that follow the model fail this in
# one call of 10,000.
check_no_baseline <- function(statistics, observed) {
  p_values <- if (observed > 2) stats::pf(statistics, 1, observed - 1, lower.tail = FALSE)
  if (any(p_values < 1e-4 / length(statistics), na.rm = TRUE)) {
    fail("center", c(
      "{.arg responses} have a baseline that the kernel cannot account for.",
      i = "{.code center = TRUE} fits an intercept.",
      i = "{.code center = FALSE} predicts without one."
    ))
  }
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
