# The result of compare_evidence().

# `fits` has each subject's Evidence: see src/core/readout/readout.h.
new_evidence <- function(fits, subjects, kernels, mixture, options) {
  models <- c(kernels, if (mixture) "mixture")
  logs <- for_all_outputs(lapply(fits, `[[`, "log_evidence"), subjects, models)
  result <- c(evidence_tables(fits, models, options$permutations), list(
    log_evidence = t(logs), posterior = t(model_posterior(logs)), voxels = output_status(subjects),
    autocorrelation = vapply(fits, `[[`, 1, "autocorrelation"),
    redundancy = vapply(fits, `[[`, 1, "redundancy"),
    settings = c(recording_sizes(subjects), options)
  ))
  if (mixture) result$weights <- t(sapply(fits, \(fit) stats::setNames(fit$weights, kernels)))
  structure(result, class = "repcompare_evidence")
}

# Bayes' rule in each row of log evidence, with equally probable columns.
model_posterior <- function(logs) {
  odds <- exp(logs - logs[cbind(seq_len(nrow(logs)), max.col(logs, "first"))])
  odds / rowSums(odds)
}

evidence_tables <- function(fits, models, permutations) {
  tables <- lapply(fits, function(fit) {
    evidence_table(models, colSums(fit$log_evidence), fit$redundancy, fit$noise, fit$scores)
  })
  if (length(fits) == 1) {
    return(list(pooled = tables[[1]]))
  }
  gather <- function(column) do.call(cbind, lapply(tables, `[[`, column))
  totals <- gather("log_evidence")
  scores <- if (permutations > 0) Reduce(`+`, lapply(fits, drawn_scores, permutations))
  # One factor for the whole sum keeps the models in its order.
  voxels <- vapply(fits, \(fit) nrow(fit$log_evidence), 1)
  redundancy <- stats::weighted.mean(vapply(fits, `[[`, 1, "redundancy"), voxels)
  pooled <- evidence_table(models, rowSums(totals), redundancy, rowMeans(gather("noise")), scores)
  rows <- data.frame(subject = rep(names(fits), each = length(models)))
  list(pooled = cbind(pooled, agreement(totals)), subjects = cbind(rows, stack_rows(tables)))
}

stack_rows <- function(tables) do.call(rbind, c(unname(tables), make.row.names = FALSE))

# A subject's observed scores, and then `count` draws from all its flips, which may be fewer.
drawn_scores <- function(fit, count) {
  fit$scores[, c(1, sample.int(ncol(fit$scores), count, replace = TRUE)), drop = FALSE]
}

# `scores`, unless empty, has a row for each of the first `models`. Its first column is as observed.
evidence_table <- function(models, totals, redundancy, noise, scores) {
  discounted <- totals / redundancy
  posterior <- c(model_posterior(rbind(discounted)))
  table <- data.frame(model = models, log_evidence = totals, discounted, posterior, noise)
  if (length(scores) > 0) {
    # Rounding must not break a tie.
    reached <- scores[, 1] - 1e-9
    table$p_value <- rowMeans(scores >= reached)[seq_along(totals)]
    table$p_adjusted <- rowMeans(outer(reached, apply(scores, 2, max), `<=`))[seq_along(totals)]
  }
  table
}

# `totals` is models x subjects.
agreement <- function(totals) {
  behind <- totals[which.max(rowSums(totals)), ] - t(totals)
  # A mixture of one model ties with it, but for the precision of the fit. A tie of all has no best.
  is_best <- apply(totals, 2, function(own) own > max(own) - 0.01 & min(own) < max(own) - 0.01)
  data.frame(
    behind = colMeans(behind), behind_se = apply(behind, 2, standard_error),
    best_in = as.integer(rowSums(matrix(is_best, nrow(totals))))
  )
}

#' @export
as.data.frame.repcompare_evidence <- function(x, ...) as.data.frame(x$pooled, ...)

#' @export
print.repcompare_evidence <- function(x, n = 20, digits = 4, ...) {
  ranked <- x$pooled[order(-x$pooled$log_evidence), ]
  if (all(x$redundancy == 1)) ranked$discounted <- NULL
  # Differences of one nat matter, however large the total.
  in_nats <- intersect(c("log_evidence", "discounted", "behind"), names(ranked))
  ranked[in_nats] <- lapply(ranked[in_nats], sprintf, fmt = "%.1f")
  ranked$posterior <- round(ranked$posterior, digits)
  if (!is.null(x$subjects)) ranked$posterior <- NULL
  header <- paste("Evidence:", format_evidence_settings(x))
  print_result(ranked, header, evidence_notes(x), n, digits)
  invisible(x)
}

evidence_notes <- function(x) {
  tested <- !is.null(x$pooled$p_value)
  # Fewer than 19 permutations cannot reach 0.05.
  by_test <- tested && x$settings$permutations >= 19
  clear <- if (by_test) x$pooled$p_adjusted <= 0.05 else pooled_evidence(x) >= 3
  c(
    if (any(x$voxels != "used")) paste("Voxels left out:", format_left_out(x$voxels)),
    if (any(x$autocorrelation != 0)) {
      paste("Autocorrelation of the noise:", format_ends(round(range(x$autocorrelation), 2)))
    },
    if (!any(clear, na.rm = TRUE)) "No model is clearly better than noise alone.",
    if (!is.null(x$weights)) {
      paste("Mixture:", toString(sprintf("%.2f %s", colMeans(x$weights), colnames(x$weights))))
    },
    "log_evidence is the sum over voxels, relative to noise alone.",
    paste0(format_pooling(x), "."),
    if (!is.null(x$subjects)) "behind is the gap to the best model in nats per subject.",
    if (tested) {
      paste("p-values are from", format_count(x$settings$permutations), "permutations at most.")
    } else {
      "For a test against noise alone, set permutations."
    }
  )
}

# Results stored by 1.0 and 2.0 have no discount.
pooled_evidence <- function(x) x$pooled$discounted %||% x$pooled$log_evidence

format_pooling <- function(x) {
  if (all(x$redundancy == 1)) {
    return("Pooling treats voxels as independent")
  }
  voxels <- format_ends(signif(range(x$redundancy), 3))
  paste("Discounted evidence counts", voxels, "voxels as one, since they are dependent")
}

format_evidence_settings <- function(x) {
  prior <- x$settings$noise_prior
  noise <- switch(min(length(prior), 2) + 1,
    "learned",
    paste("fixed at", signif(prior, 3)),
    "from a prior"
  )
  voxels <- count_of(sum(x$voxels == "used"), "voxel")
  paste0(voxels, ", ", format_trials(x$settings), ", noise ", noise)
}
