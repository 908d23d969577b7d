#' Plot a ranking of models
#'
#' Draws by how much each model is better than chance, as a bar with its interval. The subjects are
#' points, and a band runs from the lower to the upper noise ceiling. Triangles mark the models that
#' are significantly better than chance or worse than the lower ceiling. At the top, each row links
#' a model (dot) to those that it is significantly better than (ticks).
#'
#' @param x The result of [rank_models()].
#' @param sort `TRUE` puts the best model first, and `FALSE` keeps their order, as suits layers.
#' @param ... Must be empty.
#' @return A ggplot whose `$data` is the table of models, with the `gain` over chance that is drawn.
#' @examples
#' kernels <- lapply(example_kernels(), function(kernel) kernel[1:30, 1:30])
#'
#' # Late blocks of another network stand in for subjects.
#' subjects <- kernels[paste0("vit_b_16/block", 8:12)]
#' plot(rank_models(kernels[startsWith(names(kernels), "resnet18/layer")], subjects), sort = FALSE)
#' @export
plot.repcompare_ranking <- function(x, sort = TRUE, ...) {
  check_dots(...)
  settings <- x$settings
  models <- x$models$model[if (check_flag(sort)) best_first(x) else TRUE]
  gain <- function(values) ranking_advantage(values, settings)
  as_drawn <- function(table) {
    table$model <- factor(table$model, models)
    cbind(table, gain = gain(table$estimate))
  }
  data <- as_drawn(x$models)
  subjects <- as_drawn(x$subjects)
  ceiling <- gain(c(x$ceiling$estimate, x$ceiling[["upper_ceiling"]] %||% NA))
  span <- range(0, gain(c(data$lower, data$upper)), ceiling, subjects$gain, na.rm = TRUE)
  breaks <- Filter(function(at) at <= span[2], pretty(span))
  labels <- replace(format(breaks, trim = TRUE), breaks == 0, "chance")
  # Each subject keeps its place beside the interval from bar to bar.
  place <- as.integer(in_given_order(subjects$subject))
  subjects$at <- as.integer(subjects$model) + 0.08 + 0.28 * place / (max(place) + 1)

  new_plot(data, .data$model, .data$gain) +
    model_axis(models) +
    ggplot2::scale_y_continuous(breaks = breaks, labels = labels) +
    ceiling_band(data.frame(lower = ceiling[1], upper = ceiling[2])) +
    ggplot2::geom_hline(yintercept = ceiling, colour = ceiling_colour, na.rm = TRUE) +
    ggplot2::geom_col(fill = estimate_colour, alpha = 0.45, width = 0.8, na.rm = TRUE) +
    ggplot2::geom_hline(yintercept = 0, colour = chance_colour) +
    subject_points(ggplot2::aes(.data$at), subjects) +
    interval_bars(ggplot2::aes(ymin = gain(.data$lower), ymax = gain(.data$upper))) +
    estimate_points() +
    ranking_marks(data, ceiling[1], settings) +
    ranking_wins(clear_wins(x), models, span) +
    ggplot2::labs(y = gain_label(settings)) +
    ranking_caption(x) +
    ggplot2::theme(panel.grid.major.x = ggplot2::element_blank())
}

gain_label <- function(settings) {
  label <- ranked_label(settings)
  if (settings$chance == 1 && grepl("^1 - |^Alignment distance", label)) {
    label <- sub("^1 - |(?<=^Alignment) distance", "", label, perl = TRUE)
  } else if (!isTRUE(settings[["larger_is_better"]])) {
    label <- paste(settings$chance, "-", label)
  }
  format_score(label, settings)
}

ranking_marks <- function(models, ceiling, settings) {
  mark <- function(p_values, height, shape) {
    ggplot2::geom_point(
      ggplot2::aes(y = height), models[which(p_values < 1 - settings$level), ],
      shape = shape, fill = "white", size = 1.8, stroke = 0.4
    )
  }
  list(mark(models$p_adjusted, 0, 24), mark(models$p_ceiling, ceiling, 25))
}

# One row for each model that beats others, above the `span` of the scores.
ranking_wins <- function(wins, models, span) {
  if (nrow(wins) == 0) {
    return(NULL)
  }
  wins <- data.frame(from = match(wins$winner, models), to = match(wins$loser, models))
  row <- match(wins$from, sort(unique(wins$from), decreasing = TRUE))
  step <- diff(span) * min(0.05, 0.5 / max(row))
  wins$height <- span[2] + step * (row + 0.5)
  segments <- function(...) ggplot2::geom_segment(ggplot2::aes(...), wins, linewidth = 0.3)
  list(
    segments(.data$from, .data$height, xend = .data$to, yend = .data$height),
    segments(.data$to, .data$height, xend = .data$to, yend = .data$height - step / 2),
    ggplot2::geom_point(ggplot2::aes(.data$from, .data$height), wins, size = 1.2)
  )
}

ranking_caption <- function(x) {
  settings <- x$settings
  has_ceiling <- settings$subjects > 1
  caption(
    paste0(format_study(settings), ". ", format_ranking_intervals(settings)),
    paste("Points: subjects.", if (has_ceiling) "Green: lower to upper noise ceiling."),
    paste0("Triangles: better than chance", if (has_ceiling) ", or worse than the ceiling", "."),
    sprintf(
      "%s at p < %g (%s).",
      if (nrow(clear_wins(x)) > 0) "Top: dot beats ticks" else "No two models differ",
      1 - settings$level, format_adjustment(settings)
    ),
    ranking_advice(x)
  )
}
