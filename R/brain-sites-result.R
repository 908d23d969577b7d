# The tables of compare_sites(), searchlight() and test_sites().

# Each column of `values` has the sites varying fastest.
site_table <- function(sites, models, entries, values, space) {
  places <- if (!is.null(space)) apply_affine(space$affine, voxel_places(sites))
  where <- list(site = sites, x = places[, 1], y = places[, 2], z = places[, 3])
  columns <- c(lapply(Filter(length, where), rep, length(models)), list(
    model = rep(models, each = length(sites)),
    metric = rep(names(entries), length(sites) * length(models))
  ), values)
  new_result(columns, "repcompare_sites", list(metrics = metrics_to_store(entries), space = space))
}

with_tests <- function(table, tests, settings, clusters, threshold) {
  settings$threshold <- if (!is.null(clusters$links)) threshold
  settings$in_time <- clusters$in_time
  about <- c(provenance(table), list(settings = settings))
  new_result(c(table, tests), c("repcompare_site_tests", "repcompare_sites"), about)
}

# Sites x models, for a column of a table of sites.
site_matrix <- function(x, column, sites = unique(x$site), models = unique(x$model)) {
  values <- matrix(NA_real_, length(sites), length(models))
  dimnames(values) <- list(label_text(sites), models)
  cells <- match(x$site, sites) + length(sites) * (match(x$model, models) - 1)
  twice <- anyDuplicated(cells)
  if (twice > 0) {
    fail("argument", "The table has several rows for {.val {x$model[twice]}} at site
                      {.val {x$site[twice]}}: keep one.")
  }
  values[cells] <- x[[column]]
  values
}

#' @export
as.matrix.repcompare_sites <- function(x, column = "estimate", ...) {
  check_dots(...)
  x <- plain_rows(x)
  site_matrix(x, check_choice(column, setdiff(names(Filter(is.numeric, x)), "site")))
}

#' @export
print.repcompare_sites <- function(x, n = 20, digits = 4, ...) {
  undefined <- length(unique(x$site[is.na(x$estimate)]))
  footer <- c(
    if (undefined > 0) paste(count_of(undefined, "site"), "without a score."),
    "Scores of one subject, without their uncertainty: see searchlight() and test_sites()."
  )
  print_sites(x, paste("Scores at", format_sites(x)), footer, n, digits)
}

# A map's first rows are a corner of the brain, so its best ones are shown instead.
print_sites <- function(x, header, footer, n, digits) {
  if (is.null(attr(x, "space")) || length(lost_columns(x)) > 0 || nrow(x) < 2) {
    return(print_result(x, header, footer, n, digits))
  }
  gains <- advantage(x$estimate, stored_metrics(x)[[1]])
  best <- order(x[["p_adjusted"]] %||% -gains, -gains)
  print_result(x[best, ], paste0(header, ", best first"), footer, n, digits)
  invisible(x)
}

format_sites <- function(x) {
  chance <- metric_field(stored_metrics(x), "chance")
  toString(c(count_of(length(unique(x$site)), "site"), sprintf("chance is %g", unique(chance))))
}

#' @export
print.repcompare_site_tests <- function(x, n = 10, digits = 3, ...) {
  settings <- result_attributes(x)$settings
  if (is.null(settings)) {
    return(print(as.data.frame(x)))
  }
  header <- paste("Tests of", count_of(settings$subjects, "subject"), "at", format_sites(x))
  found <- if (length(lost_columns(x)) == 0) site_findings(plain_rows(x), settings)
  print_sites(x, header, c(found, site_test_notes(settings)), n, digits)
}

# A line for each model.
site_findings <- function(x, settings) {
  tested <- as.data.frame(x)[!is.na(x$p_adjusted), ]
  describe_model <- function(rows) {
    clusters <- split(rows$site, replace(rows$cluster, rows$p_cluster >= 0.05, NA))
    extents <- vapply(clusters, format_cluster, "", settings$in_time)
    paste0(
      rows$model[1], ": p < 0.05 at ", count_of(sum(rows$p_adjusted < 0.05), "site"),
      if (!is.null(settings$threshold)) paste(" and in", count_of(length(clusters), "cluster")),
      if (length(clusters) > 0) paste0(" (", first_few(extents), ")")
    )
  }
  vapply(split(tested, in_given_order(tested$model)), describe_model, "", USE.NAMES = FALSE)
}

format_cluster <- function(sites, in_time) {
  if (!in_time) {
    return(count_of(length(sites), "site"))
  }
  format_ends(if (is.numeric(sites)) signif(range(sites), 6) else sites[c(1, length(sites))])
}

site_test_notes <- function(settings) {
  c(
    sprintf(
      "Better than %s? One-sided and family-wise over sites and models, by %s %s.",
      settings$versus %||% "chance", format_count(settings$flips),
      settings$draws_are %||% "sign flips"
    ),
    if (isTRUE(settings$with_contrast)) "Each p-value must hold by the contrast too.",
    if (settings$flips <= 20) "So few subjects or permutations cannot give a p-value below 0.05.",
    if (is.null(settings$threshold)) {
      "For clusters, give neighbours."
    } else {
      "A cluster's edges are no onset or border."
    }
  )
}
