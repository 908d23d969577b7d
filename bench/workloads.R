# The timed workloads. Rscript bench/workloads.R NAME runs one and prints rows of CSV; run.R
# starts each in a fresh process, so that its peak memory is its own.

library(repcompare)
options(repcompare.threads = 2, cli.progress_show_after = Inf)
set.seed(1)

report <- function(measure, value, setting = "") {
  cat(measure, setting, signif(value, 4), sep = ",")
  cat("\n")
}

# The median over about two seconds of repeats.
seconds <- function(code, least = 3) {
  run <- rlang::as_function(rlang::enquo(code))
  times <- numeric()
  while (length(times) < least || sum(times) < 2) {
    start <- Sys.time()
    run()
    times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
  }
  median(times)
}

# How far the resident memory rises above its level before the call, on Linux.
extra_megabytes <- function(code) {
  megabytes <- function(field) {
    line <- grep(field, readLines("/proc/self/status"), value = TRUE)
    as.numeric(gsub("\\D", "", line)) / 976.5625
  }
  gc()
  cat("5", file = "/proc/self/clear_refs")
  before <- megabytes("VmRSS")
  force(code)
  megabytes("VmHWM") - before
}

resnet_kernels <- function(stimuli = 200) {
  kernels <- example_kernels()
  lapply(kernels[startsWith(names(kernels), "resnet")], `[`, 1:stimuli, 1:stimuli)
}

# The example kernels end at 200 stimuli, so growth is measured on a random network's layers.
random_kernels <- function(stimuli, count, width = 128) {
  features <- matrix(rnorm(stimuli * width), stimuli)
  kernels <- list()
  for (layer in seq_len(count)) {
    features <- features + 0.2 * tanh(features %*% matrix(rnorm(width^2), width) / sqrt(width))
    kernels[[layer]] <- tcrossprod(features)
  }
  kernels
}

distances <- function(kernels, method = "exact", ...) {
  suppressWarnings(compare_kernels(kernels, metrics = c("tvd", "jsd"), method = method, ...))
}

growth <- function() {
  for (stimuli in c(25, 50, 100, 200, 500, 1000, 2000)) {
    count <- if (stimuli > 200) 8 else 25
    kernels <- random_kernels(stimuli, count)
    per_pair <- seconds(distances(kernels), least = 1) / choose(count, 2)
    report("seconds_per_pair", per_pair, stimuli)
  }
  for (count in c(2, 5, 25, 100)) {
    kernels <- random_kernels(100, count)
    report("by_pairs", seconds(distances(kernels)), choose(count, 2))
  }
}

workloads <- list(
  methods = function() {
    kernels <- resnet_kernels(100)
    for (method in c("exact", "monte_carlo", "paper")) {
      report("pairs", seconds(distances(kernels, method)), method)
    }
    baselines <- c("cka_distance", "cka_angle", "rsa_distance", "rsa_angle")
    report("pairs", seconds(compare_kernels(kernels, metrics = baselines)), "baselines")
  },
  rivals = function() {
    path <- tempfile()
    writeBin(unlist(resnet_kernels(100), use.names = FALSE), path)
    runs <- lapply(1:2, function(threads) {
      read.table(text = system2(Sys.getenv("PYTHON", "python3"), c("bench/rivals.py", path, 100),
        stdout = TRUE, env = paste0("OPENBLAS_NUM_THREADS=", threads)
      ))
    })
    Map(report, "pairs", pmin(runs[[1]][[2]], runs[[2]][[2]]), runs[[1]][[1]])
  },
  stability = function() {
    kernels <- resnet_kernels()
    for (method in c("exact", "monte_carlo")) {
      report("stability", seconds(stability(kernels, method = method), least = 1), method)
    }
  },
  growth = growth,
  hardware = function() {
    kernels <- resnet_kernels(100)
    for (threads in 1:2) report("threads", seconds(distances(kernels, threads = threads)), threads)
    package <- asNamespace("repcompare")
    for (name in package$core_instruction_sets()) {
      package$core_use_instruction_set(name)
      report("instruction_set", seconds(distances(kernels)), name)
    }
    program <- tempfile()
    system2("g++", c("-O2 -march=native -ffp-contract=fast bench/peak.cpp -o", program))
    report("peak_gflops_per_core", as.numeric(system2(program, stdout = TRUE)))
  },
  inference = function() {
    kernels <- random_kernels(1000, 25)
    responses <- matrix(rnorm(1e7), 1000)
    report("inference", seconds(compare_evidence(kernels, responses), least = 1), "evidence")
    pair <- kernels[c(1, 5)]
    report("inference", seconds(tvd(pair[[1]], pair[[2]], method = "exact")), "distance")
    gradient <- seconds(distance_gradient(pair[[1]], pair[[2]], method = "exact"))
    report("inference", gradient, "gradient")
  },
  many_kernels = function() {
    kernels <- random_kernels(200, 200)
    time <- system.time(memory <- extra_megabytes(compare_kernels(kernels)))
    report("many_kernels", time[["elapsed"]], "seconds")
    report("many_kernels", memory, "megabytes")
  },
  many_stimuli = function() {
    x <- matrix(rnorm(256e6), 1e6)
    features <- list(x = x, y = x + 0.1 * tanh(x))
    time <- system.time(memory <- extra_megabytes(compare_features(features)))
    report("many_stimuli", time[["elapsed"]], "seconds")
    report("many_stimuli", memory, "megabytes")
    if (nzchar(Sys.getenv("LD_PRELOAD"))) {
      return()
    }
    joined <- do.call(cbind, features)
    report("many_stimuli", seconds(crossprod(joined)), "crossprod")
  }
)

invisible(workloads[[commandArgs(trailingOnly = TRUE)]]())
