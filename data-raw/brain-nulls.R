# How often rank_models() and compare_group() find something in noise as experiments have it.
# vignette("brains") shows the result. From the package's folder, in about eight minutes:
#   Rscript data-raw/brain-nulls.R
library(repcompare)

subjects <- 16
voxels <- 30
runs <- 4
category <- rep(c(1, -1), each = 6)
layers <- example_kernels()[c("resnet18/maxpool", "resnet18/fc")]
models <- c(list(category = tcrossprod(category)), lapply(layers, \(k) unname(k[1:12, 1:12])))

# `order()` gives the stimuli of a run, and `spread` each one's noise. Neighbouring trials correlate
# by `serial`, and neighbouring voxels by `spatial`.
design <- function(order = \() sample(12), spread = rep(1, 12), serial = 0, spatial = 0) {
  list(order = order, spread = spread, serial = serial, spatial = spatial)
}
designs <- list(
  "unequal repeats" = design(\() sample(c(rep(1:6, 3), 7:12))),
  "noisier conditions" = design(spread = rep(c(2, 1), each = 6)),
  "blocked order" = design(\() c(cbind(sample(6), 6 + sample(6))[, sample(2)]), serial = 0.5),
  "fixed order" = design(\() 1:12, serial = 0.5),
  "smooth noise" = design(\() 1:12, serial = 0.8, spatial = 0.8)
)

smoother <- function(size, correlation) chol(correlation^as.matrix(dist(seq_len(size))))

# A study's kernels. The subjects share their order of trials, and read out the features `signal`.
scan_subjects <- function(design, crossvalidated = TRUE, signal = matrix(0, 12, 1)) {
  stimuli <- c(replicate(runs, design$order()))
  per_run <- length(stimuli) / runs
  over_trials <- kronecker(diag(runs), smoother(per_run, design$serial))
  over_voxels <- smoother(voxels, design$spatial)
  trials <- replicate(subjects, {
    noise <- crossprod(over_trials, matrix(rnorm(length(stimuli) * voxels), ncol = voxels))
    weights <- matrix(rnorm(ncol(signal) * voxels), ncol = voxels)
    design$spread[stimuli] * noise %*% over_voxels + (signal %*% weights)[stimuli, ]
  })
  if (!crossvalidated) {
    of_means <- function(x) tcrossprod(unname(rowsum(x, stimuli)) / tabulate(stimuli))
    return(apply(trials, 3, of_means, simplify = FALSE))
  }
  # For speed, the subjects pass for the times of one recording.
  unname(crossvalidated_kernel(trials, stimuli, rep(seq_len(runs), each = per_run), sites = "time"))
}

ranking_alarms <- function(kernels, ..., tested = models) {
  ranking <- rank_models(tested, kernels, ...)
  chance <- ranking$settings$chance
  c(
    "beats chance" = any(ranking$models$p_adjusted < 0.05),
    "models differ" = any(ranking$differences$p_adjusted < 0.05),
    "interval misses" = mean(ranking$models$lower > chance | ranking$models$upper < chance),
    "ceiling beats chance" = ranking$ceiling$p_value < 0.05,
    "below the ceiling" = mean(ranking$models$p_ceiling < 0.05)
  )
}

group_alarms <- function(kernels, metric) {
  group <- compare_group(models, kernels, metric, 39,
    method = "exact", center = TRUE, identity = FALSE
  )
  found <- colMeans(group[c("p_value", "ceiling_p_value")] <= 0.05)
  setNames(found, c("beats chance", "ceiling beats chance"))
}

# Each runs one study of a design, and returns the alarms of several calls.
crossvalidated <- function(design) {
  kernels <- scan_subjects(design)
  layer <- models[[2]] / mean(diag(models[[2]]))
  of_layer <- scan_subjects(design, signal = 0.3 * t(chol(layer)))
  list(
    "defaults" = ranking_alarms(kernels),
    "over subjects" = ranking_alarms(kernels, over = "subjects"),
    "contrast, over subjects" = ranking_alarms(kernels, "contrast", over = "subjects"),
    "control, over subjects" =
      ranking_alarms(of_layer, over = "subjects", control = layer, tested = models[-2]),
    "one subject, over stimuli" = ranking_alarms(kernels[, , 1], over = "stimuli")[1:3],
    "compare_group(), RSA" = group_alarms(kernels, "rsa_distance")
  )
}

of_means <- function(design) {
  kernels <- scan_subjects(design, crossvalidated = FALSE)
  list(
    "means: defaults" = ranking_alarms(kernels),
    "means: over subjects" = ranking_alarms(kernels, over = "subjects"),
    "means: debiased CKA, over subjects" =
      ranking_alarms(kernels, "debiased_cka_distance", over = "subjects"),
    "means: compare_group(), TVD" = group_alarms(kernels, "tvd")
  )
}

rates <- function(name, study, studies) {
  set.seed(match(name, names(designs)))
  alarms <- replicate(studies, study(designs[[name]]), simplify = FALSE)
  calls <- rep(names(alarms[[1]]), lengths(alarms[[1]]))
  alarms <- sapply(alarms, function(one) unlist(unname(one)))
  print(data.frame(
    call = calls, check = rownames(alarms), design = name, studies,
    per_cent = round(100 * rowMeans(alarms), 1), row.names = NULL
  ))
}

rows <- c(
  lapply(names(designs), rates, crossvalidated, 200),
  lapply(names(designs)[1:2], rates, of_means, 200),
  # A few studies show that kernels of means fail with serial noise.
  lapply(names(designs)[4], rates, of_means, 20)
)
utils::write.csv(do.call(rbind, rows), "inst/extdata/brain-nulls.csv", row.names = FALSE)
