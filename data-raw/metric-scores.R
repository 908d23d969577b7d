# Scores every built-in metric on tasks with a known answer, for vignette("metrics"). From the
# package's root, with the folder that metric_kernels.py filled:
#
#   Rscript data-raw/metric-scores.R FOLDER
#
# The settings of both scripts were fixed before any score was computed, and only the breakdown of
# ancestry by teacher came later. Keep it so: add a task rather than adjust one.

library(repcompare)

folder <- commandArgs(trailingOnly = TRUE)
stopifnot("Give the folder that metric_kernels.py filled." = length(folder) == 1)
replications <- 20
entries <- repcompare:::built_in_metrics()
ancestors <- read.csv(file.path(folder, "ancestors.csv"))

task_kernels <- function(task, replication) {
  read_kernels(file.path(folder, sprintf("%s-%d.npz", task, replication)))
}

# A task gives one replication's sets of questions. In each set, `right` has a row for each of
# `kernels` that marks the right answers among `against`.
ancestry <- function(teachers) {
  function(replication) {
    kernels <- task_kernels("ancestry", replication)
    lapply(teachers, function(teacher) {
      known <- ancestors[dirname(ancestors$ancestor) == teacher, ]
      blocks <- kernels[dirname(names(kernels)) == teacher]
      right <- outer(known$ancestor, names(blocks), "==")
      list(kernels = kernels[known$student], against = blocks, right = right)
    })
  }
}

training <- function(task) {
  function(replication) {
    kernels <- task_kernels(task, replication)
    right <- outer(dirname(names(kernels)), dirname(names(kernels)), "==")
    diag(right) <- NA # A network is no answer to itself.
    list(list(kernels = kernels, against = NULL, right = right))
  }
}

# Voxels are random readouts of a layer. Each run has a baseline of its own.
stimuli <- rep(1:50, times = 8)
runs <- rep(1:8, each = 50)
simulate_scan <- function(layer, voxels = 200, noise = 0.9) {
  signal <- scale(crossprod(chol(layer), matrix(rnorm(50 * voxels), 50)), scale = FALSE)
  errors <- matrix(rnorm(length(stimuli) * voxels), ncol = voxels)
  baselines <- matrix(rnorm(8 * voxels, mean = 100), 8)
  baselines[runs, ] + sqrt(1 - noise) * signal[stimuli, ] / sd(signal) + sqrt(noise) * errors
}

scans <- function(estimate_kernel) {
  layers <- example_kernels()
  layers <- layers[startsWith(names(layers), "resnet50")]
  function(replication) {
    set.seed(replication)
    shown <- sample.int(200, 50)
    layers <- lapply(layers, function(layer) unname(layer[shown, shown]))
    measured <- lapply(layers, function(layer) unname(estimate_kernel(simulate_scan(layer))))
    names(measured) <- paste("scan of", names(layers))
    list(list(kernels = measured, against = layers, right = diag(length(layers)) == 1))
  }
}

kernel_of_means <- function(trials) linear_kernel(scale(rowsum(trials, stimuli), scale = FALSE))

# Made positive semi-definite, so that every metric can take the same kernel.
kernel_across_runs <- function(trials) {
  suppressMessages(nearest_kernel(crossvalidated_kernel(trials, stimuli, runs)))
}

tasks <- list(
  ancestry = ancestry(c("gpt2", "bert", "roberta")),
  shortcut = training("shortcut"), labels = training("labels"),
  means = scans(kernel_of_means), crossvalidated = scans(kernel_across_runs),
  gpt2 = ancestry("gpt2"), bert = ancestry("bert"), roberta = ancestry("roberta")
)

# 1 for each row whose nearest column is right. A tie is settled by chance; no number is no answer.
credit <- function(distances, right) {
  distances[is.na(right)] <- NA
  vapply(seq_len(nrow(right)), function(i) {
    row <- distances[i, ]
    if (all(is.na(row))) 0 else mean(right[i, which(row == min(row, na.rm = TRUE))])
  }, 0)
}

# The share of right answers for each metric.
score <- function(questions, metrics, center) {
  credits <- lapply(questions, function(question) {
    table <- compare_kernels(question$kernels, question$against, metrics,
      method = "exact", center = center
    )
    sapply(metrics, function(metric) credit(as.matrix(table, metric), question$right))
  })
  colMeans(do.call(rbind, credits))
}

margin <- function(values) qt(0.975, replications - 1) * sd(values) / sqrt(replications)

centring <- names(Filter(function(entry) entry$mean == "center", entries))

# `behind` says whether a paired interval puts the metric below the task's best.
score_task <- function(task) {
  scores <- sapply(seq_len(replications), function(replication) {
    questions <- tasks[[task]](replication)
    c(score(questions, names(entries), FALSE), score(questions, centring, TRUE))
  })
  best <- scores[which.max(rowMeans(scores)), ]
  data.frame(
    task,
    metric = rownames(scores), center = seq_len(nrow(scores)) > length(entries),
    score = round(rowMeans(scores), 4), margin = round(apply(scores, 1, margin), 4),
    behind = apply(scores, 1, function(own) mean(best - own) > margin(best - own))
  )
}

table <- do.call(rbind, lapply(names(tasks), score_task))
write.csv(table, "inst/extdata/metric-scores.csv", row.names = FALSE, quote = FALSE)
write.csv(ancestors, "inst/extdata/metric-ancestors.csv", row.names = FALSE, quote = FALSE)
