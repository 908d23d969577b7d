# Matches the blocks of language models with their ancestors, for vignette("language"). From the
# package's root, with the folder that language_kernels.py filled:
#
#   Rscript data-raw/language-matches.R FOLDER

library(repcompare)

folder <- commandArgs(trailingOnly = TRUE)
stopifnot("Give the folder that language_kernels.py filled." = length(folder) == 1)
blocks <- function(model, remedy) {
  read_kernels(file.path(folder, sprintf("%s-%s.npz", model, remedy)))
}

# metric_kernels.py found these from the weights, and counts blocks from 1.
known <- read.csv("inst/extdata/metric-ancestors.csv")$ancestor
families <- list(
  list(from = "instruct", to = "base", ancestors = 1:30),
  list(from = "distilgpt2", to = "gpt2", ancestors = as.integer(basename(known[1:6])))
)
metrics <- c("alignment_distance", "tvd", "cka_distance", "rsa_spearman_distance", "gulp")

ancestors_found <- function(family, remedy) {
  candidates <- blocks(family$to, remedy)
  distances <- compare_kernels(blocks(family$from, remedy), candidates, metrics,
    method = "exact", center = TRUE
  )
  vapply(metrics, function(metric) {
    sum(best_matches(distances, metric)$to == names(candidates)[family$ancestors])
  }, 1L)
}
remedies <- c("defaults", "skip_first", "standardized")
found <- lapply(families, \(family) sapply(remedies, ancestors_found, family = family))

instruct <- blocks("instruct", "defaults")
base <- blocks("base", "defaults")
saveRDS(file = "inst/extdata/language/matches.rds", compress = "xz", list(
  found = setNames(found, c("smollm2", "distilgpt2")),
  distances = compare_kernels(instruct, base, "alignment_distance"),
  plausible = best_matches(jackknife(instruct, base, "alignment_distance"), tied = TRUE)
))
