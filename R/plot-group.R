#' Plot the models' profile against a group
#'
#' Draws each model's mean distance to the subjects beside its chance level and the noise ceiling,
#' with a panel per metric. Error bars and the band are one between-subject standard error, and the
#' dashed line is the ceiling's own chance level. Lines join only the layers of a network, which is
#' the part of a name before its `/`.
#'
#' @param x The result of [compare_group()], or some of its rows.
#' @inheritParams plot.repcompare_distances
#' @return A ggplot whose `$data` is the table, with the `network` that each model belongs to.
#' @examples
#' kernels <- lapply(example_kernels(), function(kernel) kernel[1:30, 1:30])
#'
#' # Three late blocks of another network stand in for subjects.
#' subjects <- kernels[c("vit_b_16/block10", "vit_b_16/block11", "vit_b_16/block12")]
#' layers <- kernels[startsWith(names(kernels), "resnet18/layer")]
#' plot(compare_group(layers, subjects, "tvd", permutations = 19, method = "exact", center = TRUE))
#' @export
plot.repcompare_group <- function(x, metrics = NULL, ...) {
  check_dots(...)
  data <- rows_of_metrics(usable_rows(x), metrics)
  data$network <- ifelse(data$model == "identity", "identity", network_of(data$model))
  data$model <- factor(data$model, grouped_by_network(data$model))
  chance <- ggplot2::aes(y = .data$chance, colour = "chance")
  errors <- ggplot2::aes(ymin = .data$mean - .data$subject_se, ymax = .data$mean + .data$subject_se)

  new_plot(data, .data$model, .data$mean, colour = "mean", group = line_of(.data$model)) +
    model_axis(levels(data$model)) +
    group_ceiling(data[!duplicated(data$metric), ]) +
    joining_lines(chance) +
    estimate_points(chance, shape = 1) +
    joining_lines() +
    estimate_points() +
    interval_bars(errors) +
    group_legend() +
    facet_titled(data, "metric", metric_label(levels(data$metric), x), scales = "free_y") +
    ggplot2::labs(y = "Distance to subjects") +
    caption(
      sprintf("Bars and band: standard error between %d subjects", length(attr(x, "against"))),
      if (!is.null(x[["ceiling_chance"]])) "Dashed: the ceiling for shuffled subjects",
      ceiling_note(data), "To test models against one another, use rank_models()"
    ) +
    ggplot2::theme(legend.position = "top")
}

group_ceiling <- function(rows) {
  rows[c("lower", "upper")] <- rows$ceiling + outer(rows$ceiling_se, c(-1, 1))
  line <- function(...) ggplot2::geom_hline(..., data = rows, na.rm = TRUE)
  list(
    ceiling_band(rows), line(ggplot2::aes(yintercept = .data$ceiling, colour = "ceiling")),
    if (!is.null(rows[["ceiling_chance"]])) {
      dashed(line, ggplot2::aes(yintercept = .data$ceiling_chance), colour = ceiling_colour)
    }
  )
}

group_legend <- function() {
  colours <- c(mean = estimate_colour, chance = chance_colour, ceiling = ceiling_colour)
  ggplot2::scale_colour_manual(
    name = NULL, values = colours, limits = names(colours),
    labels = c("Mean over subjects", "Chance", "Noise ceiling"),
    guide = ggplot2::guide_legend(override.aes = list(shape = c(16, 1, NA), linetype = 1))
  )
}
