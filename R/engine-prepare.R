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
