# The result of fit_readout(): its matrices over outputs, and how it prints.

readout_outputs <- function(fits, inputs) {
  models <- names(inputs$set$kernels)
  readouts <- readout_names(inputs)
  columns <- list(
    r2 = readouts, unique = models, ceiling = "ceiling", weights = models, noise = readouts,
    scale = readouts, log_evidence = readouts, intercept = "intercept"
  )
  gather <- function(own, entry) for_all_outputs(lapply(fits, `[[`, entry), inputs$subjects, own)
  c(Map(gather, columns, names(columns)), list(outputs = output_status(inputs$subjects)))
}

#' @export
as.data.frame.repcompare_readout <- function(x, ...) as.data.frame(x$models, ...)

#' @export
print.repcompare_readout <- function(x, n = 20, digits = 3, ...) {
  header <- paste("Readout:", format_readout_settings(x))
  left_out <- if (any(x$outputs != "used")) {
    paste("Outputs that give NA:", format_left_out(x$outputs))
  }
  if (is.null(x$r2)) {
    notes <- c("Means over outputs; log_evidence is in nats over noise alone.", left_out)
    print_result(x$models[order(-x$models$log_evidence), ], header, notes, n, digits)
    return(invisible(x))
  }
  shown <- x$models[c("model", "estimate", "lower", "upper", "p_adjusted")]
  names(shown)[2] <- if (x$settings$is_probe) "accuracy" else "r2"
  clear <- x$differences[which(x$differences$p_adjusted < 1 - x$settings$level), ]
  winners <- ifelse(clear$estimate > 0, clear$first, clear$second)
  if (nrow(shown) > 1) shown$beats <- tabulate(match(winners, shown$model), nrow(shown))
  shown$unique <- x$unique_shares$estimate[match(shown$model, x$unique_shares$model)]
  notes <- c(readout_notes(x, digits), left_out)
  print_result(shown[order(-x$models$estimate), ], header, notes, n, digits)
  invisible(x)
}

readout_notes <- function(x, digits) {
  limits <- c(Chance = x$chance[[1]], Ceiling = x$mean_ceiling)
  c(
    paste(format_readout_intervals(x), "p_adjusted: better than chance?"),
    if (nrow(x$models) > 1) "beats: how many models are significantly worse; see $differences.",
    if (!is.null(x$unique)) "unique: the R^2 that is lost without the model; see $unique_shares.",
    paste0(names(limits), ": ", signif(limits, digits), ".", collapse = " ")
  )
}

format_readout_intervals <- function(x) {
  over <- if (is.null(x$subjects)) "stimuli" else "subjects and stimuli"
  sprintf("Held out, with %g%% intervals over %s.", 100 * x$settings$level, over)
}

format_readout_settings <- function(x) {
  used <- sum(x$outputs == "used")
  folds <- unique(range(x$settings$folds))
  toString(c(
    if (x$settings$is_probe) count_of(used, "class", "classes") else count_of(used, "output"),
    format_trials(x$settings), if (folds[1] > 0) count_of(folds, "fold")
  ))
}
