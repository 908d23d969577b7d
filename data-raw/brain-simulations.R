# How often rank_models() is right where there is a signal. vignette("brains") shows the result.
# From the package's folder, in about four minutes:
#   Rscript data-raw/brain-simulations.R
library(repcompare)

chosen <- c("conv1", "maxpool", "layer1.0", "layer2.0", "layer3.0", "layer4.0", "fc")
layers <- lapply(example_kernels()[paste0("resnet18/", chosen)], unname)
models <- layers[c(2, 4, 5, 7)]
pool <- nrow(layers[[1]])

on_stimuli <- function(kernels, stimuli) lapply(kernels, \(kernel) kernel[stimuli, stimuli])

# Stimuli x voxels: random readouts of the kernel, with a variance of 1 between stimuli.
readouts <- function(kernel, voxels) {
  weights <- matrix(rnorm(nrow(kernel) * voxels), nrow(kernel))
  signal <- scale(crossprod(chol(kernel), weights), scale = FALSE)
  signal / sd(signal)
}

# Every run shows every stimulus once.
trials_of <- function(signal, runs, noise) {
  repeated <- signal[rep(seq_len(nrow(signal)), runs), ]
  sqrt(1 - noise) * repeated + rnorm(length(repeated), sd = sqrt(noise))
}

kernel_of <- function(trials, runs) {
  size <- nrow(trials) / runs
  crossvalidated_kernel(trials, rep(seq_len(size), runs), rep(seq_len(runs), each = size))
}

# `hits` has a value from 0 to 1 for each study.
result <- function(check, design, hits) {
  row <- data.frame(
    check, design, studies = length(hits), per_cent = round(100 * mean(hits), 1),
    monte_carlo_se = round(100 * sd(hits) / sqrt(length(hits)), 1)
  )
  print(row)
}

# A subject's voxels read out two layers, in a proportion of its own.
subject <- function(kernels) {
  early <- sample(10:90, 1)
  signal <- cbind(readouts(kernels[[2]], early), readouts(kernels[[3]], 100 - early))
  unname(kernel_of(trials_of(signal, 4, noise = 0.8), 4))
}

# The target is the mean difference over all studies. Samples from a finite pool stray less from it
# than fresh ones, which would flatter the intervals, so their errors are scaled up.
coverage <- function(subjects, stimuli, metric = "alignment_distance", studies = 200) {
  differences <- replicate(studies, simplify = FALSE, {
    kernels <- on_stimuli(models, sample(pool, stimuli))
    rank_models(kernels, replicate(subjects, subject(kernels), FALSE), metric)$differences
  })
  column <- function(name) sapply(differences, `[[`, name)
  errors <- (column("estimate") - rowMeans(column("estimate"))) / sqrt(1 - stimuli / pool)
  design <- sprintf("%d subjects, %d stimuli, %s", subjects, stimuli, sub("_.*", "", metric))
  covered <- abs(errors) <= column("upper") - column("estimate")
  result("interval covers", design, colMeans(covered))
}

shuffled_ranking <- function(subjects, stimuli, over, studies = 400) {
  found <- replicate(studies, {
    kernels <- on_stimuli(models, sample(pool, stimuli))
    shuffled <- replicate(subjects, subject(on_stimuli(kernels, sample(stimuli))), FALSE)
    any(rank_models(kernels, shuffled, over = over)$differences$p_adjusted < 0.05)
  })
  design <- sprintf("%d subjects, %d stimuli, over %s", subjects, stimuli, over)
  result("any difference if shuffled", design, found)
}

# One scan of 500 voxels in 8 runs, where noise is 90% of a trial's variance.
layer_found <- function(scans = 50) {
  kernels <- on_stimuli(layers, 1:40)
  metrics <- c("alignment_distance", "tvd")
  found <- sapply(rep(seq_along(kernels), scans), function(truth) {
    means <- rowsum(trials_of(readouts(kernels[[truth]], 500), 8, noise = 0.9), rep(1:40, 8))
    distances <- compare_kernels(kernels, linear_kernel(means), metrics,
      method = "exact", center = TRUE
    )
    sapply(metrics, \(metric) which.min(as.matrix(distances, metric)) == truth)
  })
  rbind(
    result("true layer found", "kernel of means, alignment", found[1, ]),
    result("true layer found", "kernel of means, centred TVD", found[2, ])
  )
}

checks <- alist(
  layer_found(), coverage(8, 30), coverage(16, 12), coverage(8, 30, "contrast"),
  shuffled_ranking(7, 5, "subjects")
)
rows <- lapply(seq_along(checks), function(seed) {
  set.seed(seed)
  eval(checks[[seed]])
})
utils::write.csv(do.call(rbind, rows), "inst/extdata/brain-simulations.csv", row.names = FALSE)
