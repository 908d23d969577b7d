# From a user's arguments to a comparison that is valid and ready to run.

# `sizes` are the numbers of stimuli that the samples will have, if not all. A comparison has all
# that validate_members() gives a set, and:
# * pairs: from list_pairs().
# * entries: from find_metrics().
# * dominated: the members that call for advice.
prepare_comparison <- function(kernels, against, entries, settings, pairs = "all", sizes = NULL,
                               arg = "kernels") {
  kernels <- named_members(kernels, arg)
  if (!is.null(against)) against <- named_members(against, "against")
  pairs <- list_pairs(names(kernels), names(against), pairs, length(entries), arg)
  members <- c(kernels, against)
  mention_preprocessing(members, pairs)
  set <- align_members(Map(as_member, members, names(members)))
  settle_comparison(set, pairs, entries, settings, pmin(sizes %||% set$size, set$size))
}

settle_comparison <- function(set, pairs, entries, settings, sizes = set$size) {
  comparison <- validate_members(c(set, list(pairs = pairs)), entries, settings, sizes)
  found <- dominated_members(comparison)
  own <- if (is.null(pairs$against)) "both" else "from"
  comparison$dominated <- c(found, list(
    kernel = c(pairs$kernels, pairs$against)[found$position],
    side = c(own, "to")[1 + (found$position > length(pairs$kernels))]
  ))
  # Adding a metric of one's own changes no subset, shuffle or draw of the others.
  if (any(is_own(entries))) comparison$settings$own_seed <- keeping_random_state(draw_seeds(1))
  comparison
}

fewest_spooled_stimuli <- 1000

# A comparison of batches, which `next_batch` returns as a list of representations for each side.
# It may leave files in `folder`, and needs them until it has been evaluated.
prepare_batches <- function(next_batch, entries, settings, pairs, folder) {
  sides <- next_batch()
  labels <- lapply(sides, names)
  listed <- list_pairs(labels[[1]], unlist(labels[-1]), pairs, length(entries), "features")
  members_of <- function(sides) if (!is.null(sides)) align_members(do.call(c, sides))$kernels
  held <- list(members_of(sides))
  width <- sum(vapply(held[[1]], ncol, 1))
  stimuli <- nrow(held[[1]][[1]])
  spanned <- all(metric_field(entries, "from_span"))
  wide <- width > stimulus_limit() || core_gains_by_products(list(
    kernels = held[[1]], pairs = listed, entries = entries, settings = settings
  ))
  prepare_whole <- function(members) {
    own <- seq_along(labels[[1]])
    against <- if (length(labels) > 1) members[-own]
    prepare_comparison(members[own], against, entries, settings, pairs)
  }
  # Batches are held for as long as that takes less room than their moments would.
  while (!spanned || wide || stimuli <= width) {
    if (spanned && wide && stimuli >= min(fewest_spooled_stimuli, stimulus_limit())) {
      return(prepare_whole(spool_batches(held, \() members_of(next_batch()), folder)))
    }
    check_stimulus_limit(stimuli, "Some of these metrics need kernels.")
    batch <- members_of(next_batch())
    if (is.null(batch)) {
      return(prepare_whole(Map(bind_batches, do.call(Map, c(list(list), held)), names(held[[1]]))))
    }
    held <- c(held, list(batch))
    stimuli <- stimuli + nrow(batch[[1]])
  }
  progress <- progress_reporter("Reading stimuli")
  add <- function(moments, batch) {
    progress(moments$gram[1] %||% 0)
    within_memory(core_add_batch(moments, batch, settings$threads, no_progress))
  }
  moments <- Reduce(add, held, NULL)
  while (!is.null(batch <- members_of(next_batch()))) moments <- add(moments, batch)
  size <- moments$gram[1]
  summed <- \(x) replace(without_features(x), c("size", "rows"), list(size, NULL))
  set <- list(kernels = lapply(held[[1]], summed), size = size, moments = moments)
  settle_comparison(set, listed, entries, settings)
}
