# Which voxels make a site, and how their noise is whitened.

# For each site, its columns in the responses of repeated_trials().
site_voxels <- function(sites, trials) {
  voxels <- ncol(trials$responses)
  if (is.null(sites)) {
    return(list(seq_len(voxels)))
  }
  if (identical(sites, "time")) {
    return(time_voxels(trials$size, trials$times))
  }
  if (!rlang::is_bare_list(sites) || length(sites) == 0) {
    refuse_argument(sites, "\"time\" or a list with each site's column numbers", "sites")
  }
  are_columns <- function(site) length(site) == 0 || are_counts(site, 1, voxels)
  wrong <- Position(function(site) !are_columns(site) || anyDuplicated(site) > 0, sites)
  if (!is.na(wrong)) {
    allowed <- paste("different column numbers", describe_range(1, as.integer(voxels)))
    refuse_argument(sites[[wrong]], allowed, sprintf("sites[[%d]]", wrong))
  }
  lapply(sites, as.integer)
}

time_voxels <- function(size, times) {
  if (length(size) != 3) {
    fail("shape", "With {.code sites = \"time\"}, {.arg responses} must be an array of trials by
                   channels by time, not one of {max(length(size), 1)} dimension{?s}.")
  }
  channels_at <- function(time) (time - 1L) * size[2] + seq_len(size[2])
  stats::setNames(lapply(seq_len(size[3]), channels_at), times)
}

# The `source` and `values` of a Whitening in src/core/brain/sites.h.
as_whitening <- function(whiten, sites, trials) {
  voxels <- if (identical(sites, "time")) trials$size[2] else ncol(trials$responses)
  if (rlang::is_bool(whiten)) {
    return(list(source = if (whiten) "other_runs" else "none", values = matrix(0, 0, 0)))
  }
  if (!is_matrix_like(whiten) || ncol(whiten) != voxels) {
    allowed <- paste("TRUE, FALSE, or residuals or a covariance with", count_of(voxels, "column"))
    refuse_argument(whiten, allowed, "whiten")
  }
  values <- as_double_matrix(whiten, "Argument", "whiten")
  is_covariance <- isSymmetric(unname(values), tol = rounding_tolerance)
  labels <- list(responses = trials$channels, whiten = colnames(values))
  if (length(labels$responses) == voxels) {
    order <- match_names(labels, c(voxels, voxels), "voxels")$orders[[2]]
    if (!is.null(order)) values <- values[if (is_covariance) order else TRUE, order, drop = FALSE]
  }
  lost <- if (!is_covariance) rows_without(values, is.finite)
  if (length(lost) > 0) {
    fail("missing", "Trial {lost[1]} of {.arg whiten} is missing in every voxel: leave that row
                     out.")
  }
  list(source = if (is_covariance) "covariance" else "residuals", values = values)
}
