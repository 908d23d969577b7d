#' What representations predict for two stimuli
#'
#' Draws the distributions that TVD and JSD compare, as in Figure 1 of Schütt (2024). The left panel
#' shows each kernel's joint prediction for two stimuli, as ellipses at one and two standard
#' deviations. The right panel shows its prediction for the second stimulus, once the response to
#' the first is known.
#'
#' The kernels are scaled, and `noise` is evaluated, with all their stimuli, so the left panel is a
#' margin of the distributions in [compare_kernels()]. With more than seven kernels, colours stand
#' for networks and only the outer ellipses are drawn.
#'
#' @inheritParams compare_kernels
#' @param stimuli Two stimuli, by position or name.
#' @param response The observed response to the first of them.
#' @return A ggplot. Its `$data` has a row for each kernel: its `name`; the joint prediction's
#'   `first_variance`, `second_variance` and `covariance`; and the `mean` and `sd` of the
#'   conditional prediction.
#' @family plots
#' @examples
#' alike <- linear_kernel(rbind(c(1, 0.2), c(0.9, 0.6)))
#' unlike <- linear_kernel(rbind(c(1, 0.2), c(-0.3, 0.8)))
#' plot_predictions(list(alike = alike, unlike = unlike))
#' @export
plot_predictions <- function(kernels, stimuli = 1:2, response = 1, noise = noise_weight,
                             center = NULL, ...) {
  check_dots(...)
  settings <- comparison_settings(noise, center = center)
  if (!is_number(response)) refuse_argument(response, "a number", "response")
  set <- kernel_set(as_kernel_list(kernels), settings$threads, center = center, noise = noise)
  pair <- distinct_stimuli(stimuli, set)
  if (length(pair) != 2) refuse_argument(stimuli, "two stimuli", "stimuli")
  noise <- noise_share(noise, set$size)
  center <- set$settings$center
  rows <- lapply(set$kernels, predict_pair, pair, response, noise, center)
  predictions <- data.frame(name = names(rows), do.call(rbind, unname(rows)))

  titles <- paste("Response to stimulus", set$labels[pair] %||% pair)
  panels <- c(joint = titles[1], conditional = sprintf("Density, given a response of %g", response))
  curves <- prediction_curves(predictions)
  observation <- data.frame(panel = factor("joint", names(panels)), x = response)

  ggplot2::ggplot(predictions) +
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = .data$x), observation,
      colour = "grey55", linetype = "dashed", linewidth = 0.3
    ) +
    ggplot2::geom_path(
      ggplot2::aes(.data$x, .data$y, group = .data$curve, colour = .data$group), curves
    ) +
    ggplot2::facet_wrap(
      ggplot2::vars(.data$panel),
      scales = "free_x", strip.position = "bottom", labeller = ggplot2::as_labeller(panels)
    ) +
    scale_groups(curves$group, name = NULL) +
    ggplot2::labs(x = NULL, y = titles[2], caption = paste("Noise", signif(noise, 3))) +
    theme_repcompare() +
    ggplot2::theme(strip.text = ggplot2::element_text(size = ggplot2::rel(1), colour = "black"))
}

predict_pair <- function(kernel, pair, response, noise, center) {
  joint <- core_covariance(kernel, noise, center)[pair, pair]
  slope <- joint[1, 2] / joint[1, 1]
  data.frame(
    first_variance = joint[1, 1], second_variance = joint[2, 2], covariance = joint[1, 2],
    mean = slope * unname(response), sd = sqrt(joint[2, 2] - slope * joint[1, 2])
  )
}

prediction_curves <- function(predictions) {
  few <- nrow(predictions) <= 7
  groups <- if (few) in_given_order(predictions$name) else network_group(predictions$name)
  curves <- do.call(rbind, lapply(seq_along(groups), function(k) {
    one <- predictions[k, ]
    parts <- c(lapply(if (few) 1:2 else 2, joint_ellipse, one), list(conditional_density(one)))
    curve <- rep(paste(k, seq_along(parts)), vapply(parts, nrow, 1))
    data.frame(do.call(rbind, parts), curve = curve, group = groups[k])
  }))
  curves$panel <- in_given_order(curves$panel)
  curves
}

# A circle, mapped by the Cholesky factor of the joint covariance.
joint_ellipse <- function(radius, prediction) {
  angle <- seq(0, 2 * pi, length.out = 121)
  x <- radius * cos(angle) * sqrt(prediction$first_variance)
  slope <- prediction$covariance / prediction$first_variance
  data.frame(panel = "joint", x = x, y = slope * x + radius * sin(angle) * prediction$sd)
}

conditional_density <- function(prediction) {
  y <- prediction$mean + prediction$sd * seq(-3.5, 3.5, length.out = 121)
  data.frame(panel = "conditional", x = stats::dnorm(y, prediction$mean, prediction$sd), y = y)
}
