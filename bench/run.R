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
with_both <- c("methods", "stability", "inference", "many_stimuli")
rows <- run_workloads(c(with_both, "rivals", "growth", "hardware", "many_kernels"), "open")
if (length(reference) > 0) {
  preload <- paste0("LD_PRELOAD=", shQuote(reference))
  rows <- c(rows, run_workloads(with_both, "reference", preload))
}
writeLines(c("blas,measure,setting,value", rows), "inst/extdata/benchmarks.csv")
