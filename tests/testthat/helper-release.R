release_fixture <- function(...) testthat::test_path("fixtures", "release-1", ...)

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
