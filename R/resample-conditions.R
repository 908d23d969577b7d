#' Do these conditions differ?
#'
#' Tests whether runs that were trained under the same condition, such as several seeds of one
#' optimiser, are nearer to one another than to the runs of other conditions. Distances that share a
#' run are not independent, so the test shuffles the labels among whole runs. It tries every
#' relabelling if there are few enough, and is then exact.
#'
#' @section Runs and layers:
#' A run is one kernel, or all those whose names start with its name and a `/`, as in
#' `"seed1/layer3"` or `"adam/seed1/step100"`. Each layer or checkpoint that all runs have is tested
#' on its own, against the same one in the other runs and under the same relabellings. The smallest
#' `p_adjusted` says whether the conditions differ anywhere.
#'
#' @section Method:
#' The statistic is the dispersion within conditions of Rizzo and Székely (2010): the distances
#' within each condition, summed and divided by its number of runs. It notices conditions that
#' differ in spread as well as in place, so a small p-value may mean that one condition's runs vary
#' more; [plot_map()] shows which it is.
#'
#' `p_adjusted` compares each layer's standardised statistic with the most extreme over all layers,
#' which bounds the chance of any false finding where the conditions do not differ.
#'
#' Few runs cannot give a small p-value: three against three reach 0.1, and four against four 0.029.
#' The test holds for these stimuli only; [jackknife()] says how distances would change with others.
#'
#' @param x A table of [distances] between all the runs.
#' @param conditions A label for each run, in their order or [named by them][matching].
#' @param metric The metric to test. The default is the table's first.
#' @param permutations The largest number of relabellings. Random ones follow [set.seed()].
#' @param blocks Optionally, another label for each run. Only runs with the same label swap their
#'   conditions. Give the seeds here if the conditions share them, and so their initial weights.
#' @param ... Must be empty.
#' @return A data frame of class `repcompare_conditions`, which `plot()` draws. It has a row for
#'   each `layer` (`NA` if the runs have none), and these columns:
#' * `metric`, and its mean `within` and `between` conditions.
#' * `effect`: the share by which the dispersion within conditions falls short of chance. It is 0
#'   on average if conditions do not matter, and 1 if all runs of a condition are the same.
#' * `p_value`, and `p_adjusted`, which allows for the number of layers.
#'
#' Its attribute `smallest_p` is the smallest p-value that these runs could have given.
#' @references Rizzo, M. L. and Székely, G. J. (2010). DISCO analysis: a nonparametric extension of
#'   analysis of variance. *Annals of Applied Statistics*, 4, 1034-1055.
#' @seealso [plot_map()], which colours runs by their condition.
#' @examples
#' # Five runs of each of two conditions, which differ in their second layer alone.
#' inputs <- matrix(rnorm(30 * 10), 30)
#' conditions <- setNames(rep(c("relu", "tanh"), each = 5), paste0("run", 1:10))
#' kernels <- list()
#' for (run in names(conditions)) {
#'   first <- inputs %*% matrix(rnorm(10 * 100), 10)
#'   second <- if (conditions[run] == "relu") pmax(first, 0) else tanh(first)
#'   kernels[paste0(run, c("/first", "/second"))] <- lapply(list(first, second), linear_kernel)
#' }
#' distances <- compare_kernels(kernels, metrics = "cka_angle")
#' compare_conditions(distances, conditions)
#' plot_map(distances, conditions = conditions)
#' @export
compare_conditions <- function(x, conditions, metric = NULL, permutations = 9999, blocks = NULL,
                               ...) {
  check_dots(...)
  check_count(permutations, max = 1e6)
  x <- distance_rows(x)
  check_all_pairs(x, "The test")
  metric <- chosen_metric(x, metric)
  distances <- as.matrix(x, metric)
  kernels <- find_runs(rownames(distances), rlang::maybe_missing(conditions, NULL))
  kernels$block <- if (is.null(blocks)) 1 else label_kernels(kernels$name, blocks, "blocks")$label
  runs <- check_runs(unique(kernels[c("run", "condition", "block")]))
  layers <- shared_layers(kernels, runs$run)
  matrices <- lapply(layers, layer_distances, distances, kernels, runs$run)

  dealt <- relabellings(as.integer(runs$condition), runs$block, permutations)
  dispersions <- vapply(matrices, within_dispersion, numeric(ncol(dealt)), dealt)
  columns <- c(
    list(layer = layers, metric = rep(metric, length(layers))),
    condition_effects(matrices, dispersions[1, ], runs), dispersion_p_values(dispersions)
  )
  new_result(columns, "repcompare_conditions", list(
    settings = attr(x, "settings"), metrics = attr(x, "metrics"),
    conditions = stats::setNames(runs$condition, runs$run), blocks = length(unique(runs$block)),
    relabellings = ncol(dealt), exact = attr(dealt, "exact"), smallest_p = smallest_p_value(dealt),
    notes = table_advice(x[x$metric == metric, ])
  ))
}

