# The result of compare_evidence().

new_evidence <- function(fits, status, settings) {
  logs <- do.call(rbind, lapply(fits, `[[`, "log_evidence"))
  for_all_voxels <- function(used) {
    values <- matrix(NA_real_, length(fits), length(status))
    dimnames(values) <- list(names(fits), names(status))
    values[, status == "used"] <- used
    values
  }
  totals <- unname(rowSums(logs))
  pooled <- data.frame(
    model = names(fits), log_evidence = totals, posterior = c(weigh_rows(cbind(totals))$posterior),
    noise = vapply(fits, `[[`, 1, "noise", USE.NAMES = FALSE)
  )
  structure(
    list(
      pooled = pooled, log_evidence = for_all_voxels(logs),
      posterior = for_all_voxels(weigh_rows(logs)$posterior), voxels = status, settings = settings
    ),
    class = "repcompare_evidence"
  )
}

#' @export
as.data.frame.repcompare_evidence <- function(x, ...) as.data.frame(x$pooled, ...)

#' @export
print.repcompare_evidence <- function(x, n = 20, digits = 4, ...) {
  ranked <- x$pooled[order(-x$pooled$log_evidence), ]
  left_out <- table(x$voxels[x$voxels != "used"])
  footer <- c(
    if (length(left_out) > 0) paste("Voxels left out:", toString(paste(left_out, names(left_out)))),
    if (ranked$log_evidence[1] < 3) "No model is clearly better than noise alone.",
    "log_evidence is relative to noise alone. Pooling treats voxels as independent;",
    "where they are not, the posterior is too confident."
  )
  # Differences of one nat matter, however large the total.
  ranked$log_evidence <- sprintf("%.1f", ranked$log_evidence)
  ranked$posterior <- round(ranked$posterior, digits)
  print_result(ranked, paste("Evidence:", format_evidence_settings(x)), footer, n, digits)
  invisible(x)
}

format_evidence_settings <- function(x) {
  prior <- x$settings$noise_prior
  noise <- switch(min(length(prior), 2) + 1,
    "learned",
    paste("fixed at", signif(prior, 3)),
    "from a prior"
  )
  design <- cli::pluralize(
    "{sum(x$voxels == 'used')} voxel{?s}, {x$settings$trials} trial{?s} of ",
    "{x$settings$stimuli} stimul{?us/i} in {x$settings$runs} run{?s}"
  )
  paste0(design, ", noise ", noise)
}
