# The map that vignette("brains") shows. From the package's folder, with RNifti installed:
#   Rscript data-raw/site-results.R <folder>
# The folder holds the slice of Haxby et al.'s (2001) subject that comes with PyMVPA:
# * betas.nii.gz, a least-squares estimate for each category in each run
# * trials.csv, with each volume's stimulus and run
# * mask.nii.gz
library(repcompare)

given <- function(file) file.path(commandArgs(trailingOnly = TRUE)[1], file)
set.seed(1)
betas <- read_features(given("betas.nii.gz"), mask = given("mask.nii.gz"))
trials <- read.csv(given("trials.csv"))
house <- linear_kernel(sapply(unique(trials$stimulus), `==`, "house"))
map <- searchlight(list(house = house), betas, trials$stimulus, trials$run, permutations = 4999)
map$estimate <- signif(map$estimate, 3)
saveRDS(map, "inst/extdata/brain-map.rds", compress = "xz")
