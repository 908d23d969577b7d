#' Plot fitted readouts
#'
#' Draws the held-out scores of [fit_readout()] in one of three ways.
#'
#' @param x The result of [fit_readout()], with folds.
#' @param type What to draw:
#'   * `"models"`: each model's score with its interval, between chance and the ceiling. The layers
#'     of a network, named as in `"net/layer"`, are joined by a line.
#'   * `"outputs"`: one model's \eqn{R^2} against another's, with a point for each output.
#'   * `"variance"`: what each model explains alone, split into its unique share and what it shares
#'     with the others. It needs `combine = TRUE`.
#' @param models The models to draw, by name. `NULL` takes all, or the best two for `"outputs"`.
#' @param ... Must be empty.
#' @return A ggplot whose `$data` has what is drawn.
#' @examples
#' features <- replicate(3, matrix(rnorm(80 * 5), 80), simplify = FALSE)
#' models <- lapply(setNames(features, c("a", "b", "c")), as_representation)
#' responses <- cbind(features[[1]], features[[2]] / 2) %*% matrix(rnorm(10 * 60), 10)
#' fit <- fit_readout(models, responses + rnorm(80 * 60, sd = 2), combine = TRUE)
#' plot(fit)
#' plot(fit, "outputs", models = c("a", "b"))
#' plot(fit, "variance")
#' @export
plot.repcompare_readout <- function(x, type = "models", models = NULL, ...) {
  check_dots(...)
  check_choice(type, c("models", "outputs", "variance"))
  if (is.null(x$r2)) fail("argument", "There are no scores to plot: fit with {.arg folds}.")
  if (!is.null(models)) {
    models <- colnames(x$r2)[find_names(as_text(models), colnames(x$r2), "models", "x", "models")]
  }
  draw <- switch(type,
    models = plot_readout_models,
    outputs = plot_readout_outputs,
    variance = plot_readout_variance
  )
  draw(x, unique(models)) + theme_repcompare()
}

plot_readout_models <- function(x, models) {
  models <- grouped_by_network(models %||% x$models$model)
  points <- x$models[match(models, x$models$model), ]
  points$model <- in_given_order(points$model)
  points$network <- network_group(models)
  in_network <- points[network_of(models) != "", ]
  joined <- in_network[in_network$network %in% in_network$network[duplicated(in_network$network)], ]
  several <- nlevels(points$network) > 1
  colours <- profile_colours()
  ggplot2::ggplot(points, ggplot2::aes(.data$model, .data$estimate, colour = .data$network)) +
    ggplot2::geom_hline(yintercept = x$chance[[1]], colour = colours[["chance"]], linetype = 2) +
    ggplot2::geom_hline(yintercept = as.double(x$mean_ceiling), colour = colours[["ceiling"]]) +
    ggplot2::geom_line(ggplot2::aes(group = .data$network), joined, linewidth = 0.4) +
    interval_bars(ggplot2::aes(ymin = .data$lower, ymax = .data$upper)) +
    ggplot2::geom_point(size = 1.8) +
    scale_groups(points$network, name = NULL, guide = if (several) "legend" else "none") +
    ggplot2::scale_x_discrete(
      limits = models, labels = shorten(layer_of(models)),
      guide = ggplot2::guide_axis(angle = 45, check.overlap = TRUE)
    ) +
    ggplot2::labs(
      x = if (!several && nrow(in_network) > 0) network_of(models[1]),
      y = if (x$settings$is_probe) "Held-out accuracy" else quote("Mean held-out" ~ R^2),
      caption = plot_caption(
        paste0(format_readout_settings(x), "."),
        paste(format_readout_intervals(x), "Dashed: chance."),
        if (!is.null(x$mean_ceiling)) "Green: the ceiling, from repeats."
      )
    )
}

plot_readout_outputs <- function(x, models) {
  ranked <- x$models$model[order(-x$models$estimate)]
  models <- models %||% utils::head(setdiff(ranked, if (!is.null(x$unique)) "combined"), 2)
  if (length(models) != 2) fail("argument", "{.code type = \"outputs\"} needs two {.arg models}.")
  used <- x$outputs == "used"
  points <- data.frame(
    output = (names(x$outputs) %||% seq_along(used))[used],
    first = unname(x$r2[used, models[1]]), second = unname(x$r2[used, models[2]])
  )
  limits <- range(0, points$first, points$second)
  titles <- lapply(shorten(models), \(model) bquote("Held-out" ~ R^2 ~ "of" ~ .(model)))
  ahead <- round(100 * mean(points$first > points$second))
  ggplot2::ggplot(points, ggplot2::aes(.data$first, .data$second)) +
    ggplot2::geom_abline(colour = "grey45", linetype = 2) +
    pair_points(nrow(points), colour = group_palette(1)) +
    ggplot2::coord_equal(xlim = limits, ylim = limits) +
    ggplot2::labs(
      x = titles[[1]], y = titles[[2]],
      caption = plot_caption(sprintf(
        "%s, of which %d%% lie below the diagonal.", count_of(nrow(points), "output"), ahead
      ))
    )
}

plot_readout_variance <- function(x, models) {
  if (is.null(x$unique)) fail("argument", "Unique shares need a fit with {.code combine = TRUE}.")
  shares <- x$unique_shares
  gains <- stats::setNames((x$models$r2 %||% x$models$estimate) - x$chance[["r2"]], x$models$model)
  shares$alone <- unname(gains[shares$model])
  models <- intersect(models %||% shares$model, shares$model)
  shares <- shares[match(models, shares$model), ]
  parts <- stats::setNames(group_palette(5)[c(1, 5)], c("unique", "shared"))
  bar <- function(mapping) ggplot2::geom_col(mapping, width = 0.7, orientation = "y")
  ggplot2::ggplot(shares, ggplot2::aes(y = .data$model)) +
    bar(ggplot2::aes(.data$alone, fill = names(parts)[2])) +
    bar(ggplot2::aes(.data$estimate, fill = names(parts)[1])) +
    interval_bars(ggplot2::aes(xmin = .data$lower, xmax = .data$upper)) +
    ggplot2::geom_vline(xintercept = gains[["combined"]], colour = "grey25", linetype = 2) +
    ggplot2::scale_fill_manual(NULL, values = parts, limits = names(parts)) +
    ggplot2::scale_y_discrete(NULL, limits = rev(models), labels = shorten) +
    ggplot2::labs(
      x = quote("Mean held-out" ~ R^2 ~ "above chance"),
      caption = plot_caption(
        "Dashed: all models combined. Lines: the unique shares' intervals.",
        format_readout_intervals(x)
      )
    )
}
