# How often the tests of brain studies are right in simulations. vignette("brains") shows the
# result. From the package's folder, in about ten minutes:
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

kernel_of <- function(trials, runs, ...) {
  size <- nrow(trials) / runs
  crossvalidated_kernel(trials, rep(seq_len(size), runs), rep(seq_len(runs), each = size), ...)
}

# `hits` has a value from 0 to 1 for each study.
result <- function(check, design, hits) {
  row <- data.frame(
    check, design, studies = length(hits), per_cent = round(100 * mean(hits), 1),
    monte_carlo_se = round(100 * sd(hits) / sqrt(length(hits)), 1)
  )
  print(row)
}

# A subject's voxels read out two layers, in equal numbers or in a proportion of its own.
subject <- function(kernels, differ) {
  early <- if (differ) sample(10:90, 1) else 50
  signal <- cbind(readouts(kernels[[2]], early), readouts(kernels[[3]], 100 - early))
  unname(kernel_of(trials_of(signal, 4, noise = 0.8), 4))
}

# The target is the mean difference over all studies. Samples from a finite pool stray less from it
# than fresh ones, which would flatter the intervals, so their errors are scaled up.
coverage <- function(subjects, stimuli, differ, studies = 300) {
  differences <- replicate(studies, simplify = FALSE, {
    kernels <- on_stimuli(models, sample(pool, stimuli))
    rank_models(kernels, replicate(subjects, subject(kernels, differ), FALSE))$differences
  })
  column <- function(name) sapply(differences, `[[`, name)
  errors <- (column("estimate") - rowMeans(column("estimate"))) / sqrt(1 - stimuli / pool)
  kind <- if (differ) "varied" else "like"
  design <- sprintf("%d %s subjects, %d stimuli", subjects, kind, stimuli)
  covered <- abs(errors) <= column("upper") - column("estimate")
  result("interval covers", design, colMeans(covered))
}

shuffled_ranking <- function(subjects, stimuli, over, studies = 400) {
  found <- replicate(studies, {
    kernels <- on_stimuli(models, sample(pool, stimuli))
    shuffled <- replicate(subjects, subject(on_stimuli(kernels, sample(stimuli)), TRUE), FALSE)
    any(rank_models(kernels, shuffled, over = over)$differences$p_adjusted < 0.05)
  })
  design <- sprintf("%d subjects, %d stimuli, over %s", subjects, stimuli, over)
  result("any difference if shuffled", design, found)
}

# Each subject has 20 channels whose noise is smooth in time, and a signal in its own order of the
# stimuli that waxes and wanes. For speed, the subjects' time courses are joined end to end.
shuffled_sites <- function(subjects, stimuli, studies = 1000, times = 15) {
  time_course <- function(kernel) {
    signal <- readouts(on_stimuli(list(kernel), sample(stimuli))[[1]], 20)
    noise <- matrix(rnorm(4 * length(signal) * (times + 1)), ncol = times + 1)
    strength <- sin(seq(0, pi, length.out = times))
    outer(c(signal[rep(seq_len(stimuli), 4), ]), strength) + noise[, -1] + noise[, -1 - times]
  }
  found <- replicate(studies, {
    kernels <- on_stimuli(models[c(1, 4)], sample(pool, stimuli))
    trials <- replicate(subjects, time_course(kernels[[1]]))
    dim(trials) <- c(4 * stimuli, 20, times * subjects)
    scores <- compare_sites(kernels, kernel_of(trials, 4, sites = "time"))
    owner <- (scores$site - 1) %/% times
    scores$site <- (scores$site - 1) %% times
    tests <- test_sites(split(scores, owner), "time", permutations = 499)
    c(any(tests$p_adjusted < 0.05), any(tests$p_cluster < 0.05, na.rm = TRUE))
  })
  design <- sprintf("%d subjects, %d stimuli, %d times", subjects, stimuli, times)
  rbind(
    result("any site if shuffled", design, found[1, ]),
    result("any cluster if shuffled", design, found[2, ])
  )
}

# One scan of 500 voxels in 8 runs, where noise is 90% of a trial's variance.
layer_found <- function(scans = 100) {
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
  layer_found(), shuffled_sites(8, 12), shuffled_sites(20, 5),
  coverage(8, 30, TRUE), coverage(8, 30, FALSE), coverage(16, 12, TRUE),
  shuffled_ranking(8, 30, "both"), shuffled_ranking(7, 5, "subjects", 1000)
)
rows <- lapply(seq_along(checks), function(seed) {
  set.seed(seed)
  eval(checks[[seed]])
})
utils::write.csv(do.call(rbind, rows), "inst/extdata/brain-simulations.csv", row.names = FALSE)
