#' Plot a time course or a map
#'
#' A time course has a line for each model's score, on an axis where better is higher. For a group,
#' bands are one standard error between subjects. Below the lines, bars mark the significant
#' clusters and dots the sites that are significant on their own.
#'
#' A result over voxels is drawn as slices, with outlines around what is significant. The subject's
#' right is on the right. [write_map()] writes the whole volume.
#'
#' @param x The result of [compare_sites()], [searchlight()] or [test_sites()], or some of its rows.
#' @param alpha The corrected p-value below which sites and clusters are marked.
#' @param slices For a map, the positions of the slices in millimetres. The default is five that
#'   include the best score.
#' @param ... Must be empty.
#' @return A ggplot whose `$data` holds the rows that it draws.
#' @examples
#' # A network's layers stand in for times.
#' kernels <- lapply(example_kernels(), function(kernel) kernel[1:30, 1:30])
#' models <- kernels[c("resnet18/layer1.0", "resnet18/layer4.0")]
#' plot(compare_sites(models, unname(kernels[paste0("vit_b_16/block", 1:12)]), "rsa_distance"))
#' @export
plot.repcompare_sites <- function(x, alpha = 0.05, slices = NULL, ...) {
  check_dots(...)
  check_probability(alpha)
  data <- as.data.frame(usable_rows(x))
  entry <- stored_metrics(x, check_one_metric(data))[[1]]
  data$model <- in_given_order(data$model)
  settings <- if (inherits(x, "repcompare_site_tests")) known_settings(x)
  space <- space_of(x, data$site)
  if (is.null(space)) {
    return(plot_course(data, entry, settings, alpha))
  }
  plot_slices(data, space, entry, settings, alpha, slices)
}

plot_course <- function(data, entry, settings, alpha) {
  if (!is.numeric(data$site)) data$site <- in_given_order(data$site)
  is_group <- isTRUE(settings$subjects > 1)
  bands <- sprintf("Bands: standard error between %d subjects.", settings$subjects)
  new_plot(data, .data$site, .data$estimate, colour = .data$model, group = .data$model) +
    dashed(ggplot2::geom_hline, yintercept = entry$chance) +
    (if (is_group) site_bands()) +
    (if (!is.null(settings)) site_marks(data, entry, alpha)) +
    joining_lines() +
    lone_sites(data) +
    scale_groups(data$model) +
    (if (!is_contrast(entry)) ggplot2::scale_y_reverse()) +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(x = if (isTRUE(settings$in_time)) "Time" else "Site", y = entry$label) +
    caption(
      if (is_group) paste("Dashed: chance.", bands) else "One subject. Dashed: chance.",
      marks_caption(settings, alpha, "Dots: sites", "Bars and dots: clusters and sites")
    )
}

check_one_metric <- function(data) {
  metrics <- unique(data$metric)
  if (length(metrics) > 1) fail("argument", "The table has the metrics {.val {metrics}}: keep one.")
  metrics
}

# Points for the scores that no line shows, since the sites on both sides have none.
lone_sites <- function(data) {
  data <- data[order(data$site), ]
  is_lone <- function(scored) scored & !c(FALSE, utils::head(scored, -1)) & !c(scored[-1], FALSE)
  lone <- stats::ave(!is.na(data$estimate), data$model, FUN = is_lone)
  if (any(lone)) estimate_points(data = data[lone, ])
}

site_bands <- function() {
  band <- ggplot2::aes(
    ymin = .data$estimate - .data$subject_se, ymax = .data$estimate + .data$subject_se,
    fill = .data$model
  )
  ggplot2::geom_ribbon(band, colour = NA, alpha = 0.2, na.rm = TRUE, show.legend = FALSE)
}

# A row for each model, below all scores. Doubled rows give even a cluster of one site its bar.
site_marks <- function(data, entry, alpha) {
  errors <- data$subject_se %||% numeric(nrow(data))
  span <- range(entry$chance, data$estimate + outer(errors, c(-1, 1)), na.rm = TRUE)
  if (is_contrast(entry)) span <- rev(span)
  data$estimate <- span[2] + 0.05 * diff(span) * as.integer(data$model)
  clustered <- data[which(data$p_cluster < alpha), ]
  alone <- data[which(data$p_adjusted < alpha), ]
  list(
    ggplot2::geom_line(
      ggplot2::aes(group = .data$cluster), rbind(clustered, clustered),
      linewidth = 2, lineend = "round", alpha = 0.4, show.legend = FALSE
    ),
    ggplot2::geom_point(data = alone, size = 0.7, show.legend = FALSE)
  )
}

marks_caption <- function(settings, alpha, alone, with_clusters) {
  if (!is.null(settings)) {
    sprintf(
      "%s better than %s at p < %g (family-wise).",
      if (is.null(settings$threshold)) alone else with_clusters,
      settings$versus %||% "chance", alpha
    )
  }
}
