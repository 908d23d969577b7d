# How sure compare_evidence() is of what is not so, where voxels are dependent. vignette("brains")
# shows the results. One subject sees 12 stimuli in 6 runs, and has 300 voxels. Three similar models
# of four features compete, and the first is true unless there is only noise. From the package's
# folder, in about a minute:
#   Rscript data-raw/pooling-simulations.R
library(repcompare)
options(repcompare.threads = 1, cli.progress_show_after = Inf)
set.seed(2)

normal <- function(rows, columns) matrix(rnorm(rows * columns), rows)
stimuli <- rep(1:12, 6)
runs <- rep(1:6, each = 12)

# Each turns independent sources, in its rows, into voxels.
mixings <- list(
  "independent voxels" = diag(300),
  "voxels smoothed with an SD of 8" = exp(-outer(1:300, 1:300, "-")^2 / (2 * 8^2)),
  "all voxels correlate by 0.3" = rbind(sqrt(0.7) * diag(300), sqrt(0.3))
)

study <- function(mixing, effect) {
  common <- normal(12, 4)
  features <- replicate(3, common + normal(12, 4) / 2, simplify = FALSE)
  signal <- effect * features[[1]] %*% normal(4, nrow(mixing))
  responses <- (signal[stimuli, ] + normal(72, nrow(mixing))) %*% mixing
  compare_evidence(lapply(features, tcrossprod), responses, stimuli, runs)$pooled
}

rows <- lapply(names(mixings), function(design) {
  studies <- function(effect) replicate(400, study(mixings[[design]], effect), simplify = FALSE)
  noise <- studies(0)
  signal <- studies(0.13)
  hits <- cbind(
    "noise reaches 3 nats, summed" = sapply(noise, \(one) max(one$log_evidence) >= 3),
    "noise reaches 3 nats, discounted" = sapply(noise, \(one) max(one$discounted) >= 3),
    "a wrong model's posterior exceeds 0.95" = sapply(signal, \(one) max(one$posterior[-1]) > 0.95)
  )
  data.frame(
    check = colnames(hits), design, studies = nrow(hits), per_cent = round(100 * colMeans(hits), 1),
    monte_carlo_se = round(100 * apply(hits, 2, sd) / sqrt(nrow(hits)), 1)
  )
})
write.csv(do.call(rbind, rows), "inst/extdata/brain-simulations-pooling.csv", row.names = FALSE)
