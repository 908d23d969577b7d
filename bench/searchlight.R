# Times whole searchlights on one thread, from a NIfTI file to the scores, beside rsatoolbox's.
# vignette("brains") quotes the result. Needs Linux, RNifti, nibabel and rsatoolbox:
#
#   PYTHON=python3 Rscript bench/searchlight.R
library(repcompare)
source("bench/measuring.R")
options(repcompare.threads = 1)
set.seed(1)
invisible(loadNamespace("RNifti"))
folder <- tempfile()
dir.create(folder)
path <- file.path(folder, "betas.nii")
features <- matrix(rnorm(92 * 10), 92)
write.table(as.matrix(dist(features))^2, file.path(folder, "model.csv"),
  sep = ",", row.names = FALSE, col.names = FALSE
)

# Noise in voxels of 1 mm.
write_betas <- function(size, runs) {
  betas <- array(rnorm(prod(size) * 92 * runs), c(size, 92 * runs))
  RNifti::writeNifti(betas, path, datatype = "float")
}

from_file <- function(radius, ...) {
  betas <- read_features(path)
  trial <- seq_len(nrow(betas)) - 1
  searchlight(linear_kernel(features), betas, trial %% 92 + 1, trial %/% 92, radius, ...)
}

processor_seconds <- function(code) sum(system.time(code)[c("user.self", "sys.self")])

# 1,728 spheres of up to 93 voxels, in 4 runs.
write_betas(c(12, 12, 12), 4)
for (distance in c("crossnobis", "correlation")) {
  arguments <- c("-B bench/searchlight.py", folder, distance)
  taken <- system2(Sys.getenv("PYTHON", "python3"), arguments,
    stdout = TRUE, stderr = FALSE, env = "OPENBLAS_NUM_THREADS=1"
  )
  report("rsatoolbox", distance, as.numeric(taken))
}
report("package", "contrast", processor_seconds(from_file(2.9)))
report("package", "rsa_distance", processor_seconds(map <- from_file(2.9, metric = "rsa_distance")))
theirs <- scan(file.path(folder, "crossnobis.csv"), quiet = TRUE)
report("difference", "from crossnobis", max(abs(1 - map$estimate - theirs), na.rm = TRUE))

# 50,400 spheres of up to 123 voxels, in 8 runs.
write_betas(c(40, 36, 35), 8)
for (permutations in c(0, 999)) {
  setting <- paste("whole brain with", permutations, "permutations")
  report_cost(setting, taken <- processor_seconds(from_file(3, permutations = permutations)))
  report("package", setting, taken)
}