check_runs <- function(runs) {
  if (anyDuplicated(runs$run)) fail("argument", "{.arg blocks} must give each run one label.")
  if (nlevels(runs$condition) < 2 || !anyDuplicated(runs$condition)) {
    fail("argument", "The test needs at least two conditions and more runs than conditions, not
                      {nlevels(runs$condition)} and {nrow(runs)}.")
  }
  if (!anyDuplicated(unique(runs[c("condition", "block")])$block)) {
    fail("argument", "None of {.arg blocks} has runs of different conditions to swap.")
  }
  runs
}

shared_layers <- function(kernels, runs) {
  layers <- unique(kernels$layer)
  shared <- tabulate(match(kernels$layer, layers)) == length(runs)
  if (!any(shared)) fail("names", "The runs have no layer's name in common.")
  if (!all(shared)) notify("layers", "Left out {.val {layers[!shared]}}, which some runs lack.")
  layers[shared]
}

layer_distances <- function(layer, distances, kernels, runs) {
  kernels <- kernels[kernels$layer %in% layer, ]
  names <- kernels$name[match(runs, kernels$run)]
  distances <- `diag<-`(distances[names, names], 0)
  if (!all(is.finite(distances))) {
    fail("undefined", "The table has no finite distance between {.val {rev(names[pair])}}.",
      .envir = rlang::env(pair = arrayInd(which.min(is.finite(distances)), dim(distances)))
    )
  }
  distances
}

# For each column of labels in `dealt`.
within_dispersion <- function(distances, dealt) {
  by_condition <- lapply(unique(dealt[, 1]), function(condition) {
    members <- (dealt == condition) + 0
    colSums(members * matrix_product(distances, members, thread_count())) / sum(members[, 1]) / 2
  })
  Reduce(`+`, by_condition)
}

condition_effects <- function(matrices, dispersions, runs) {
  same <- outer(runs$condition, runs$condition, "==")
  weights <- chance_weights(runs$condition, runs$block)
  chance <- vapply(matrices, function(distances) sum(weights * distances) / 2, 1)
  list(
    within = vapply(matrices, function(distances) mean(distances[same & !diag(nrow(same))]), 1),
    between = vapply(matrices, function(distances) mean(distances[!same]), 1),
    effect = ifelse(chance > 0, 1 - dispersions / chance, NA_real_)
  )
}

# The weight of each pair of runs in the dispersion, on average over all relabellings.
chance_weights <- function(conditions, blocks) {
  together <- outer(blocks, blocks, "==")
  size <- rowSums(together)
  Reduce(`+`, lapply(levels(conditions), function(condition) {
    count <- stats::ave(conditions == condition, blocks, FUN = sum)
    within_block <- count * (count - 1) / pmax(size * (size - 1), 1)
    ifelse(together, within_block, outer(count / size, count / size)) / sum(conditions == condition)
  }))
}

# `dispersions` has a column for each layer, and the given labelling in its first row.
dispersion_p_values <- function(dispersions) {
  # Differences that are mere rounding are ties, also in a layer that is the same in all runs.
  spread <- pmax(apply(dispersions, 2, stats::sd), 1e-5 * abs(colMeans(dispersions)), 1e-7)
  scores <- scale(dispersions, scale = spread)
  bounds <- scores[1, ] + 1e-7
  lowest <- apply(scores, 1, min)
  list(
    p_value = rowMeans(t(scores) <= bounds),
    p_adjusted = vapply(bounds, function(bound) mean(lowest <= bound), 1)
  )
}

#' @export
print.repcompare_conditions <- function(x, n = 20, digits = 3, ...) {
  sizes <- table(attr(x, "conditions"))
  counts <- vapply(sizes, count_of, "", "run")
  header <- c(
    paste("Conditions:", toString(sprintf("%s (%s)", names(sizes), counts))),
    paste("Runs:", first_few(names(attr(x, "conditions")))),
    if (!is.null(attr(x, "settings"))) paste("Distances:", format_settings(x))
  )
  shown <- as.data.frame(x)
  if (all(is.na(x$layer))) shown[c("layer", "p_adjusted")] <- NULL
  footer <- c(relabelling_note(x), "effect is 0 at chance, and 1 if a condition's runs are equal.")
  footer <- wrap_footer(c(footer, attr(x, "notes"), definition_note(x)))
  print_result(shown, header, footer, n, digits)
  invisible(x)
}

relabelling_note <- function(x) {
  smallest <- attr(x, "smallest_p")
  paste0(
    "p from ", if (attr(x, "exact")) "all " else "a sample of ",
    format_count(attr(x, "relabellings")), " relabellings of whole runs",
    if (attr(x, "blocks") > 1) " within blocks", "; it cannot be below ", signif(smallest, 2), ".",
    if (smallest > 0.05 && attr(x, "exact")) " It takes more runs to show a difference."
  )
}
