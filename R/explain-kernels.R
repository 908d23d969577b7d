#' What dominates each representation?
#'
#' TVD, JSD and CKA weigh each direction of a representation by its variance. Where the mean, a few
#' components or a few stimuli hold nearly all of it, those distances report little else.
#' `describe_kernels()` shows whether that is so, and `plot()` draws the spectra.
#'
#' | What dominates | Sign | Remedy |
#' | --- | --- | --- |
#' | The mean | `mean_share` above 0.85 | `center = TRUE` |
#' | A few features | `effective_rank` below 4 | `standardize = TRUE` in [as_representation()] |
#' | A few stimuli | any are `dominant` | leave them out, or `normalize = "cosine"` |
#'
#' The [alignment()] is little affected by the first two. Tables of distances on ten or more stimuli
#' point those two out in their footers and captions, except where the rank itself is low: a model
#' with two features hides nothing. A dominant component may also be what you are looking for, such
#' as a classifier's output.
#'
#' @param kernels A named list of kernels or [as_representation()]s, a 3-D array, or a single one. They
#'   may be indefinite, and need not share their stimuli.
#' @inheritParams compare_kernels
#' @return A data frame with a row for each `kernel`. With \eqn{\lambda} the eigenvalues of the
#'   centred kernel, its other columns are:
#' * `mean_share`: the mean pattern's share of the trace, `mean(K) / mean(diag(K))`.
#' * `top_share`: \eqn{\lambda_1 / \sum \lambda}{max(lambda) / sum(lambda)}.
#' * `effective_rank`: \eqn{(\sum \lambda)^2 / \sum \lambda^2}{sum(lambda)^2 / sum(lambda^2)}.
#' * `negative_share`: the negative eigenvalues' share in the sum of all absolute ones.
#' * `dominant`: a list of the stimuli, by name or position, whose patterns are over five times as
#'   long as the median one, with or without the mean. It is empty unless they hold a tenth of the
#'   centred trace. `dominant_share` is what they hold.
#' @seealso [explain_distance()] for what sets two representations apart.
#' @examples
#' description <- describe_kernels(example_kernels()[c(1, 6, 10, 14, 15)])
#' description
#' plot(description)
#' @export
describe_kernels <- function(kernels, threads = NULL, ...) {
  check_dots(...)
  threads <- thread_count(threads)
  members <- as_kernel_list(kernels)
  progress <- progress_reporter("Describing kernels", length(members))
  parts <- lapply(seq_along(members), function(k) {
    progress(k - 1)
    variance_parts(members[[k]], names(members)[k], threads)
  })
  summarise <- function(summary) vapply(parts, summary, 1)
  total <- summarise(function(part) sum(part$spectrum))
  positive_total <- ifelse(total > 0, total, NA)
  dominant <- lapply(parts, dominant_stimuli)
  columns <- list(
    kernel = names(members),
    mean_share = summarise(function(part) part$mean / sum(part$plain)),
    top_share = summarise(function(part) part$spectrum[1]) / positive_total,
    effective_rank = positive_total^2 / summarise(function(part) sum(part$spectrum^2)),
    negative_share = summarise(function(part) negative_share(part$spectrum)),
    dominant_share = vapply(dominant, `[[`, 1, "share"),
    dominant = I(lapply(dominant, `[[`, "stimuli"))
  )
  spectra <- Map(function(part, total) part$spectrum / total, parts, positive_total)
  names(spectra) <- names(members)
  new_result(columns, "repcompare_description", list(spectra = spectra))
}

# A member's trace, divided up in two ways: into the `mean` and the falling `spectrum` of the rest,
# and among the stimuli, whose squared lengths are `plain` or `centred`.
variance_parts <- function(member, name, threads) {
  labels <- member_labels(member)
  parts <- if (is_representation(member) && ncol(member) < nrow(member)) {
    parts_of_features(member, name, threads)
  } else {
    parts_of_kernel(member, name, threads)
  }
  # What is left of a constant kernel is rounding.
  if (sum(abs(parts$spectrum)) <= 1e-13 * parts$rounding_scale) parts$spectrum[] <- 0
  c(parts, list(labels = if (!is_automatic(labels)) labels))
}

