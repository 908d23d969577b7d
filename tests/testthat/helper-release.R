release_fixture <- function(..., release = 1) {
  testthat::test_path("fixtures", paste0("release-", release), ...)
}

stored_results <- function(release) {
  files <- list.files(release_fixture(release = release), "[.]rds$", full.names = TRUE)
  lapply(setNames(files, sub("[.]rds$", "", basename(files))), readRDS)
}

release_features <- function() {
  layer <- function(k) {
    values <- sin(outer(1:12, 1:4)) + cos(outer((1:12)^2, k + 1:4)) * k / 4
    `rownames<-`(values, c(letters[1:11], "caf\u00e9"))
  }
  lapply(c("net/early" = 1, "net/late" = 2, other = 3), layer)
}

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

# The same for release 3.0.
release_3_results <- function() {
  withr::local_seed(1)
  features <- release_features()
  kernels <- lapply(features, tcrossprod)
  stimuli <- rep(rownames(features[[1]]), 4)
  runs <- rep(1:4, each = 12)
  trials <- lapply(1:4, function(subject) {
    signal <- features[[2]][stimuli, ] %*% cos(outer(1:4, subject + 1:5))
    unname(outer(signal, c(0, 1, 1)) + sin(subject * seq_len(48 * 15)^2))
  })
  subjects <- lapply(trials, crossvalidated_kernel, stimuli, runs)
  in_time <- crossvalidated_kernel(trials[[1]], stimuli, runs, sites = "time")
  aligned <- jackknife(kernels[1], kernels[2:3], "alignment_distance")
  fit <- fit_readout(kernels, trials[[1]][, , 2], stimuli, folds = 3, combine = TRUE)
  list(
    aligned = aligned,
    matches = best_matches(aligned),
    ranking = rank_models(kernels[1:2], subjects, control = kernels[3]),
    sites = compare_sites(kernels, in_time),
    searchlight = searchlight(kernels, trials[[1]], stimuli, runs, permutations = 19),
    evidence = compare_evidence(kernels, trials, stimuli, runs, permutations = 19),
    discounted = compare_evidence(kernels, trials[[1]][, rep(1:5, 3), 2], stimuli, runs),
    readout = fit,
    readouts = compare_readouts(fit, 1:3),
    stability = stability(kernels, NULL, 6, 20, c("tvd", "cka_distance"), method = "exact")
  )
}

released_functions <- function(release) {
  functions <- new.env()
  sys.source(release_fixture("signatures.txt", release = release), functions)
  as.list(functions)
}
