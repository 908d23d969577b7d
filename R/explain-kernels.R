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
#' point those two out in their footers and captions, unless the rank itself is low, as for a model
#' with two features. A dominant component may also be what you are looking for, such as a
#' classifier's output.
#'
#' @param kernels A named list of kernels or of features in [as_representation()], a 3-D array, or a
#'   single one. They may be indefinite, and need not share their stimuli.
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
  found <- lapply(seq_along(members), function(k) {
    in_core(\(done) progress(k - 1), threads, core_describe, members[k], stimulus_limit())
  })
  pass_on_cautions(metric_field(found, "cautions"))
  numbers <- c("mean_share", "top_share", "effective_rank", "negative_share", "dominant_share")
  dominant <- Map(function(one, labels) {
    if (is_automatic(labels) || length(one$dominant) == 0) one$dominant else labels[one$dominant]
  }, found, lapply(members, member_labels))
  columns <- c(
    list(kernel = names(members)), sapply(numbers, metric_field, entries = found, simplify = FALSE),
    list(dominant = I(dominant))
  )
  spectra <- stats::setNames(lapply(found, `[[`, "spectrum"), names(members))
  new_result(columns, "repcompare_description", list(spectra = spectra))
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
