# Benchmarks the installed package and rewrites the figures of vignette("performance").
#
#   PYTHON=python3 Rscript bench/run.R
#
# Takes under five minutes. Needs an idle Linux machine with 12 GB of memory, and a Python with
# NumPy, SciPy, pandas and rsatoolbox. Each workload gets a fresh process, so that its peak memory
# is its own.

output_of <- function(command, ...) {
  lines <- system2(command, c(...), stdout = TRUE)
  stopifnot(is.null(attr(lines, "status")))
  lines
}

run_workload <- function(...) {
  output_of(file.path(R.home("bin"), "Rscript"), "bench/workloads.R", ...)
}

processor <- sub(".*: ", "", grep("model name", readLines("/proc/cpuinfo"), value = TRUE)[1])
numpy <- output_of(Sys.getenv("PYTHON", "python3"), "-c 'import numpy; print(numpy.__version__)'")
machine <- sprintf(
  "# %s (%s), with R %s, GCC %s and NumPy %s", processor,
  toupper(asNamespace("repcompare")$core_instruction_sets()[1]), getRversion(),
  output_of("g++", "-dumpversion"), numpy
)
rows <- lapply(run_workload(), function(name) {
  message("Running ", name)
  run_workload(name)
})
writeLines(c(machine, "measure,setting,value", unlist(rows)), "inst/extdata/benchmarks.csv")
