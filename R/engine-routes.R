# The choice between the two exact routes from features: their kernels, or their moments.

# Marks the metrics that go by moments, and computes what all samples of up to `stimuli` share.
take_routes <- function(comparison, stimuli) {
  members <- comparison$kernels
  threads <- comparison$settings$threads
  of_features <- vapply(members, is_representation, NA)
  if (!any(of_features)) {
    return(comparison)
  }
  only_features <- all(of_features)
  costs <- if (only_features) route_costs(stimuli, vapply(members, ncol, 1), comparison$pairs)
  if (only_features && min(costs[c("joint", "pairwise")]) < costs[["kernels"]]) {
    comparison$entries <- mark_by_moments(comparison$entries)
  }
  marked <- by_moments(comparison$entries)
  if (!all(marked)) {
    if (only_features) check_feature_kernels(stimuli, comparison$entries)
    # Small samples of a large pool make their own kernels.
    if (!only_features || comparison$size <= min(max(2000, 4 * stimuli), stimulus_limit())) {
      comparison$kernels <- with_kernels(members, threads)
    }
  }
  if (any(marked) && costs[["joint"]] <= costs[["pairwise"]]) {
    progress <- progress_reporter("Reading stimuli", comparison$size)
    comparison$moments <- moments_of(members, threads, progress)
  }
  comparison
}

# Roughly the arithmetic by kernels, by the joint moments of all members, and by those of each pair.
# A route beyond the limit on matrices costs Inf.
route_costs <- function(stimuli, widths, pairs) {
  stimuli <- as.double(stimuli)
  spans <- widths[pairs$from] + widths[pairs$to]
  # The constant stands for what R adds to each pair on this route.
  reduced <- sum(2 * spans^3 + 2e6)
  costs <- c(
    kernels = stimuli^2 * sum(widths) + 2 * length(spans) * stimuli^3,
    joint = stimuli * sum(widths)^2 + reduced,
    pairwise = stimuli * (sum(spans^2) + sum(widths^2)) + reduced
  )
  replace(costs, c(stimuli, sum(widths), max(spans)) > stimulus_limit(), Inf)
}

serves_moments <- function(entries) {
  vapply(entries, function(entry) entry$needs == "spectrum" || !is.null(entry$from_moments), NA)
}

mark_by_moments <- function(entries) Map(c, entries, by_moments = serves_moments(entries))

by_moments <- function(entries) vapply(entries, function(entry) isTRUE(entry$by_moments), NA)

check_feature_kernels <- function(stimuli, entries) {
  check_stimulus_limit(stimuli, if (all(serves_moments(entries))) {
    "No kernels are needed where the features are fewer than that limit."
  } else {
    paste0("The kernels are needed for ", toString(names(which(!serves_moments(entries)))), ".")
  })
}

# A comparison of batches, which `next_batch` returns as a list of representations for each side.
prepare_batches <- function(next_batch, entries, settings, pairs) {
  sides <- next_batch()
  labels <- lapply(sides, names)
  listed <- list_pairs(labels[[1]], unlist(labels[-1]), pairs, length(entries), "features")
  members_of <- function(sides) if (!is.null(sides)) align_members(do.call(c, sides))$kernels
  held <- list(members_of(sides))
  widths <- vapply(held[[1]], ncol, 1)
  stimuli <- nrow(held[[1]][[1]])
  # Batches are held until the stimuli are known to be many, which takes less room than their
  # moments would.
  while (!all(serves_moments(entries)) || !prefers_joint(stimuli, widths, listed)) {
    check_feature_kernels(stimuli, entries)
    batch <- members_of(next_batch())
    if (is.null(batch)) {
      bound <- Map(bind_batches, do.call(Map, c(list(list), held)), names(widths))
      own <- seq_along(labels[[1]])
      against <- if (length(labels) > 1) bound[-own]
      return(prepare_comparison(bound[own], against, entries, settings, pairs))
    }
    held <- c(held, list(batch))
    stimuli <- stimuli + nrow(batch[[1]])
  }
  progress <- progress_reporter("Reading stimuli")
  add <- function(moments, batch) add_moments(moments, batch, settings$threads, progress)
  moments <- Reduce(add, held, empty_moments(held[[1]]))
  while (!is.null(batch <- members_of(next_batch()))) moments <- add(moments, batch)
  settle_comparison(list(
    kernels = lapply(held[[1]], without_features), size = moments$size, moments = moments,
    pairs = listed, entries = mark_by_moments(entries), settings = settings
  ), moments$size)
}

prefers_joint <- function(stimuli, widths, pairs) {
  costs <- route_costs(stimuli, widths, pairs)
  costs[["joint"]] < costs[["kernels"]]
}
