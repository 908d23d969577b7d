# Comparisons of features that come once, a batch of stimuli at a time. Few stimuli are held, narrow
# features are summed into moments, and wide ones go to files.

fewest_spooled_stimuli <- 1000

# `next_batch` returns a list of representations for each side. The comparison may leave files in
# `folder`, and needs them until it has been evaluated.
prepare_batches <- function(next_batch, entries, settings, pairs, folder) {
  sides <- next_batch()
  labels <- lapply(sides, names)
  listed <- list_pairs(labels[[1]], unlist(labels[-1]), pairs, length(entries), "features")
  members_of <- function(sides) if (!is.null(sides)) align_members(do.call(c, sides))$kernels
  read <- function() members_of(next_batch())
  first <- members_of(sides)
  outline <- list(kernels = first, pairs = listed, entries = entries, settings = settings)
  plan <- plan_batches(outline)
  held <- hold_batches(first, read, plan$most_held)
  members <- if (held$ended) {
    Map(bind_batches, do.call(Map, c(list(list), held$batches)), names(first))
  } else if (plan$wide) {
    spool_batches(held$batches, read, folder)
  } else {
    set <- sum_batches(held$batches, read, settings$threads)
    return(settle_comparison(set, listed, entries, settings))
  }
  own <- seq_along(labels[[1]])
  prepare_comparison(members[own], if (length(labels) > 1) members[-own], entries, settings, pairs)
}

# Batches are held for as long as that takes less room than their moments would, and to the end if
# a metric needs kernels.
plan_batches <- function(comparison) {
  width <- sum(vapply(comparison$kernels, ncol, 1))
  wide <- width > stimulus_limit() || core_gains_by_products(comparison)
  most <- if (wide) min(fewest_spooled_stimuli, stimulus_limit()) - 1 else width
  spanned <- all(metric_field(comparison$entries, "from_span"))
  list(wide = wide, most_held = if (spanned) most else Inf)
}

# Reads until the `batches` have over `most` stimuli, or have `ended`.
hold_batches <- function(first, read, most) {
  batches <- list(first)
  stimuli <- nrow(first[[1]])
  while (stimuli <= most) {
    check_stimulus_limit(stimuli, "Some of these metrics need kernels.")
    batch <- read()
    if (is.null(batch)) break
    batches <- c(batches, list(batch))
    stimuli <- stimuli + nrow(batch[[1]])
  }
  list(batches = batches, ended = stimuli <= most)
}

# Passes each batch to `take`: those that are `held`, and then all that `read()` still gives.
# Returns the number of their stimuli.
pass_batches <- function(held, read, take) {
  progress <- progress_reporter("Reading stimuli")
  pass <- function(stimuli, batch) {
    take(batch)
    progress(stimuli)
    stimuli + nrow(batch[[1]])
  }
  stimuli <- Reduce(pass, held, 0)
  while (!is.null(batch <- read())) stimuli <- pass(stimuli, batch)
  stimuli
}

# A set of members for which only their joint moments speak.
sum_batches <- function(held, read, threads) {
  moments <- NULL
  size <- pass_batches(held, read, function(batch) {
    moments <<- in_core(no_progress, threads, core_add_batch, moments, batch)
  })
  summed <- \(x) replace(without_features(x), c("size", "rows"), list(size, NULL))
  list(kernels = lapply(held[[1]], summed), size = size, moments = moments)
}
