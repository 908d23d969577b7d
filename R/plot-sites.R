#' Plot a time course
#'
#' Draws each model's score over the sites as a line, on an axis that is turned so that better is
#' higher. For a group, bands are one standard error between subjects. Below the lines, bars mark
#' the significant clusters and dots the sites that are significant on their own.
#'
#' A searchlight is better seen in its volume; [as.matrix()] gives the values to write there.
#'
#' @param x The result of [compare_sites()] or [test_sites()], or some of its rows.
#' @param alpha The corrected p-value below which sites and clusters are marked.
#' @param ... Must be empty.
#' @return A ggplot whose `$data` is the table.
#' @examples
#' # A network's layers stand in for times.
#' kernels <- lapply(example_kernels(), function(kernel) kernel[1:30, 1:30])
#' models <- kernels[c("resnet18/layer1.0", "resnet18/layer4.0")]
#' plot(compare_sites(models, unname(kernels[paste0("vit_b_16/block", 1:12)])))
#' @export
plot.repcompare_sites <- function(x, alpha = 0.05, ...) {
  check_dots(...)
  check_probability(alpha)
  data <- as.data.frame(usable_rows(x))
  entry <- stored_metrics(x, check_one_metric(data))[[1]]
  data$model <- in_given_order(data$model)
  if (!is.numeric(data$site)) data$site <- in_given_order(data$site)
  settings <- if (inherits(x, "repcompare_site_tests")) known_settings(x)
  ggplot2::ggplot(data, ggplot2::aes(.data$site, .data$estimate, colour = .data$model)) +
    ggplot2::geom_hline(
      yintercept = entry$chance, colour = profile_colours()[["chance"]], linetype = 2
    ) +
    (if (!is.null(settings)) c(site_bands(data), site_marks(data, entry$chance, alpha))) +
    site_lines(data) +
    scale_groups(data$model, name = NULL, aesthetics = c("colour", "fill")) +
    ggplot2::scale_y_reverse() +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(
      x = if (isTRUE(settings$in_time)) "Time" else "Site", y = entry$label,
      caption = sites_caption(settings, alpha)
    ) +
    theme_repcompare()
}

check_one_metric <- function(data) {
  metrics <- unique(data$metric)
  if (length(metrics) > 1) fail("argument", "The table has the metrics {.val {metrics}}: keep one.")
  metrics
}

site_lines <- function(data) {
  if (length(unique(data$site)) == 1) {
    return(ggplot2::geom_point(na.rm = TRUE))
  }
  ggplot2::geom_line(ggplot2::aes(group = .data$model), linewidth = 0.5, na.rm = TRUE)
}

site_bands <- function(data) {
  band <- ggplot2::aes(
    ymin = .data$estimate - .data$subject_se, ymax = .data$estimate + .data$subject_se,
    fill = .data$model, group = .data$model
  )
  list(ggplot2::geom_ribbon(band, colour = NA, alpha = 0.2, na.rm = TRUE, show.legend = FALSE))
}

# A row for each model, below all scores. Doubled rows give even a cluster of one site its bar.
site_marks <- function(data, chance, alpha) {
  span <- range(chance, data$estimate + outer(data$subject_se, c(-1, 1)), na.rm = TRUE)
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

sites_caption <- function(settings, alpha) {
  if (is.null(settings)) {
    return("One subject. Dashed: chance.")
  }
  plot_caption(
    sprintf("Dashed: chance. Bands: standard error between %d subjects.", settings$subjects),
    sprintf(
      "%s better than %s at p < %g (family-wise).",
      if (is.null(settings$threshold)) "Dots: sites" else "Bars and dots: clusters and sites",
      settings$versus %||% "chance", alpha
    )
  )
}
