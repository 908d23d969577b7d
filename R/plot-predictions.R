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
  panels <- c(titles[1], sprintf("Density, given a response of %g", response))
  curves <- prediction_curves(predictions)
  observation <- data.frame(panel = curves$panel[1], x = response)
  along_curves <- ggplot2::aes(.data$x, .data$y, group = .data$curve, colour = .data$group)

  new_plot(predictions) +
    dashed(ggplot2::geom_vline, ggplot2::aes(xintercept = .data$x), observation) +
    ggplot2::geom_path(along_curves, curves) +
    facet_titled(curves, "panel", panels, scales = "free_x", strip.position = "bottom") +
    scale_groups(curves$group) +
    ggplot2::labs(x = NULL, y = titles[2]) +
    caption(paste("Noise", signif(noise, 3))) +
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
  names <- predictions$name
  predictions$group <- if (few) in_given_order(names) else network_group(names)
  rbind(joint_ellipses(predictions, if (few) 1:2 else 2), conditional_densities(predictions))
}

# Circles, mapped by the Cholesky factor of each joint covariance.
joint_ellipses <- function(predictions, radii) {
  at <- merge(expand.grid(angle = seq(0, 2 * pi, length.out = 121), radius = radii), predictions)
  x <- at$radius * cos(at$angle) * sqrt(at$first_variance)
  y <- x * at$covariance / at$first_variance + at$radius * sin(at$angle) * at$sd
  data.frame(panel = factor("joint"), curve = paste(at$name, at$radius), group = at$group, x, y)
}

conditional_densities <- function(predictions) {
  at <- merge(data.frame(z = seq(-3.5, 3.5, length.out = 121)), predictions)
  y <- at$mean + at$sd * at$z
  x <- stats::dnorm(y, at$mean, at$sd)
  data.frame(panel = factor("conditional"), curve = at$name, group = at$group, x, y)
}
