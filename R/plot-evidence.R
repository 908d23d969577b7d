#' Plot the evidence for each kernel
#'
#' For one subject, draws three panels: each model's `discounted` log evidence, its pooled
#' posterior, and its posterior in single voxels, as their mean with a line over their central 90%.
#' For several, draws each subject's log evidence less that of the best model, with the mean and its
#' standard error.
#'
#' @param x The result of [compare_evidence()].
#' @param ... Must be empty.
#' @return A ggplot whose `$data` has each `model`'s `value` of each `quantity`, and the voxels'
#'   `lower` and `upper` quantiles. For several subjects it is the table `pooled`.
#' @examples
#' features <- replicate(3, matrix(rnorm(30 * 4), 30), simplify = FALSE)
#' kernels <- lapply(setNames(features, c("a", "b", "c")), linear_kernel)
#' responses <- features[[2]] %*% matrix(rnorm(4 * 100), 4) + rnorm(30 * 100, sd = 5)
#' plot(compare_evidence(kernels, responses))
#' @export
plot.repcompare_evidence <- function(x, ...) {
  check_dots(...)
  if (is.null(x$subjects)) plot_voxel_evidence(x) else plot_group_evidence(x)
}

plot_voxel_evidence <- function(x) {
  points <- evidence_plot_data(x)
  pooling <- if (any(x$redundancy > 1)) "Discounted" else "Pooled"
  titles <- c(
    paste(pooling, "log evidence\nover noise alone (nats)"), "Pooled posterior",
    "Single voxels' posterior\n(mean and central 90%)"
  )
  new_plot(points, .data$value, .data$model, xmin = .data$lower, xmax = .data$upper) +
    estimate_layers(colour = estimate_colour) +
    ggplot2::expand_limits(x = 0) +
    ggplot2::scale_x_continuous(NULL, n.breaks = 4, expand = ggplot2::expansion(0.08)) +
    ggplot2::scale_y_discrete(NULL, limits = rev) +
    facet_titled(points, "quantity", titles, scales = "free_x", strip.position = "bottom") +
    caption(format_pooling(x))
}

evidence_plot_data <- function(x) {
  voxels <- unname(x$posterior[, x$voxels == "used", drop = FALSE])
  limits <- apply(voxels, 1, stats::quantile, c(0.05, 0.95), names = FALSE)
  panel <- function(quantity, value, lower = NA, upper = NA) {
    model <- factor(x$pooled$model, grouped_by_network(x$pooled$model))
    data.frame(model, quantity = factor(quantity), value, lower, upper)
  }
  rbind(
    panel("log_evidence", pooled_evidence(x)),
    panel("posterior", x$pooled$posterior),
    panel("voxel_posterior", rowMeans(voxels), limits[1, ], limits[2, ])
  )
}

plot_group_evidence <- function(x) {
  pooled <- x$pooled
  subjects <- x$subjects
  of_best <- subjects$log_evidence[subjects$model == pooled$model[which.max(pooled$log_evidence)]]
  subjects$behind <- rep(of_best, each = nrow(pooled)) - subjects$log_evidence
  errors <- ggplot2::aes(
    xmin = -.data$behind - .data$behind_se, xmax = -.data$behind + .data$behind_se
  )
  new_plot(pooled, -.data$behind, .data$model) +
    dashed(ggplot2::geom_vline, xintercept = 0) +
    subject_points(data = subjects, position = ggplot2::position_nudge(y = -0.2)) +
    interval_bars(errors, colour = estimate_colour) +
    estimate_points(colour = estimate_colour) +
    ggplot2::scale_y_discrete(NULL, limits = rev(grouped_by_network(pooled$model))) +
    ggplot2::labs(x = "Log evidence relative to the best model (nats per subject)") +
    caption(sprintf("Points: %d subjects. Bars: standard error between them", length(of_best)))
}
