# All pairs of DistilGPT2's MLP layers on 20,000 tokens, for vignette("performance").
#
#   Rscript bench/study.R FOLDER
#
# FOLDER has the files of activations.py. Needs an idle Linux machine.

library(repcompare, warn.conflicts = FALSE)
source("bench/measuring.R")
options(repcompare.threads = 2, cli.progress_show_after = Inf)
set.seed(1)

names <- paste0("mlp", 1:6)
paths <- file.path(commandArgs(trailingOnly = TRUE), paste0(names, ".npy"))
layers <- setNames(lapply(paths, \(path) read_features(path, stream = TRUE)[[1]]), names)

costs <- capture.output({
  report_cost("bayesian", compare_features(layers, c("tvd", "jsd")))
  report("seconds", "default", system.time(distances <- compare_features(layers))[["elapsed"]])
})
writeLines(c("measure,setting,value", costs), "inst/extdata/token-study-costs.csv")

shown <- distances$metric %in% c("tvd", "cka_distance")
table <- as.data.frame(distances)[shown, c("from", "to", "metric", "estimate", "se")]
table[c("estimate", "se")] <- signif(table[c("estimate", "se")], 4)
write.csv(table, "inst/extdata/token-study.csv", row.names = FALSE, quote = FALSE)
