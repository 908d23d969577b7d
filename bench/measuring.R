# Times and memory, printed as rows of CSV.

report <- function(measure, setting, value) {
  writeLines(paste(measure, setting, signif(value, 4), sep = ","))
}

# The median over about half a second of repeats: at least three, unless they take long.
seconds <- function(code) {
  run <- rlang::as_function(rlang::enquo(code))
  times <- numeric()
  while (sum(times) < if (length(times) < 3) 1.5 else 0.4) {
    start <- Sys.time()
    run()
    times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
  }
  median(times)
}

# The time of one call, and how far the resident memory rises above its level before.
report_cost <- function(setting, code) {
  megabytes <- function(field) {
    line <- grep(field, readLines("/proc/self/status"), value = TRUE)
    as.numeric(gsub("\\D", "", line)) / 976.5625
  }
  gc()
  cat("5", file = "/proc/self/clear_refs")
  before <- megabytes("VmRSS")
  report("seconds", setting, system.time(code, gcFirst = FALSE)[["elapsed"]])
  report("megabytes", setting, megabytes("VmHWM") - before)
}

# The `seconds` and the mean `result` of routes in rivals.py, on a file or on a list of matrices of
# one shape. Python gets the better of one and two BLAS threads.
in_python <- function(routes, input) {
  path <- input
  if (is.list(input)) {
    path <- paste0(tempfile(), "-", paste(c(length(input), dim(input[[1]])), collapse = "x"))
    writeBin(unlist(lapply(input, t), use.names = FALSE), path)
    on.exit(unlink(path))
  }
  runs <- lapply(1:2, function(threads) {
    lines <- system2(Sys.getenv("PYTHON", "python3"), c("-B bench/rivals.py", path, routes),
      stdout = TRUE, env = paste0("OPENBLAS_NUM_THREADS=", threads)
    )
    read.table(text = lines, col.names = c("seconds", "result"))
  })
  list(seconds = pmin(runs[[1]]$seconds, runs[[2]]$seconds), result = runs[[1]]$result)
}

race <- function(setting, input, run) {
  report("python", setting, in_python(setting, input)$seconds)
  report("package", setting, seconds(run(input)))
}
