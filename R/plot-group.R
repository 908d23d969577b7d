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
  ggplot2::ggplot(data, ggplot2::aes(.data$model, .data$mean, group = .data$network)) +
    ggplot2::scale_x_discrete(limits = levels(data$model)) +
    ggplot2::guides(x = ggplot2::guide_axis(angle = 45)) +
    ceiling_layers(data[!duplicated(data$metric), ]) +
    profile_layers(data, ggplot2::aes(y = .data$chance, colour = "chance"), shape = 1) +
    profile_layers(data, ggplot2::aes(colour = "mean"), shape = 16) +
    ggplot2::geom_linerange(
      ggplot2::aes(
        ymin = .data$mean - .data$subject_se, ymax = .data$mean + .data$subject_se, colour = "mean"
      ),
      na.rm = TRUE, show.legend = FALSE
    ) +
    profile_legend() +
    facet_metrics(levels(data$metric), metric_label(levels(data$metric), x), scales = "free_y") +
    ggplot2::labs(
      x = NULL, y = "Distance to subjects",
      caption = plot_caption(
        sprintf("Bars and band: standard error between %d subjects", length(attr(x, "against"))),
        if (!is.null(x[["ceiling_chance"]])) "Dashed: the ceiling for shuffled subjects",
        ceiling_note(data), "To test models against one another, use rank_models()"
      )
    ) +
    theme_repcompare() +
    ggplot2::theme(legend.position = "top")
}

ceiling_layers <- function(ceilings) {
  band <- ggplot2::aes(
    xmin = -Inf, xmax = Inf,
    ymin = .data$ceiling - .data$ceiling_se, ymax = .data$ceiling + .data$ceiling_se
  )
  list(
    ggplot2::geom_rect(
      band, ceilings,
      fill = profile_colours()[["ceiling"]], alpha = 0.15, inherit.aes = FALSE, na.rm = TRUE
    ),
    ggplot2::geom_hline(
      ggplot2::aes(yintercept = .data$ceiling, colour = "ceiling"), ceilings,
      na.rm = TRUE
    ),
    if (!is.null(ceilings[["ceiling_chance"]])) {
      ggplot2::geom_hline(
        ggplot2::aes(yintercept = .data$ceiling_chance), ceilings,
        colour = profile_colours()[["ceiling"]], linetype = 2, na.rm = TRUE
      )
    }
  )
}

# ggplot2 complains of a panel in which no line has two points.
profile_layers <- function(data, mapping, shape) {
  joined <- stats::ave(data$mean, data$metric, data$network, FUN = length) > 1 &
    data$network != ""
  list(
    ggplot2::geom_line(mapping, data[joined, ], linewidth = 0.4, na.rm = TRUE),
    ggplot2::geom_point(mapping, shape = shape, size = 1.8, na.rm = TRUE)
  )
}

profile_colours <- function() {
  palette <- group_palette(3)
  c(mean = palette[1], chance = "grey45", ceiling = palette[3])
}

profile_legend <- function() {
  ggplot2::scale_colour_manual(
    name = NULL, values = profile_colours(), limits = names(profile_colours()),
    labels = c("Mean over subjects", "Chance", "Noise ceiling"),
    guide = ggplot2::guide_legend(override.aes = list(shape = c(16, 1, NA), linetype = 1))
  )
}
