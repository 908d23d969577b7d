#' Metrics with parameters, and metrics of your own
#'
#' `metric()` sets the parameter of one of the built-in [metrics], and `new_metric()` makes a metric
#' of any function of two kernels. Either serves wherever the name of a metric does, alone or in a
#' list with names and other metrics.
#'
#' Tables call a metric by its name, followed by its parameter unless that is the default, as in
#' `"jaccard_distance(k = 5)"`. That text stands for the metric too.
#'
#' Your own metric gets the two kernels as they were given, neither scaled nor centred, with their
#' stimuli in the same order. Resampling gives it their subsets, and an [as_representation()]
#' arrives as its [linear_kernel()]. It runs in R, on one thread or on the workers of a
#' [future::plan()]. Any random numbers that it draws follow [set.seed()].
#'
#' @param name For `metric()`, a name from [metrics]. For `new_metric()`, any other name.
#' @param ... For `metric()`, the parameter, by name. For `new_metric()`, must be empty.
#' @param compare A function of two kernels that returns one number, smaller for more similar
#'   kernels, or `NA` where the metric is undefined.
#' @param label What plots call the metric.
#' @param range The least and the largest possible value. Intervals stay within them.
#' @param needs `"kernel"` if any symmetric matrix will do, or `"valid_kernel"` to refuse those that
#'   are not positive semi-definite.
#' @param chance The metric's expected value for unrelated representations, if that is the same
#'   whatever their spectra. [rank_models()] needs it.
#' @return An object of class `repcompare_metric`, which can be stored with [saveRDS()].
#' @examples
#' kernels <- example_kernels()[c("resnet18/layer1.0", "resnet18/layer2.0")]
#' norms <- new_metric("norm_distance", \(x, y) 1 - cor(diag(x), diag(y)), range = c(0, 2))
#' compare_kernels(kernels, metrics = list("tvd", metric("jaccard_distance", k = 5), norms))
#' @export
metric <- function(name, ...) {
  if (missing(name)) fail("argument", "{.arg name} must name one of the built-in metrics.")
  table <- built_in_metrics()
  defaults <- table[[check_choice(as_text(name), names(table), "name")]]$parameters
  given <- list(...)
  if (length(given) > 1 || !all(rlang::names2(given) %in% names(defaults))) {
    fail("argument", "{.val {name}} takes {if (length(defaults) == 0) 'no' else 'only the named'}
                      parameter{paste0(sprintf(' `%s`', names(defaults)), collapse = '')}.")
  }
  for (parameter in names(given)) check_parameter(given[[parameter]], parameter)
  changed <- given[unlist(given) != unlist(defaults)]
  setting <- sprintf("(%s = %.15g)", names(changed), as.double(unlist(changed)))
  structure(list(name = paste0(name, setting)), class = "repcompare_metric")
}

check_parameter <- function(value, name) {
  if (name == "k") check_count(value, max = 1e9, arg = name)
  if (!is_number(value) || value <= 0) refuse_argument(value, "a number above 0", name)
}

#' @rdname metric
#' @export
new_metric <- function(name, compare, label = name, range = c(-Inf, Inf), needs = "kernel",
                       chance = NULL, ...) {
  check_dots(...)
  if (!nzchar(check_string(name)) || !is.null(built_in_metric(name))) {
    refuse_argument(name, "a name that no built-in metric has", "name")
  }
  if (!is.function(compare)) refuse_argument(compare, "a function of two kernels", "compare")
  if (!is.numeric(range) || length(range) != 2 || !isTRUE(range[1] < range[2])) {
    refuse_argument(range, "two rising numbers", "range")
  }
  if (!is.null(chance) && !is_number(chance)) refuse_argument(chance, "a number", "chance")
  structure(class = "repcompare_metric", list(
    name = name, compare = compare, label = check_string(label), lower = range[1], upper = range[2],
    needs = check_choice(needs, c("kernel", "valid_kernel")), chance = chance
  ))
}

#' @export
print.repcompare_metric <- function(x, ...) {
  entry <- find_metrics(x)[[1]]
  cat(sprintf("<metric %s: %s, from %g to %g>\n", x$name, entry$label, entry$lower, entry$upper))
  invisible(x)
}

# Joins metrics and names in a list, where c() would take the metrics apart.
#' @export
c.repcompare_metric <- function(...) unlist(lapply(list(...), metric_list), recursive = FALSE)

metric_list <- function(metrics) {
  if (inherits(metrics, "repcompare_metric")) list(metrics) else as.list(as_text(metrics))
}
