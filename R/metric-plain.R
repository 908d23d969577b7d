# The metrics that are written in plain R.

cosine_distance <- function(first, second) chord_to_distance(chord(first, second))

# Ties in an RDM, such as a categorical model's, must survive the way through its kernel.
ranked_rdm <- function(kernel) {
  distances <- squared_distances(kernel)[lower.tri(kernel)]
  if (length(distances) == 0) {
    return(NULL)
  }
  sorting <- order(distances)
  tie <- cumsum(c(TRUE, diff(distances[sorting]) > entry_rounding(kernel)))
  counts <- tabulate(tie)
  ranks <- numeric(length(distances))
  ranks[sorting] <- (cumsum(counts) - (counts - 1) / 2)[tie]
  unit_vector(ranks - mean(ranks), 0)
}

u_centred <- function(kernel) {
  n <- nrow(kernel)
  if (n < 4) {
    return(NULL)
  }
  hollow <- kernel
  diag(hollow) <- 0
  margins <- (rowSums(hollow) - sum(hollow) / (2 * (n - 1))) / (n - 2)
  unit_vector((hollow - outer(margins, margins, "+"))[lower.tri(hollow)], entry_rounding(kernel))
}

centred_distances <- function(kernel) {
  squares <- squared_distances(kernel)
  # The root of a rounding error would be eight digits larger.
  squares[squares < entry_rounding(kernel)] <- 0
  unit_vector(double_centre(sqrt(squares)), 0)
}

dcor_distance <- function(first, second) 1 - root(1 - cosine_distance(first, second))

# Centred features of unit norm that have this kernel.
unit_features <- function(kernel) {
  parts <- eigen(double_centre(kernel), symmetric = TRUE)
  kept <- parts$values > max(entry_rounding(kernel), 8 * .Machine$double.eps * sum(diag(kernel)))
  if (any(kept)) {
    variances <- parts$values[kept] / sum(parts$values[kept])
    parts$vectors[, kept, drop = FALSE] * rep(sqrt(variances), each = nrow(kernel))
  }
}

# From the residual of the best rotation, because acos() keeps only half the digits near zero.
procrustes_angle <- function(first, second) {
  if (ncol(first) < ncol(second)) {
    return(procrustes_angle(second, first))
  }
  parts <- svd(crossprod(second, first))
  chord_to_angle(chord(first, second %*% tcrossprod(parts$u, parts$v)))
}

# A measure's values for a job, pairs x samples.
core_measure <- function(job, measure, parameter, settings, progress) {
  if (endsWith(measure, "_chord")) {
    return(core_compare(job, measure, settings, progress)[[measure]]$estimate)
  }
  steps <- switch(measure,
    spearman = c(ranked_rdm, cosine_distance),
    debiased_cka = c(u_centred, cosine_distance),
    procrustes = c(unit_features, procrustes_angle),
    dcor = c(centred_distances, dcor_distance)
  )
  vapply(job$samples, function(sample) {
    prepared <- Map(function(kernel, other) {
      rows <- if (other) sample$other_rows else sample$rows
      if (!is.null(rows)) kernel <- kernel[rows, rows, drop = FALSE]
      if (max(diag(kernel)) > 0) steps[[1]](unname(kernel) / max(diag(kernel)))
    }, job$kernels, job$on_other_rows)
    mapply(function(first, second) {
      if (is.null(first) || is.null(second)) NA_real_ else steps[[2]](first, second)
    }, prepared[job$from], prepared[job$to], USE.NAMES = FALSE)
  }, numeric(length(job$from)))
}
