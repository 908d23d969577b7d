# How often the 95% intervals of jackknife() cover the alignment distance between a distilled
# language model's blocks and its teacher's, for vignette("metrics"). From the package's root, with
# the folder that metric_kernels.py filled:
#
#   Rscript data-raw/metric-coverage.R FOLDER
#
# The sets of sentences are disjoint, and each interval's target is the mean over all of them.

library(repcompare)

folder <- commandArgs(trailingOnly = TRUE)
stopifnot("Give the folder that metric_kernels.py filled." = length(folder) == 1)
sets <- lapply(file.path(folder, sprintf("ancestry-%d.npz", 1:20)), read_kernels)

cut_up <- function(kernels, size) {
  parts <- split(1:100, rep(seq_len(100 / size), each = size))
  lapply(parts, \(rows) lapply(kernels, \(kernel) unname(kernel[rows, rows])))
}

# For each pair, the share of samples whose interval covers it. For each row, the share in which
# the match that is best on average is among those that cannot be told from the best.
family_coverage <- function(teacher, samples) {
  results <- lapply(samples, function(kernels) {
    of_model <- function(model) kernels[dirname(names(kernels)) == model]
    jackknife(of_model(paste0("distil", teacher)), of_model(teacher), "alignment_distance")
  })
  column <- function(name) sapply(results, `[[`, name)
  average <- results[[1]]
  average$estimate <- rowMeans(column("estimate"))
  # A sample is part of the mean, which brings that nearer to it than the true target is.
  count <- length(samples)
  target <- column("estimate") + (average$estimate - column("estimate")) / sqrt(1 - 1 / count)
  pairs <- function(matches) paste(matches$from, matches$to)
  is_kept <- function(result) {
    pairs(best_matches(average)) %in% pairs(best_matches(result, tied = TRUE))
  }
  list(
    covered = rowMeans(column("lower") <= target & target <= column("upper")),
    se_ratio = sqrt(rowMeans(column("stimulus_se")^2)) / apply(column("estimate"), 1, sd),
    best_kept = rowMeans(sapply(results, is_kept))
  )
}

rows <- lapply(c(25, 50, 100), function(size) {
  samples <- unlist(lapply(sets, cut_up, size), recursive = FALSE)
  families <- lapply(c("gpt2", "bert", "roberta"), family_coverage, samples)
  pooled <- do.call(Map, c(list(c), families))
  data.frame(size, samples = length(samples), lapply(pooled, \(values) round(mean(values), 3)))
})
table <- do.call(rbind, rows)
write.csv(table, "inst/extdata/metric-coverage.csv", row.names = FALSE, quote = FALSE)
