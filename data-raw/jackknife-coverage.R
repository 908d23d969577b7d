# How often the 95% intervals of jackknife() and jackknife_difference() cover their target on real
# networks. vignette("experiments") shows the result. From the package's folder:
#   Rscript data-raw/jackknife-coverage.R <.npz file with the kernels of all 768 photographs>
library(repcompare)

layers <- c(
  "resnet18/conv1", "resnet18/layer2.0", "resnet18/layer3.1", "resnet18/fc",
  "resnet50/layer2.3", "resnet50/avgpool", "vit_b_16/block3", "vit_b_16/block10"
)
kernels <- read_kernels(commandArgs(trailingOnly = TRUE)[1])[layers]
pool <- nrow(kernels[[1]])
samples <- 500
# Is each layer closer to the one before it in the list than to the one after?
middles <- 2:(length(layers) - 1)

# Subsets of a finite pool stray less from their mean than fresh samples, which would flatter the
# intervals. The error is scaled up to make up for that.
covers <- function(result, target, size) {
  target <- result$estimate + (target - result$estimate) / sqrt(1 - size / pool)
  result$lower <= target & target <= result$upper
}

coverage_at <- function(size) {
  means <- stability(kernels, sizes = size, repeats = 4000, method = "exact")
  mean_to_next <- function(k) means$mean[means$from == layers[k] & means$to == layers[k + 1]]
  differences <- unlist(lapply(middles, \(k) mean_to_next(k - 1) - mean_to_next(k)))
  hits <- replicate(samples, {
    stimuli <- sample.int(pool, size)
    subset <- lapply(kernels, \(kernel) kernel[stimuli, stimuli])
    parts <- lapply(middles, \(k) jackknife_difference(subset, c(k, k - 1), c(k, k + 1)))
    c(covers(jackknife(subset), means$mean, size), covers(do.call(rbind, parts), differences, size))
  })
  data.frame(
    size = size,
    interval = rep(c("distance", "difference"), c(nrow(means), length(differences))),
    metric = unique(means$metric),
    coverage = rowMeans(hits)
  )
}

set.seed(1)
cases <- do.call(rbind, lapply(c(50, 100), coverage_at))
groups <- split(cases, lapply(cases[c("metric", "size", "interval")], \(x) factor(x, unique(x))))
rows <- lapply(groups, function(group) {
  spread <- list(lowest = min, median = stats::median, highest = max)
  data.frame(group[1, 1:3], lapply(spread, \(summarise) summarise(group$coverage)))
})
utils::write.csv(do.call(rbind, rows), "inst/extdata/jackknife-coverage.csv", row.names = FALSE)
