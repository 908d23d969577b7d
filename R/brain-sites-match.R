# Which of several subjects' sites are the same: by place, by name, or else by position.

# `estimates` and any `contrasts` have a column per subject, and a row for each of the `sites` of
# each of the `models`.
stack_sites <- function(scores) {
  is_table <- function(x) is.data.frame(x) && all(site_columns %in% names(x)) && nrow(x) > 0
  if (!rlang::is_bare_list(scores) || length(scores) < 2 || !all(vapply(scores, is_table, NA))) {
    refuse_argument(scores, "a list of two or more subjects' results of compare_sites()", "scores")
  }
  scores <- with_distinct_alignments(lapply(scores, plain_rows))
  distinct <- function(column) lapply(scores, function(x) unique(as_text(x[[column]])))
  entries <- stored_metrics(scores[[1]], unlist(distinct("metric")))
  if (length(entries) > 1 || is.null(entries[[1]]$chance)) {
    fail("metric", "{.arg scores} must hold one metric with a built-in chance level, not
                    {.val {names(entries)}}.")
  }
  given <- distinct("site")
  matched <- match_sites(given, Map(space_of, scores, given))
  sites <- unique(unlist(matched$sites))
  models <- unique(unlist(distinct("model")))
  rename <- function(x, old, new) replace(x, "site", list(new[match(x$site, old)]))
  scores <- Map(rename, lapply(scores, as.data.frame), given, matched$sites)
  stack <- function(column) {
    if (all(vapply(scores, rlang::has_name, NA, column))) {
      do.call(cbind, lapply(scores, function(x) c(site_matrix(x, column, sites, models))))
    }
  }
  list(
    estimates = stack("estimate"), contrasts = stack("contrast"), sites = sites, models = models,
    entries = entries, space = matched$space, same_order = length(unique(matched$sites)) == 1
  )
}

site_columns <- c("site", "model", "metric", "estimate")

# Gives each subject's `sites` labels that mean the same for all, in a `space` if they have one.
match_sites <- function(sites, spaces) {
  known <- unique(Filter(Negate(is.null), spaces))
  matched <- if (length(known) > 1) {
    in_one_space(sites, spaces)
  } else {
    check_numbered_sites(sites)
    if (any(vapply(sites, is.character, NA))) sites <- lapply(sites, plain_names)
    list(sites = sites, space = if (are_voxel_names(unlist(sites))) known[1][[1]])
  }
  if (!anyDuplicated(unlist(matched$sites))) {
    fail("sites", c(
      "The subjects' sites all have different names, such as {.val {matched$sites[[1]][1]}} and
       {.val {matched$sites[[2]][1]}}.",
      i = "Give the same place or time the same name in all subjects."
    ))
  }
  matched
}

# Sites that site_labels() only counted mean the same for all subjects only if all have as many.
check_numbered_sites <- function(sites) {
  counted <- Filter(function(own) is.integer(own) && only_count(own), sites)
  common <- Reduce(intersect, counted)
  if (length(counted) > 0 && !all(unlist(sites) %in% common)) {
    fail("sites", c(
      "The subjects' sites differ (there are {first_few(lengths(sites))}), and some have no names
       that say which are the same.",
      i = "Name them by their places or times, or use {.fn searchlight}. If the numbers do stand for
           the same sites, make each subject's {.field site} a double."
    ))
  }
}

# The first subject's grid, enlarged to hold everyone's voxels.
in_one_space <- function(sites, spaces) {
  space <- spaces[[1]]
  move <- function(own, from) move_places(voxel_places(own), from, space)
  places <- if (all(lengths(spaces) > 0)) Map(move, sites, spaces)
  if (is.null(places) || !all(vapply(places, are_on_grid, NA))) {
    fail("space", c(
      "The subjects' voxels lie on different grids, so their sites cannot be paired.",
      i = "Bring the responses into a common space first."
    ))
  }
  ends <- apply(rbind(0, space$size - 1, round(do.call(rbind, places))), 2, range)
  space$affine[1:3, 4] <- apply_affine(space$affine, ends[1, , drop = FALSE])
  space$size <- ends[2, ] - ends[1, ] + 1
  list(sites = lapply(places, \(own) voxel_names(sweep(round(own), 2, ends[1, ]))), space = space)
}
