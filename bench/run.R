# Benchmarks the installed package and rewrites the figures of vignette("performance").
#
#   PYTHON=python3 Rscript bench/run.R [reference libblas.so:liblapack.so]
#
# Needs an idle Linux machine with 12 GB of memory, R linked to OpenBLAS, and a Python with NumPy,
# SciPy and rsatoolbox. The argument names the libraries of a second run with the reference BLAS.

run_workloads <- function(workloads, blas, env = character()) {
  rows <- unlist(lapply(workloads, function(workload) {
    message("Running ", workload, " with ", blas, " BLAS")
    rows <- system2(file.path(R.home("bin"), "Rscript"), c("bench/workloads.R", workload),
      stdout = TRUE, env = env
    )
    stopifnot(is.null(attr(rows, "status")))
    rows
  }))
  paste(blas, rows, sep = ",")
}

reference <- commandArgs(trailingOnly = TRUE)
rows <- run_workloads(
  c("methods", "rivals", "stability", "growth", "hardware", "many_kernels", "many_stimuli"), "open"
)
if (length(reference) > 0) {
  preload <- paste0("LD_PRELOAD=", shQuote(reference))
  rows <- c(rows, run_workloads(c("methods", "stability", "many_stimuli"), "reference", preload))
}
writeLines(c("blas,measure,setting,value", rows), "inst/extdata/benchmarks.csv")
