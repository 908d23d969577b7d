# Programs written for a release keep running, and find the same classes, parts and columns. A value
# or a default may be corrected, so those are held to independent references in the other tests.

# A result of every class. Release 1.0 wrote each to its fixture with saveRDS().
release_results <- function() {
  withr::local_seed(1)
  features <- release_features()
  kernels <- lapply(features, tcrossprod)
  metrics <- c("tvd", "cka_distance")
  distances <- compare_kernels(kernels, metrics = metrics, method = "exact")
  run <- stability(kernels, NULL, c(4, 8), repeats = 5, metrics, method = "exact")
  subjects <- c(kernels[2:3], list(blend = kernels[[2]] + kernels[[3]]))
  responses <- features[[2]] %*% cos(outer(1:4, 1:6)) + sin(outer((1:12)^3, 1:6)) / 2
  list(
    distances = distances,
    intervals = confint(distances),
    stability = run,
    stability_table = stability_table(run),
    baseline = permutation_baseline(kernels, NULL, metrics, 19, method = "exact"),
    group = compare_group(kernels[1], subjects, metrics, 19, method = "exact"),
    jackknife = jackknife(kernels, NULL, metrics),
    jackknife_difference = jackknife_difference(kernels, 1:2, c(1, 3), metrics),
    power = readout_power(kernels, readouts = 1:2, method = "exact"),
    power_needed = readouts_needed(kernels, accuracy = 0.999),
    selection = select_stimuli(kernels, 4),
    evidence = compare_evidence(kernels, responses),
    sampled = compare_kernels(kernels[1], kernels[2:3], "tvd")
  )
}

# An object of every class that release 2.0 added or gave new parts, stored in the same way.
release_2_results <- function() {
  withr::local_seed(1)
  features <- release_features()
  kernels <- lapply(features, tcrossprod)
  norms <- function(x, y) 1 - stats::cor(diag(x), diag(y))
  environment(norms) <- baseenv()
  own <- new_metric("norms", norms, "Lengths of patterns", range = c(0, 2))
  metrics <- list("alignment_distance", metric("jaccard_distance", k = 3), own)

  stimuli <- rep(rownames(features[[1]]), 3)
  runs <- rep(1:3, each = 12)
  trials <- lapply(1:6, function(subject) {
    signal <- features[[2]][stimuli, ] %*% cos(outer(1:4, subject + 1:5))
    unname(outer(signal, c(0, 1, 1)) + sin(subject * seq_len(36 * 15)^2))
  })
  subjects <- lapply(trials, crossvalidated_kernel, stimuli, runs)
  sites <- lapply(trials, function(responses) {
    compare_sites(kernels, crossvalidated_kernel(responses, stimuli, runs, sites = "time"))
  })
  between_runs <- compare_kernels(subjects, metrics = "cka_distance")
  list(
    representation = as_representation(features[[1]], "cosine", standardize = TRUE),
    metric = metrics[[2]],
    own_metric = own,
    matched = compare_kernels(kernels[1:2], kernels[2:3], metrics, pairs = "matched"),
    advised = compare_features(lapply(features, `+`, 9), "tvd", method = "exact"),
    jackknife = jackknife(kernels[1], kernels[2:3], metrics),
    baseline = permutation_baseline(kernels, NULL, metrics[1], 19, keep_null = TRUE),
    description = describe_kernels(kernels),
    explanation = explain_distance(kernels[[1]], kernels[[2]]),
    conditions = compare_conditions(between_runs, rep(c("odd", "even"), 3)),
    ranking = rank_models(kernels, subjects),
    sites = sites[[1]],
    site_tests = test_sites(sites, "time"),
    evidence = compare_evidence(kernels[-2], trials, stimuli, runs,
      mixture = TRUE, permutations = 3
    )
  )
}

# `before` may lack parts that were added since.
expect_same_shape <- function(now, before, label) {
  if (!is.list(before) || is.null(names(before))) {
    return(testthat::expect_identical(mode(now), mode(before), label = label))
  }
  testthat::expect_identical(class(now)[1], class(before)[1], label = label)
  for (part in names(before)) expect_same_shape(now[[part]], before[[part]], paste(label, part))
}

released_functions <- function(release) {
  functions <- new.env()
  sys.source(release_fixture("signatures.txt", release = release), functions)
  as.list(functions)
}

test_that("released arguments keep their names and places, and optional ones stay optional", {
  is_optional <- function(fun) {
    arguments <- as.list(formals(fun))
    !vapply(arguments[names(arguments) != "..."], rlang::is_missing, NA)
  }
  released <- c(released_functions(1), released_functions(2))
  names(released)[names(released) == "representation"] <- "as_representation"
  expect_length(released, 33 + 43)
  for (k in seq_along(released)) {
    before <- is_optional(released[[k]])
    now <- is_optional(getExportedValue("repcompare", names(released)[k]))[seq_along(before)]
    expect_identical(now | before, now, label = names(released)[k])
    expect_named(now, names(before), label = names(released)[k])
  }
})

test_that("the calls that made the stored results give results of the same shape", {
  expect_same_shape(release_results(), stored_results(1), "1.0")
  results <- Filter(function(x) !inherits(x, "repcompare_representation"), stored_results(2))
  expect_same_shape(release_2_results(), results, "2.0")
})

test_that("the paper's distances, and their intervals, can be set beside the stored ones", {
  kernels <- lapply(release_features(), tcrossprod)
  metrics <- c("tvd", "cka_distance")
  stored <- stored_results(1)
  distances <- compare_kernels(kernels, metrics = metrics, method = "exact")
  expect_near(distances$estimate, stored$distances$estimate, 1e-7)
  expect_near(jackknife(kernels, NULL, metrics)$upper, stored$jackknife$upper, 1e-6)
})
