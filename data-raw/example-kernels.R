# Makes the file behind example_kernels() from the output of coco_kernels.py. From the package root:
#
#   Rscript data-raw/example-kernels.R coco768.npz

# 32-bit integers keep nine digits of the largest entry in half the space of doubles.
pack_kernel <- function(kernel) {
  unit <- max(abs(kernel)) / .Machine$integer.max
  list(unit = unit, triangle = as.integer(round(kernel[upper.tri(kernel, diag = TRUE)] / unit)))
}

path <- commandArgs(trailingOnly = TRUE)
stopifnot("Give the .npz file that coco_kernels.py wrote." = length(path) == 1)
kernels <- repcompare::read_kernels(path)
kernels <- kernels[!startsWith(names(kernels), "microsoft/")] # Only for paper-run.R.

# Left in random order, so that the first few stimuli are a random sample too.
set.seed(1)
stimuli <- sample(rownames(kernels[[1]]), 200)
packed <- lapply(kernels, function(kernel) pack_kernel(kernel[stimuli, stimuli]))
saveRDS(list(stimuli = stimuli, kernels = packed), "inst/extdata/example-kernels.rds")
