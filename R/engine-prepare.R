# From a user's arguments to a comparison that is valid and ready to run.

# `sizes` are the numbers of stimuli that the samples will have, if not all. A comparison has:
# * kernels: its members (see kernel-members.R), with their `facts`, stimulus `labels` and `size`.
# * pairs: from list_pairs().
# * entries: from find_metrics(), each marked `by_moments` or not.
# * settings: from comparison_settings(), with `center` settled.
# * dominated: the members that call for advice.
# * moments: the members' joint ones, if those are worth having.
prepare_comparison <- function(kernels, against, entries, settings, pairs = "all", sizes = NULL,
                               arg = "kernels") {
  kernels <- named_members(kernels, arg)
  if (!is.null(against)) against <- named_members(against, "against")
  pairs <- list_pairs(names(kernels), names(against), pairs, length(entries), arg)
  members <- c(kernels, against)
  mention_preprocessing(members, pairs)
  comparison <- c(
    align_members(Map(as_member, members, names(members))),
    list(pairs = pairs, entries = entries, settings = settings)
  )
  sizes <- pmin(sizes %||% comparison$size, comparison$size)
  check_enough_stimuli(entries, min(sizes))
  settle_comparison(take_routes(comparison, max(sizes)), sizes)
}

check_enough_stimuli <- function(entries, stimuli) {
  for (name in names(entries)) {
    entry <- entries[[name]]
    least <- if (!is.null(entry$least_stimuli)) entry$least_stimuli(metric_parameter(entry))
    if (isTRUE(stimuli < least)) {
      fail("stimuli", "{.val {name}} needs at least {count_stimuli(least)}, not {stimuli}.")
    }
  }
}

# Checks the members' numbers against what the metrics need, and settles `center`.
settle_comparison <- function(comparison, sizes) {
  settings <- comparison$settings
  entries <- comparison$entries
  noise <- min(vapply(sizes, noise_share, 1, noise = settings$noise))
  valid <- unique(names(entries)[metric_field(entries, "needs") != "kernel"])
  if (length(valid) == 0) valid <- NULL
  comparison$facts <- comparison_facts(comparison, !is.null(valid))
  comparison$kernels <- check_members(comparison, valid, isTRUE(settings$center))
  means <- metric_field(entries, "mean")
  center <- if (any(metric_field(entries, "predictive"))) {
    check_predictions(comparison, noise, settings$center, settings$threads)
  } else if (any(means == "center")) {
    resolve_center(settings$center, centred_members(comparison))
  } else {
    isTRUE(settings$center)
  }
  if (any(drops_mean(entries, center))) check_centred_rounding(comparison, settings$threads)
  if (!isFALSE(settings$center)) warn_kept_means(comparison)
  comparison$settings$center <- center
  comparison$dominated <- name_dominated(dominated_members(comparison), comparison$pairs)
  if (any(is_own(entries))) comparison$settings$own_seed <- keeping_random_state(draw_seeds(1))
  comparison
}

warn_kept_means <- function(comparison) {
  entries <- comparison$entries
  keeping <- names(entries)[metric_field(entries, "mean") == "kept" & !is_own(entries)]
  # With `center = TRUE` the facts of features say nothing of their mean.
  known <- is.null(comparison$settings$center) | !vapply(comparison$kernels, is_representation, NA)
  centred <- centred_members(comparison)[known]
  if (length(keeping) > 0 && any(centred) && !all(centred)) {
    caution("center", c(
      "{.val {keeping}} never centres, but {.val {names(which(centred))[1]}} is centred and
       {.val {names(which(!centred))[1]}} is not, and that alone sets them apart.",
      i = "Centre all features beforehand, or accept this with {.code center = FALSE}."
    ))
  }
}

name_dominated <- function(found, pairs) {
  own <- if (is.null(pairs$against)) "both" else "from"
  c(found, list(
    kernel = c(pairs$kernels, pairs$against)[found$position],
    side = c(own, "to")[1 + (found$position > length(pairs$kernels))]
  ))
}

comparison_facts <- function(comparison, must_be_valid) {
  members <- comparison$kernels
  threads <- comparison$settings$threads
  drop_mean <- isTRUE(comparison$settings$center)
  if (is.null(comparison$moments) && all(vapply(members, has_kernel, NA))) {
    return(inspect_members(members, drop_mean, if (must_be_valid) "check" else "skip", threads))
  }
  join_facts(lapply(seq_along(members), function(k) {
    if (!is.null(comparison$moments)) {
      moment_facts(take_moments(comparison$moments, k), drop_mean)
    } else if (any(by_moments(comparison$entries))) {
      moment_facts(moments_of(members[k], threads), drop_mean)
    } else {
      summed_facts(members[[k]], names(members)[k], drop_mean)
    }
  }))
}

# For each metric, whether it leaves the features' mean out.
drops_mean <- function(entries, center) {
  means <- metric_field(entries, "mean")
  means == "ignored" | (means == "center" & center)
}
