# The fits to real data that vignette("readout") shows, where the data are credited. It needs
# RNifti, janeaustenr and the Python package's exporter. From the package's folder:
#   Rscript data-raw/readout-results.R <folder>
# The folder holds haxby/betas.nii.gz, mask.nii.gz and trials.csv: one beta for each category in
# each run of the first subject of Haxby et al. (2001), from PyMVPA.
library(repcompare)

haxby <- function(file) file.path(commandArgs(trailingOnly = TRUE)[1], "haxby", file)
betas <- read_features(haxby("betas.nii.gz"), mask = haxby("mask.nii.gz"))
trials <- read.csv(haxby("trials.csv"))
models <- lapply(c(houses = "house", faces = "face"), \(shown) trials$stimulus == shown)
models$others <- outer(trials$stimulus, setdiff(trials$stimulus, c("house", "face")), "==")
models$others <- models$others - rowMeans(models$others)
voxels <- fit_readout(
  lapply(models, as_representation), betas,
  runs = trials$run, folds = trials$run, combine = TRUE
)

# Every other sentence has two neighbouring words swapped, but never its first or its last.
source("data-raw/language-sentences.R")
words <- strsplit(drawn[1:600], " ")
order <- factor(rep(c("kept", "swapped"), 300))
swap <- function(words) {
  at <- 1 + sample(length(words) - 3, 1)
  replace(words, at + 0:1, words[at + 1:0])
}
words[order == "swapped"] <- lapply(words[order == "swapped"], swap)
sentences <- tempfile(fileext = ".txt")
writeLines(vapply(words, paste, "", collapse = " "), sentences)

blocks <- function(label, name) {
  path <- tempfile(fileext = ".npz")
  command <- c("-m", "repcompare.export.command", name, sentences, "-o", path)
  stopifnot(system2(Sys.getenv("PYTHON", "python3"), shQuote(command)) == 0)
  kernels <- lapply(read_kernels(path), unname)
  setNames(kernels, paste0(label, "/", seq_along(kernels)))
}
layers <- c(
  blocks("DistilBERT", "distilbert/distilbert-base-uncased"),
  blocks("DistilGPT2", "distilbert/distilgpt2")
)
word_order <- fit_readout(layers, order)

# What the vignette does not show would take most of a megabyte.
slim <- function(fit) {
  fit[c("inputs", "noise", "scale", "log_evidence", "intercept", "ceiling", "weights")] <- NULL
  short <- function(values) if (!is.null(values)) `rownames<-`(round(values, 3), NULL)
  fit[c("r2", "unique")] <- lapply(fit[c("r2", "unique")], short)
  fit$outputs <- unname(fit$outputs)
  fit
}
results <- lapply(list(voxels = voxels, word_order = word_order), slim)
saveRDS(results, "inst/extdata/readout-results.rds", compress = "xz")
