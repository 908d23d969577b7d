# The results on real brains that vignette("brains") shows, where the data are credited. From the
# package's folder:
#   Rscript data-raw/brain-results.R <folder>
# The folder holds:
# * objects92/92_brainRDMs.mat, 92_modelRDMs.mat and modelRDMs_A2020.mat, from rsatoolbox
# * objects92/fmri_EVC_RDMs.npz and fmri_IT_RDMs.npz, from Net2Brain
# * fingers/data_recipe_finger7T.mat, from PcmPy
library(repcompare)

folder <- commandArgs(trailingOnly = TRUE)[1]
objects <- function(file, distance) {
  read_kernels(file.path(folder, "objects92", file), distance = distance)
}

alexnet <- objects("modelRDMs_A2020.mat", "squared_euclidean")
alexnet <- alexnet[endsWith(names(alexnet), "complete")]
names(alexnet) <- sub(" .*", "", names(alexnet))
classic <- objects("92_modelRDMs.mat", "squared_euclidean")
it <- objects("fmri_IT_RDMs.npz", "correlation")
scans <- objects("92_brainRDMs.mat", "correlation")
four_subjects <- average_kernels(scans, by = sub(" \\| Session.*", "", names(scans)))

fingers <- file.path(folder, "fingers", "data_recipe_finger7T.mat")
trials <- lapply(setNames(nm = c("Y", "condVec", "partVec")), function(variable) {
  setNames(read_features(fingers, variable = variable), paste0("subject", 1:7))
})
models <- read_kernels(fingers, field = "G_cent")
names(models) <- c("muscles", "natural use", "somatotopy")
subjects <- Map(crossvalidated_kernel, trials$Y, trials$condVec, trials$partVec)

set.seed(1)
weigh <- function(...) {
  kernels <- c(models, list(identity = diag(5)))
  compare_evidence(kernels, trials$Y, trials$condVec, trials$partVec, ...)
}
evidence <- weigh(mixture = TRUE, permutations = 199)
# The single voxels' values would take most of a megabyte.
evidence[c("log_evidence", "posterior")] <- NULL

results <- list(
  early_visual = rank_models(alexnet, objects("fmri_EVC_RDMs.npz", "correlation")),
  it = rank_models(alexnet, it),
  beyond_animacy = rank_models(alexnet[c("conv1", "fc7")], it, control = classic["animacy"]),
  classic = rank_models(classic, four_subjects),
  fingers = rank_models(models, subjects, over = "subjects"),
  finger_evidence = evidence, independent_noise = weigh(autocorrelation = 0)$pooled
)
saveRDS(results, "inst/extdata/brain-results.rds", compress = "xz")
