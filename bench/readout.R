# fit_readout() beside himalaya on the same held-out data, and its memory on a large problem.
# vignette("readout") gives the results. From the package's folder, with PYTHON set to one that has
# himalaya:
#   Rscript bench/readout.R accuracy
#   Rscript bench/readout.R memory <stimuli> <rank> <outputs> <folds>
library(repcompare)
set.seed(1)

normal <- function(rows, columns) matrix(rnorm(rows * columns), rows)

# himalaya's predictions for the last stimuli of the kernels, by cross-validated (banded) ridge.
himalaya <- function(kernels, responses) {
  files <- replicate(3, tempfile())
  writeBin(c(simplify2array(kernels)), files[1])
  writeBin(c(responses), files[2])
  sizes <- c(length(kernels), nrow(kernels[[1]]), nrow(responses))
  command <- shQuote(c("bench/readout_rival.py", files, sizes))
  stopifnot(system2(Sys.getenv("PYTHON", "python3"), command) == 0)
  matrix(readBin(files[3], "double", file.size(files[3]) / 8), ncol = ncol(responses))
}

held_out_r2 <- function(kernels, responses, seen) {
  new <- responses[-seq_len(seen), ]
  totals <- colSums(scale(new, scale = FALSE)^2)
  r2 <- function(predicted) mean(1 - colSums((new - predicted)^2) / totals)
  known <- responses[seq_len(seen), ]
  fit <- fit_readout(kernels, known, seq_len(seen), folds = 0, combine = length(kernels) > 1)
  c(repcompare = r2(predict(fit)$mean), himalaya = r2(himalaya(kernels, known)))
}

# 200 outputs that each read out their own mixture of real layers, with a signal of up to `most`.
accuracy <- function() {
  chosen <- c("resnet18/maxpool", "resnet18/layer3.0", "resnet18/fc")
  layers <- lapply(example_kernels()[chosen], unname)
  signal_of <- function(kernel) scale(crossprod(chol(kernel), normal(200, 200)))
  case <- function(count, most) {
    shares <- most * runif(200) * proportions(matrix(rgamma(200 * count, 0.5), 200), 1)
    part <- function(k) sweep(signal_of(layers[[4 - k]]), 2, sqrt(shares[, k]), "*")
    parts <- lapply(seq_len(count), part)
    responses <- Reduce(`+`, parts) + sweep(normal(200, 200), 2, sqrt(1 - rowSums(shares)), "*")
    held_out_r2(utils::tail(layers, count), responses, 150)
  }
  cases <- expand.grid(count = c(1, 3), most = c(0, 0.3, 0.9))
  print(cbind(cases, round(t(mapply(case, cases$count, cases$most)), 4)))
}

# Linux can forget a process's peak memory, so that making the inputs does not count.
memory <- function(stimuli, rank, outputs, folds) {
  gigabytes <- function(field) {
    line <- grep(field, readLines("/proc/self/status"), value = TRUE)
    as.numeric(gsub("\\D", "", line)) * 1024 / 1e9
  }
  kernel <- linear_kernel(normal(stimuli, min(rank, 100)))
  diag(kernel) <- diag(kernel) + (seq_len(stimuli) <= rank - 100) * runif(stimuli)
  responses <- runif(stimuli * outputs)
  dim(responses) <- c(stimuli, outputs)
  gc()
  writeLines("5", "/proc/self/clear_refs")
  before <- gigabytes("VmRSS")
  print(system.time(fit_readout(kernel, responses, folds = folds)))
  cat("GB beyond the inputs:", gigabytes("VmHWM") - before, "\n")
}

arguments <- commandArgs(trailingOnly = TRUE)
do.call(arguments[1], as.list(as.numeric(arguments[-1])))
