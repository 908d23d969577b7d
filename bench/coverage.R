# How often the intervals from sketches hold the exact values, for vignette("method").
#
#   Rscript bench/coverage.R FOLDER
#
# FOLDER has the files of activations.py. It takes about ten minutes on two cores.

library(repcompare, warn.conflicts = FALSE)
options(cli.progress_show_after = Inf)
folder <- commandArgs(trailingOnly = TRUE)
stimuli <- 3072
seeds <- 60

real <- function(layers) {
  lapply(file.path(folder, paste0(layers, ".npy")), \(path) read_features(path)[[1]][1:stimuli, ])
}

normal <- function(width) matrix(rnorm(stimuli * width), stimuli)

# Three sets of features that share most of their variance, which falls as a power of their rank.
simulated <- function(width, power, mean = 0) {
  shared <- normal(width)
  spread <- rep(seq_len(width)^(-power / 2), each = stimuli)
  replicate(3, mean + spread * (shared + 0.5 * normal(width)), simplify = FALSE)
}

families <- list(
  Tokens = \() real(paste0("mlp", c(1, 3, 4, 6))),
  `Image crops` = \() real(c("layer1", "layer3", "layer4", "fc")),
  Flat = \() simulated(2000, 0),
  Steep = \() simulated(500, 2),
  `Mean-dominated` = \() simulated(1000, 0.5, mean = 1),
  `Nearly equal` = \() lapply(c(0, 1e-6, 1e-4), \(size) real("layer4")[[1]] + size * normal(2048))
)

coverage_of <- function(name) {
  set.seed(2)
  kernels <- lapply(families[[name]](), linear_kernel)
  run <- function(...) compare_kernels(kernels, metrics = c("tvd", "jsd"), ...)
  exact <- run(method = "exact")
  is_tvd <- exact$metric == "tvd"
  runs <- replicate(seeds, run(), simplify = FALSE)
  held <- sapply(runs, \(found) abs(found$estimate - exact$estimate) <= qnorm(0.975) * found$se)
  # A user's own metric keeps a call on the route that factors and samples.
  sampled <- compare_kernels(kernels[1:2], metrics = list("tvd", new_metric("own", \(x, y) 0)))
  row <- data.frame(
    kernels = name, pairs = sum(is_tvd), seeds = seeds,
    tvd = round(mean(held[is_tvd, ]), 3), jsd = round(mean(held[!is_tvd, ]), 3),
    se = signif(median(sapply(runs, \(found) found$se[1])), 2),
    sampler_se = signif(sampled$se[1], 2)
  )
  message(toString(row))
  row
}

table <- do.call(rbind, lapply(names(families), coverage_of))
write.csv(table, "inst/extdata/sketch-coverage.csv", row.names = FALSE, quote = FALSE)
