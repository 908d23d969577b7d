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
  draw(x, unique(models))
}

plot_readout_models <- function(x, models) {
  models <- grouped_by_network(models %||% x$models$model)
  points <- x$models[match(models, x$models$model), ]
  points$model <- in_given_order(points$model)
  points$network <- network_group(models)
  several <- nlevels(points$network) > 1
  title <- if (!several && network_of(models[1]) != "") network_of(models[1])
  new_plot(points, .data$model, .data$estimate, ymin = .data$lower, ymax = .data$upper) +
    ggplot2::aes(colour = .data$network, group = line_of(.data$model)) +
    dashed(ggplot2::geom_hline, yintercept = x$chance[[1]]) +
    ggplot2::geom_hline(yintercept = as.double(x$mean_ceiling), colour = ceiling_colour) +
    joining_lines() +
    estimate_layers() +
    scale_groups(points$network, legend = several) +
    model_axis(models, layer_of(models), title, check.overlap = TRUE) +
    ggplot2::ylab(if (x$settings$is_probe) "Held-out accuracy" else quote("Mean held-out" ~ R^2)) +
    caption(
      paste0(format_readout_settings(x), "."),
      paste(format_readout_intervals(x), "Dashed: chance."),
      if (!is.null(x$mean_ceiling)) "Green: the ceiling, from repeats."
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
  below <- sprintf("%.0f%% lie below the diagonal.", 100 * mean(points$first > points$second))
  new_plot(points, .data$first, .data$second) +
    dashed(ggplot2::geom_abline) +
    pair_points(nrow(points), colour = estimate_colour) +
    ggplot2::coord_equal(xlim = limits, ylim = limits) +
    ggplot2::labs(x = titles[[1]], y = titles[[2]]) +
    caption(paste0(count_of(sum(used), "output"), ", of which ", below))
}

plot_readout_variance <- function(x, models) {
  if (is.null(x$unique)) fail("argument", "Unique shares need a fit with {.code combine = TRUE}.")
  shares <- x$unique_shares
  gains <- stats::setNames((x$models$r2 %||% x$models$estimate) - x$chance[["r2"]], x$models$model)
  shares$alone <- unname(gains[shares$model])
  models <- intersect(models %||% shares$model, shares$model)
  shares <- shares[match(models, shares$model), ]
  bar <- function(...) ggplot2::geom_col(ggplot2::aes(...), width = 0.7, orientation = "y")
  new_plot(shares, y = .data$model) +
    bar(.data$alone, fill = "shared") +
    bar(.data$estimate, fill = "unique") +
    interval_bars(ggplot2::aes(xmin = .data$lower, xmax = .data$upper)) +
    dashed(ggplot2::geom_vline, xintercept = gains[["combined"]]) +
    scale_groups(in_given_order(c("unique", "shared"))) +
    ggplot2::scale_y_discrete(NULL, limits = rev(models), labels = shorten) +
    ggplot2::labs(x = quote("Mean held-out" ~ R^2 ~ "above chance")) +
    caption(
      "Dashed: all models combined. Lines: the unique shares' intervals.",
      format_readout_intervals(x)
    )
}
