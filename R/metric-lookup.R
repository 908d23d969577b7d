# From what users pass as `metrics`, or what a table holds, to entries. An entry is a metric as R
# sees it: what src/core/metrics/registry.h declares, or the like for a user's own.

# The table is built once, since that takes longer than comparing two small kernels.
built_in_metrics <- local({
  table <- NULL
  by_name <- function(entries) stats::setNames(entries, metric_field(entries, "built_in"))
  function() table <<- table %||% by_name(core_metrics())
})

# A list of entries, named as in the column `metric` of results.
find_metrics <- function(metrics, arg = "metrics") {
  check_metric_list(metrics, arg)
  table <- built_in_metrics()
  if (is.character(metrics) && all(metrics %in% names(table))) {
    return(table[unique(metrics)])
  }
  metrics <- unique(metric_list(metrics))
  entries <- lapply(metrics, function(one) {
    if (inherits(one, "repcompare_metric") && !is.null(one$compare)) {
      return(own_entry(one))
    }
    name <- metric_name(one)
    found <- if (rlang::is_string(name)) built_in_metric(name, table)
    found %||% refuse_metric(one, names(table), arg)
  })
  names(entries) <- vapply(metrics, metric_name, "")
  again <- duplicated(names(entries))
  if (any(again & is_own(entries))) {
    fail("names", "Two different metrics are named {.val {names(entries)[again][1]}}.")
  }
  entries[!again]
}

# For arguments that take a single metric.
find_metric <- function(metric, arg = "metric") {
  if (length(metric_list(metric)) != 1) refuse_argument(metric, "a single metric", arg)
  find_metrics(metric, arg)
}

check_metric_list <- function(metrics, arg) {
  if (length(metrics) == 0 || !(is.list(metrics) || is.character(as_text(metrics)))) {
    refuse_argument(metrics, "the names of metrics", arg)
  }
  if (rlang::is_bare_list(metrics) && is.function(metrics[["compare"]])) {
    fail("argument", "{.fn c} has taken a metric in {.arg {arg}} apart: join them with {.fn list}.")
  }
}

refuse_metric <- function(value, known, arg) {
  if (!is.character(value)) {
    refuse_argument(value, "names of metrics, or results of metric() and new_metric()", arg)
  }
  check_choice(value, known, arg)
}

metric_name <- function(metric) if (inherits(metric, "repcompare_metric")) metric$name else metric

# NULL for a name that is not built in. The name may end in a parameter, as metric() writes it.
built_in_metric <- function(name, table = built_in_metrics()) {
  if (name %in% names(table)) {
    return(table[[name]])
  }
  parts <- regmatches(name, regexec("^(\\w+)\\((\\w+) = ([-+.e0-9]+)\\)$", name))[[1]]
  entry <- if (parts[2] %in% names(table)) table[[parts[2]]]
  if (parts[3] %in% names(entry$parameters)) {
    entry$parameters[[parts[3]]] <- suppressWarnings(as.double(parts[4]))
    check_parameter(entry$parameters[[parts[3]]], parts[3])
    entry$label <- sprintf("%s (%s = %s)", entry$label, parts[3], parts[4])
    entry
  }
}

own_entry <- function(metric) {
  usual <- list(upper = Inf, mean = "kept", predictive = FALSE, sampled = FALSE, from_span = FALSE)
  utils::modifyList(c(usual, own = TRUE), unclass(metric))
}

is_own <- function(entries) vapply(entries, function(entry) isTRUE(entry$own), NA)

# What a result keeps of metrics whose name does not say it all: redefined ones and its user's own.
# The function is kept as text, because its environment may hold any amount of data.
metrics_to_store <- function(entries) {
  own <- lapply(entries[is_own(entries)], function(entry) {
    c(entry[intersect(c("label", "lower", "upper", "chance"), names(entry))],
      code = deparse1(entry$compare)
    )
  })
  kept <- c(own, current_definitions[names(current_definitions) %in% names(entries)])
  if (length(kept) > 0) kept
}

# The entries for the `metrics` of a table. Of one whose definition was lost only the name is known.
stored_metrics <- function(x, metrics = x[["metric"]]) {
  table <- c(superseded_metrics(x), built_in_metrics(), contrast_metric())
  stored <- attr(x, "metrics", exact = TRUE)
  metrics <- unique(as.character(metrics[!is.na(metrics)]))
  lapply(stats::setNames(nm = metrics), function(name) {
    unknown <- list(label = name, lower = -Inf)
    found <- if (is.null(stored[[name]]$label)) built_in_metric(name, table)
    found %||% own_entry(stored[[name]] %||% unknown)
  })
}

# Names that a user picked from `known`, as text or as metrics.
check_metrics <- function(metrics, known, arg) {
  check_metric_list(metrics, arg)
  unique(vapply(metric_list(metrics), \(one) check_choice(metric_name(one), known, arg), "",
    USE.NAMES = FALSE
  ))
}

metric_field <- function(entries, field) unlist(lapply(entries, `[[`, field))

# A field of each of the names `metrics`, which occur in the table `x` or are built in.
stored_field <- function(metrics, field, x = NULL) {
  unname(metric_field(stored_metrics(x, metrics), field)[as.character(metrics)])
}

metric_label <- function(metrics, x = NULL) stored_field(metrics, "label", x)

upper_limit <- function(metrics, x = NULL) stored_field(metrics, "upper", x)

clip_to_range <- function(values, metrics, x = NULL) {
  widest <- vapply(stored_metrics(x, metrics), \(one) max(one$upper, one$indefinite_upper), 1)
  pmin(pmax(values, stored_field(metrics, "lower", x)), unname(widest[as.character(metrics)]))
}

is_sampled <- function(entries, settings) {
  settings$method != "exact" & metric_field(entries, "sampled")
}
