# The result of compare_evidence().

# `fits` is from weigh_subjects().
new_evidence <- function(fits, subjects, noise_prior, permutations) {
  logs <- do.call(cbind, lapply(fits, `[[`, "log_evidence"))
  status <- unlist(lapply(unname(subjects), `[[`, "status"))
  for_all_voxels <- function(used) {
    values <- matrix(NA_real_, nrow(logs), length(status))
    dimnames(values) <- list(rownames(logs), names(status))
    values[, status == "used"] <- used
    values
  }
  options <- list(noise_prior = noise_prior, permutations = permutations)
  voxels <- list(
    log_evidence = for_all_voxels(logs), posterior = for_all_voxels(model_posterior(logs)),
    voxels = status, autocorrelation = vapply(fits, `[[`, 1, "autocorrelation"),
    settings = c(recording_sizes(subjects), options)
  )
  voxels$weights <- do.call(rbind, lapply(fits, `[[`, "weights"))
  structure(c(evidence_tables(fits, permutations), voxels), class = "repcompare_evidence")
}

# Bayes' rule in each column of log evidence, with equally probable rows.
model_posterior <- function(logs) {
  top <- logs[cbind(max.col(t(logs), "first"), seq_len(ncol(logs)))]
  odds <- exp(logs - down_columns(top, nrow(logs)))
  scale_columns(odds, colSums(odds))
}

evidence_tables <- function(fits, permutations) {
  tables <- lapply(fits, \(fit) evidence_table(rowSums(fit$log_evidence), fit$noise, fit$scores))
  if (length(fits) == 1) {
    return(list(pooled = tables[[1]]))
  }
  models <- tables[[1]]$model
  gather <- function(column) do.call(cbind, lapply(tables, `[[`, column))
  totals <- gather("log_evidence")
  pooled <- evidence_table(
    stats::setNames(rowSums(totals), models), rowMeans(gather("noise")),
    if (permutations > 0) Reduce(`+`, lapply(fits, drawn_scores, permutations))
  )
  rows <- data.frame(subject = rep(names(fits), each = length(models)))
  list(pooled = cbind(pooled, agreement(totals)), subjects = cbind(rows, stack_rows(tables)))
}

stack_rows <- function(tables) do.call(rbind, c(unname(tables), make.row.names = FALSE))

# A subject's observed scores, and then `count` draws from all its flips, which may be fewer.
drawn_scores <- function(fit, count) {
  fit$scores[, c(1, sample.int(ncol(fit$scores), count, replace = TRUE)), drop = FALSE]
}

# `scores`, unless NULL, has a row for each of the first `totals`. Its first column is as observed.
evidence_table <- function(totals, noise, scores) {
  table <- data.frame(
    model = names(totals), log_evidence = unname(totals),
    posterior = c(model_posterior(cbind(totals))), noise = unname(noise)
  )
  if (!is.null(scores)) {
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
  # Differences of one nat matter, however large the total.
  in_nats <- intersect(c("log_evidence", "behind"), names(ranked))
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
  clear <- if (by_test) x$pooled$p_adjusted <= 0.05 else x$pooled$log_evidence >= 3
  c(
    if (any(x$voxels != "used")) paste("Voxels left out:", format_left_out(x$voxels)),
    if (any(x$autocorrelation != 0)) {
      ends <- unique(round(range(x$autocorrelation), 2))
      paste("Autocorrelation of the noise:", paste(ends, collapse = " to "))
    },
    if (!any(clear, na.rm = TRUE)) "No model is clearly better than noise alone.",
    if (!is.null(x$weights)) {
      paste("Mixture:", toString(sprintf("%.2f %s", colMeans(x$weights), colnames(x$weights))))
    },
    "log_evidence is relative to noise alone. Pooling treats voxels as independent;",
    "where they are not, it is too confident.",
    if (!is.null(x$subjects)) "behind is the gap to the best model in nats per subject.",
    if (tested) {
      paste("p-values are from", format_count(x$settings$permutations), "permutations at most.")
    } else {
      "For a test against noise alone, set permutations."
    }
  )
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
