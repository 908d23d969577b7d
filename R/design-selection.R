#' Choose the stimuli that tell representations apart
#'
#' Searches a pool for the `size` stimuli on which two representations differ most. With more than
#' two, it makes the distance of the least separated pair as large as it can.
#'
#' The search starts from a random subset and exchanges one stimulus at a time for the best in the
#' pool, until no exchange helps. That is a local optimum, so it keeps the best of several `starts`,
#' which follow [set.seed()]. Each round of exchanges compares about `size` times as many subsets as
#' the pool has stimuli.
#'
#' Distances are always exact, and are those of the subset alone: `noise` is evaluated at `size`,
#' and `center` removes the mean of the chosen stimuli. The share of noise is thus the same for
#' stimuli that evoke weak responses as for strong ones. The distances describe these stimuli and no
#' population, so [jackknife()] does not apply to them.
#'
#' @inheritParams compare_kernels
#' @param size The number of stimuli to choose.
#' @param metric One of the [metrics].
#' @param starts The number of random subsets to start from.
#' @return A list of class `repcompare_selection`:
#' * `stimuli`: the positions of the chosen stimuli in the first kernel, in rising order.
#' * `names`: their names, or `NULL` if the kernels have none.
#' * `distance`: the distance of the least separated pair on these stimuli.
#' * `distances`: the table of [distances] of all pairs on these stimuli.
#'
#' `as.data.frame()` gives each chosen `stimulus` and its `name`.
#' @seealso [readouts_needed()], and `vignette("experiments")`.
#' @examples
#' kernels <- example_kernels()[c("resnet18/layer1.0", "resnet18/layer1.1")]
#' chosen <- select_stimuli(kernels, size = 10, noise = 0.5)
#' chosen
#'
#' on_chosen <- lapply(kernels, function(kernel) kernel[chosen$stimuli, chosen$stimuli])
#' readouts_needed(on_chosen, noise = 0.5)
#' @export
select_stimuli <- function(kernels, size, against = NULL, metric = "tvd", noise = noise_weight,
                           center = NULL, readouts = 1, threads = NULL, starts = 3,
                           pairs = "all", ...) {
  check_dots(...)
  if (missing(size)) fail("argument", "{.arg size} must say how many stimuli to choose.")
  check_count(size, min = 2)
  entries <- find_metric(metric)
  check_count(starts)
  settings <- comparison_settings(noise, "exact",
    center = center, readouts = readouts, threads = threads
  )
  comparison <- prepare_comparison(kernels, against, entries, settings, pairs, size)
  check_count(size, min = 2, max = comparison$size)

  progress <- progress_reporter("Selecting stimuli", starts)
  found <- lapply(seq_len(starts), function(start) {
    exchange_stimuli(comparison, sample.int(comparison$size, size), \() progress(start - 1))
  })
  best <- found[[which.max(vapply(found, `[[`, 1, "distance"))]]
  if (best$distance == -Inf) {
    fail("undefined", c(
      "{.val {names(entries)}} is undefined for some pair on every subset of {count_stimuli(size)}
       tried.",
      i = "That happens where a kernel or its RDM does not vary, or there are too few stimuli."
    ))
  }
  new_selection(comparison, sort(best$stimuli))
}

# Gives each place in turn its best stimulus, until a whole round has changed nothing.
exchange_stimuli <- function(comparison, stimuli, tick) {
  best <- separation(comparison, stimuli)
  place <- 0
  settled <- 0
  while (settled < length(stimuli)) {
    tick()
    place <- place %% length(stimuli) + 1
    others <- setdiff(seq_len(comparison$size), best$stimuli)
    candidates <- lapply(others, function(other) replace(best$stimuli, place, other))
    better <- best_subset(comparison, candidates, best)
    settled <- if (identical(better, best)) settled + 1 else 1
    best <- better
  }
  best
}

# The separation() of the best of `candidates`, or `best` if none beats it. Any one pair's distance
# bounds a candidate from above, so most drop out without being compared on all pairs.
best_subset <- function(comparison, candidates, best) {
  bounds <- rep(Inf, length(candidates))
  pair <- best$pair
  while (length(candidates) > 0) {
    bounds <- pmin(bounds, subset_distances(comparison, candidates, pair))
    top <- which.max(bounds)
    if (!improves(bounds[top], best$distance)) break
    tried <- separation(comparison, candidates[[top]])
    if (improves(tried$distance, best$distance)) best <- tried
    open <- improves(bounds, best$distance) & seq_along(bounds) != top
    candidates <- candidates[open]
    bounds <- bounds[open]
    pair <- tried$pair
  }
  best
}

# A gain as small as the integrals' own error is not worth another round.
improves <- function(distance, best) distance > best + 1e-10

# The least separated `pair` on `stimuli`, and its `distance`.
separation <- function(comparison, stimuli) {
  distances <- subset_distances(comparison, list(stimuli))
  list(stimuli = stimuli, pair = which.min(distances), distance = min(distances))
}

# `pairs` x `subsets` as a vector, with -Inf where undefined.
subset_distances <- function(comparison, subsets, pairs = TRUE) {
  comparison <- with_pairs(comparison, pairs)
  # These jobs are over before a cluster's workers would have received them.
  distances <- c(evaluate(comparison, make_samples(comparison, subsets), local = TRUE)$estimate)
  replace(distances, is.na(distances), -Inf)
}

new_selection <- function(comparison, stimuli) {
  values <- evaluate(comparison, make_samples(comparison, list(stimuli)))
  distances <- new_distances(comparison, values, length(stimuli))
  selection <- list(
    stimuli = stimuli, names = comparison$labels[stimuli],
    distance = min(distances$estimate), distances = distances
  )
  structure(selection, pool = comparison$size, class = "repcompare_selection")
}

#' @export
as.data.frame.repcompare_selection <- function(x, ...) {
  as.data.frame(data.frame(stimulus = x$stimuli, name = x$names %||% NA_character_), ...)
}

#' @export
print.repcompare_selection <- function(x, n = 20, digits = 4, ...) {
  cat("#", length(x$stimuli), "of", format_count(attr(x, "pool")), "stimuli, at these positions:\n")
  print(x$stimuli)
  if (!is.null(x$names)) {
    writeLines("# Their names:")
    print(x$names)
  }
  closest_first <- x$distances[order(x$distances$estimate), c("from", "to", "metric", "estimate")]
  header <- paste("Distances on them, smallest first:", format_settings(x$distances))
  print_result(closest_first, header, n = n, digits = digits)
  invisible(x)
}
