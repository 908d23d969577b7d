# How tables gain rows without claiming settings that some of those rows lack.

# Rows that were made in different ways have no settings in common, so they become a plain table.
#' @export
rbind.repcompare_result <- function(...) {
  parts <- Filter(Negate(is.null), list(...))
  is_table <- !rlang::names2(parts) %in% names(formals(rbind.data.frame))
  parts[is_table] <- with_distinct_alignments(parts[is_table])
  joined <- do.call(rbind, lapply(parts, function(x) if (is.data.frame(x)) as.data.frame(x) else x))
  as_result(joined, pooled_attributes(parts[is_table]))
}

# The attributes that describe the rows of all `tables`, or NULL if they were not made alike.
pooled_attributes <- function(tables) {
  about <- lapply(unname(tables), result_attributes)
  found <- function(name) lapply(about, `[[`, name)
  if_shared <- function(name) if (length(unique(found(name))) == 1) about[[1]][[name]]
  metrics <- do.call(c, found("metrics"))
  pooled <- list(
    kernels = unique(unlist(found("kernels"))), against = unique(unlist(found("against"))),
    metrics = metrics[!duplicated(names(metrics))],
    advice = unique(do.call(rbind, found("advice"))),
    pairs = if_shared("pairs") %||% if (all(vapply(tables, has_listed_pairs, NA))) "listed",
    rows = about[[1]]$rows
  )
  # Resamples from different calls do not pair up, since each call may have drawn its own.
  optional <- c("replicates", "mean_errors", "sides", "difference")
  pooled[optional] <- lapply(optional, if_shared)
  rest <- lapply(about, function(part) {
    c(part[sort(setdiff(names(part), names(pooled)))], square = is.null(part$against))
  })
  if (length(unique(rest)) == 1 && identical(pooled$metrics[names(metrics)], metrics)) {
    c(about[[1]][setdiff(names(about[[1]]), names(pooled))], pooled)
  }
}

# Changing cells or columns is an edit, which keeps the settings. Whole rows must vouch for theirs.
#' @export
`[<-.repcompare_result` <- function(x, i, j, value) {
  if (inherits(value, "repcompare_result")) {
    tables <- with_distinct_alignments(list(x, value))
    x <- tables[[1]]
    value <- tables[[2]]
  }
  changed <- NextMethod()
  brings_rows <- is.data.frame(value) || (is.list(value) && nargs() == 4 && !missing(i))
  if (inherits(value, "repcompare_result")) {
    as_result(changed, pooled_attributes(list(x, value)) %||% without_settings(x))
  } else if (brings_rows || nrow(changed) > nrow(x)) {
    restore_result(changed, x)
  } else {
    changed
  }
}

# `data` was made from the table `template`, and perhaps from others that are not to be seen here.
#' @rawNamespace S3method(dplyr::dplyr_reconstruct, repcompare_result, restore_result)
restore_result <- function(data, template) {
  data <- bare_frame(data)
  if (old_alignment %in% data[["metric"]]) template <- with_current_definitions(template)
  numbers <- intersect(attr(template, "columns"), names(Filter(is.double, as.list(template))))
  is_known <- function(column) all(data[[column]] %in% c(template[[column]], NA))
  own_rows <- nrow(data) <= nrow(template) && all(vapply(numbers, is_known, NA))
  as_result(data, if (own_rows) result_attributes(template) else without_settings(template))
}

#' @rawNamespace S3method(dplyr::dplyr_col_modify, repcompare_result, modify_columns)
modify_columns <- function(data, cols) {
  as_result(dplyr::dplyr_col_modify(bare_frame(data), cols), result_attributes(data))
}

# vctrs restores to a table without rows only once it has found all its inputs to be made alike.
#' @rawNamespace S3method(vctrs::vec_restore, repcompare_result, restore_vector)
restore_vector <- function(x, to, ...) {
  x <- vctrs::vec_restore(x, bare_frame(to))
  if (nrow(to) == 0) as_result(x, result_attributes(to)) else restore_result(x, to)
}

# vctrs and dplyr bind tables whose attributes differ, as those of two versions do, by way of plain
# tables. Their casts know no inheritance, so each class that can hold the alignment is listed.
#' @evalNamespace cast_registrations()
cast_to_plain <- function(x, to, ...) {
  vctrs::vec_cast(bare_frame(if (holds_old_alignment(x)) rename_old_alignment(x) else x), to, ...)
}

cast_registrations <- function() {
  classes <- c(
    "baseline", "conditions", "distances", "group", "intervals", "jackknife", "site_tests", "sites",
    "stability", "stability_table"
  )
  plain <- rep(c("data.frame", "tbl_df"), each = length(classes))
  sprintf("S3method(vctrs::vec_cast, %s.repcompare_%s, cast_to_plain)", plain, classes)
}
