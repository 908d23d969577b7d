# How often the tests and intervals for single kernels are wrong, where noise is as experiments have
# it. vignette("experiments") shows the result. From the package's folder:
#   Rscript data-raw/resampling-nulls.R [studies]
library(repcompare)

studies <- as.integer(c(commandArgs(trailingOnly = TRUE), 300)[1])
size <- 16
voxels <- 50
halves <- rep(1:2, each = size / 2)

# Each design gives one run's stimuli. Its noise may differ by stimulus, and correlate between
# successive trials and between neighbouring voxels.
design <- function(run = function() sample(size), sd = rep(1, size), serial = 0, spatial = 0) {
  list(run = run, sd = sd, serial = serial, root = chol(stats::toeplitz(spatial^(1:voxels - 1))))
}
in_blocks <- function() unlist(lapply(split(1:size, halves)[sample(2)], sample), use.names = FALSE)
designs <- list(
  "Independent noise" = design(),
  "Unequal repeats (3 to 1)" = design(\() sample(rep(1:size, c(3, 1)[halves]))),
  "Noisier conditions (2 to 1)" = design(sd = halves),
  "Smooth over voxels" = design(spatial = 0.9),
  "Blocked order" = design(in_blocks, serial = 0.5),
  "Fixed order" = design(\() 1:size, serial = 0.5)
)

measure <- function(design, patterns = matrix(0, size, voxels)) {
  stimuli <- c(replicate(6, design$run()))
  trials <- length(stimuli) / 6
  serial <- chol(stats::toeplitz(design$serial^(1:trials - 1)))
  noise <- lapply(1:6, \(run) crossprod(serial, matrix(stats::rnorm(trials * voxels), trials)))
  responses <- patterns[stimuli, ] + design$sd[stimuli] * do.call(rbind, noise) %*% design$root
  list(responses = responses, stimuli = stimuli, runs = rep(1:6, each = trials))
}

misses <- function(interval, target) target < interval$lower | target > interval$upper

# No signal. The worst case is a model that groups the stimuli as the design does.
false_findings <- function(design) {
  metrics <- c("alignment_distance", "debiased_cka_distance", "rsa_distance")
  grouping <- function(labels) outer(labels, labels, "==") + 0
  kernels <- list(
    brain = do.call(crossvalidated_kernel, measure(design)), follows = grouping(halves),
    crosses = grouping(rep(1:2, size / 2)), unrelated = grouping(sample(halves))
  )
  shuffled <- permutation_baseline(kernels[c("unrelated", "follows")], kernels[1], metrics, 39)
  difference <- jackknife_difference(kernels, c("follows", "brain"), c("crosses", "brain"), metrics)
  found <- matrix(c(shuffled$p_value <= 0.05, misses(difference, 0)), length(metrics))
  `colnames<-`(found, c("permutation_unrelated", "permutation_follows", "jackknife_difference"))
}

# Fresh stimuli, whose features drive the voxels, against the kernel of their mean responses.
intervals <- function(design) {
  features <- matrix(stats::rnorm(size * 4), size)
  trials <- measure(design, features %*% matrix(stats::rnorm(4 * voxels, sd = 0.2), 4))
  means <- rowsum(trials$responses, trials$stimuli) / tabulate(trials$stimuli)
  kernels <- list(tcrossprod(features), tcrossprod(means))
  list(
    jackknife = jackknife(kernels, center = TRUE),
    sampled = confint(compare_kernels(kernels, NULL, c("tvd", "jsd"), center = TRUE))
  )
}

# Each rate is the mean over the metrics.
design_rates <- function(design) {
  found <- apply(replicate(studies, false_findings(design)), 2, mean, na.rm = TRUE)
  runs <- replicate(studies, intervals(design), simplify = FALSE)
  target <- rowMeans(sapply(runs, \(run) run$jackknife$estimate))
  c(found,
    jackknife = mean(sapply(runs, \(run) misses(run$jackknife, target))),
    confint = mean(sapply(runs, \(run) misses(run$sampled, run$jackknife$estimate[1:2])))
  )
}

# Training runs that stray from one network by `spread`, each with two layers.
conditions_rate <- function(counts, spread = c(1, 1), tails = Inf) {
  conditions <- rep(1:2, counts)
  mean(replicate(studies, {
    shared <- matrix(stats::rnorm(size * 10), size)
    kernels <- unlist(recursive = FALSE, lapply(spread[conditions], function(own) {
      first <- shared + own * stats::rt(1, tails) * stats::rnorm(shared, sd = 0.3)
      list(tcrossprod(first), tcrossprod(pmax(first, 0)))
    }))
    names(kernels) <- paste0(rep(seq_along(conditions), each = 2), c("/first", "/second"))
    distances <- compare_kernels(kernels, metrics = "cka_angle")
    min(compare_conditions(distances, conditions, permutations = 199)$p_adjusted) <= 0.05
  }))
}

# The sd that stability() gives for 25 stimuli from small pools of the example photographs, over
# that from all 200, as the median over pairs and metrics.
stability_ratios <- function(pools) {
  kernels <- example_kernels()[c("resnet18/conv1", "resnet18/layer3.0", "vit_b_16/block10")]
  variance <- function(rows, repeats) {
    stability(lapply(kernels, \(k) k[rows, rows]), NULL, 25, repeats, method = "exact")$sd^2
  }
  whole <- variance(1:200, 8 * studies)
  vapply(pools, function(pool) {
    stats::median(sqrt(rowMeans(replicate(studies / 2, variance(sample(200, pool), 20))) / whole))
  }, 1)
}

set.seed(1)
rates <- sapply(designs, design_rates)
conditions <- c(
  "6 against 6" = conditions_rate(c(6, 6)), "3 against 12" = conditions_rate(c(3, 12)),
  "3 against 12, with outlying runs" = conditions_rate(c(3, 12), tails = 2),
  "6 against 6 of twice the spread" = conditions_rate(c(6, 6), spread = 1:2)
)
pools <- c(30, 50, 125)
results <- rbind(
  data.frame(test = rownames(rates), case = colnames(rates)[col(rates)], value = c(rates)),
  data.frame(test = "compare_conditions", case = names(conditions), value = conditions),
  data.frame(test = "stability", case = pools, value = stability_ratios(pools))
)
results$value <- round(results$value, 3)
utils::write.csv(results, "inst/extdata/resampling-nulls.csv", row.names = FALSE)