parts_of_kernel <- function(member, name, threads) {
  check_stimulus_limit(nrow(member))
  kernels <- with_kernels(stats::setNames(list(member), name), threads)
  facts <- inspect_members(kernels, FALSE, "skip", threads)
  set <- list(kernels = kernels, facts = facts, size = nrow(member))
  member <- check_members(set, valid = NULL)[[1]]
  check_centred_rounding(set, threads)
  unit <- facts$largest_entry
  plain <- member_kernel(member) / unit
  shifted <- member_kernel(member, drop_mean = TRUE) / unit
  centred <- double_centre(shifted)
  list(
    mean = sum(plain) / nrow(plain), spectrum = symmetric_eigenvalues(centred, threads),
    plain = diag(plain), centred = diag(centred), rounding_scale = sum(abs(diag(shifted)))
  )
}

parts_of_features <- function(member, name, threads) {
  check_stimulus_limit(ncol(member))
  moments <- moments_of(stats::setNames(list(member), name), threads)
  sums <- centred_moments(moments)
  scaled <- with_step(member, 2, 0, moments$scales)
  plain <- line_sums(scaled, 1, square, name)
  if (sum(plain) == 0) refuse_features_kernel(name, FALSE, FALSE)
  list(
    mean = nrow(member) * sum(sums$means^2), spectrum = symmetric_eigenvalues(sums$gram, threads),
    plain = plain, centred = line_sums(with_step(scaled, 2, sums$means, 1), 1, square, name),
    rounding_scale = 0
  )
}

negative_share <- function(spectrum) {
  negative <- spectrum < -rounding_tolerance * max(abs(spectrum))
  if (any(negative)) sum(abs(spectrum[negative])) / sum(abs(spectrum)) else 0
}

# Many long patterns move the mean, so that all others seem long without it.
dominant_stimuli <- function(parts) {
  is_long <- function(squares) stats::median(squares) > 0 & squares > 25 * stats::median(squares)
  long <- which(unname(is_long(parts$plain) | is_long(parts$centred)))
  share <- sum(parts$centred[long]) / sum(abs(parts$centred))
  if (!isTRUE(share >= 0.1)) {
    return(list(stimuli = integer(), share = 0))
  }
  long <- long[order(-parts$centred[long])]
  list(stimuli = parts$labels[long] %||% long, share = share)
}

#' @export
print.repcompare_description <- function(x, n = 50, digits = 3, ...) {
  if (length(lost_columns(x)) > 0) {
    return(NextMethod())
  }
  shown <- as.data.frame(x)
  shown$mean_share <- round(shown$mean_share, 6)
  shown$dominant <- vapply(x$dominant, some_stimuli, "")
  if (all(x$dominant_share %in% 0)) shown[c("dominant_share", "dominant")] <- NULL
  if (all(x$negative_share %in% 0)) shown$negative_share <- NULL
  print_result(shown, "What dominates each kernel", wrap_footer(description_notes(x)), n, digits)
  invisible(x)
}

some_stimuli <- function(stimuli) {
  more <- if (length(stimuli) > 2) paste("and", format_count(length(stimuli) - 2), "more")
  paste(c(toString(short_labels(utils::head(stimuli, 2), 16)), more), collapse = " ")
}

# Which rows each of the three signs marks.
dominated_rows <- function(x) {
  ranks <- vapply(attr(x, "spectra")[as.character(x$kernel)], function(shares) {
    if (length(shares) == 0 || anyNA(shares)) 0 else numerical_rank(shares)
  }, 1)
  list(
    mean = which(x$mean_share > dominant_mean_share),
    components = which(hides_components(x$effective_rank, ranks)),
    stimuli = which(x$dominant_share > 0)
  )
}

description_notes <- function(x) {
  templates <- c(
    mean = "The mean dominates %s: try center = TRUE.",
    components = "A few components dominate %s: try standardize = TRUE, or the alignment.",
    stimuli = "A few stimuli dominate %s: try without them, or normalize = \"cosine\"."
  )
  rows <- Filter(length, dominated_rows(x))
  if (length(rows) == 0) {
    return("Neither the mean, a few components nor a few stimuli dominate.")
  }
  sprintf(templates[names(rows)], vapply(rows, function(found) first_few(x$kernel[found]), ""))
}
