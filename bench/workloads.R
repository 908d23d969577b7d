# The timed workloads. Rscript bench/workloads.R NAME runs one, and without a name it lists them.

library(repcompare, warn.conflicts = FALSE)
source("bench/measuring.R")
options(repcompare.threads = 2, cli.progress_show_after = Inf)
core <- asNamespace("repcompare")
set.seed(1)

normal <- function(rows, columns) `dim<-`(rnorm(rows * columns), c(rows, columns))

resnet_kernels <- function(stimuli = 200) {
  kernels <- example_kernels()
  lapply(kernels[startsWith(names(kernels), "resnet")], `[`, 1:stimuli, 1:stimuli)
}

# The example kernels end at 200 stimuli, so larger ones come from simulated layers: rectified noisy
# copies of features whose variances fall off as real ones do.
layers <- function(count, stimuli, width, convert = identity) {
  shared <- normal(stimuli, width) / rep(sqrt(seq_len(width)), each = stimuli)
  replicate(count, convert(pmax(shared + 0.1 * normal(stimuli, width), 0)), simplify = FALSE)
}

# A pair like those of layers(), whose columns are windows on one pool of normal numbers.
quick_layers <- function(stimuli, width) {
  pool <- rnorm(2 * stimuli)
  column <- function() pool[sample.int(stimuli, 1) + seq_len(stimuli)]
  x <- y <- matrix(0, stimuli, width)
  for (j in seq_len(width)) {
    shared <- column() / sqrt(j)
    x[, j] <- pmax(shared + 0.1 * column(), 0)
    y[, j] <- pmax(shared + 0.1 * column(), 0)
  }
  list(x = x, y = y)
}

kernels_of <- function(count, stimuli, width = 256) layers(count, stimuli, width, linear_kernel)

distances <- function(kernels, method = "exact", ...) {
  suppressWarnings(compare_kernels(kernels, metrics = c("tvd", "jsd"), method = method, ...))
}

against_python <- list(
  methods = function() {
    kernels <- resnet_kernels(100)
    for (method in c("exact", "monte_carlo", "paper")) {
      report("pairs", method, seconds(distances(kernels, method)))
    }
    baselines <- c("cka_distance", "cka_angle", "rsa_distance", "rsa_angle")
    report("pairs", "baselines", seconds(compare_kernels(kernels, metrics = baselines)))
    rivals <- c("paper_sampler", "spectra", "rsatoolbox_baselines")
    report("pairs", rivals, in_python(rivals, kernels)$seconds)
    pool <- resnet_kernels()
    for (method in c("exact", "monte_carlo")) {
      report("stability", method, seconds(stability(pool, method = method)))
    }
  },
  steps = function() {
    race("wide_kernel", list(normal(500, 1e5)), \(x) linear_kernel(x[[1]]))
    race("joint_gram", list(normal(2e5, 256), normal(2e5, 256)), function(x) {
      compare_features(x, metrics = "tvd", method = "exact")
    })
    race("cka_from_features", layers(12, 200, 2048), function(x) {
      compare_features(x, metrics = "cka_distance")
    })
    full_rank <- lapply(kernels_of(2, 4000), function(kernel) kernel + diag(runif(4000)))
    race("spectra", full_rank, \(x) tvd(x[[1]], x[[2]], method = "exact"))
    report("package", "sketches", seconds(tvd(full_rank[[1]], full_rank[[2]])))
    path <- tempfile(fileext = ".csv")
    write.csv(linear_kernel(`rownames<-`(normal(1000, 50), paste0("image", 1:1000))), path)
    race("read_csv", path, read_kernels)
  },
  metrics = function() {
    kernels <- resnet_kernels()
    metrics <- names(core$built_in_metrics())
    # These only transform the value of another.
    metrics <- setdiff(metrics, c("js_divergence", "bhattacharyya", "cka_angle"))
    integrals <- metrics %in% c("tvd", "jsd")
    rivals <- in_python(c("spectra", metrics[!integrals]), kernels)
    for (name in metrics) {
      run <- function() compare_kernels(kernels, metrics = name, method = "exact")$estimate
      rival <- match(name, metrics[!integrals], 0) + 1
      if (rival > 1 && abs(mean(run()) / rivals$result[rival] - 1) > 1e-5) {
        stop("Python computes another ", name, ".")
      }
      report(c("metric", "metric_python"), name, c(seconds(run()), rivals$seconds[rival]))
    }
  }
)

scaling <- list(
  growth = function() {
    for (stimuli in c(25, 50, 500, 1000, 2000)) {
      kernels <- kernels_of(if (stimuli > 200) 4 else 25, stimuli)
      report("seconds_per_pair", stimuli, seconds(distances(kernels)) / choose(length(kernels), 2))
    }
  },
  # The job of `methods`, which has its time on two threads and the best instruction set.
  hardware = function() {
    kernels <- resnet_kernels(100)
    report("threads", 1, seconds(distances(kernels, threads = 1)))
    for (name in core$core_instruction_sets()[-1]) {
      core$core_use_instruction_set(name)
      report("instruction_set", name, seconds(distances(kernels)))
    }
    program <- tempfile()
    system2("g++", c("-O2 -march=native -ffp-contract=fast bench/peak.cpp -o", program))
    report("peak_gflops", "core", as.numeric(system2(program, stdout = TRUE)))
  }
)

large_jobs <- list(
  large_pair = function() {
    pair <- kernels_of(2, 20000)
    report_cost("large_pair", compare_kernels(pair))
  },
  wide_features = function() {
    for (stimuli in c(20000, 200000)) {
      features <- quick_layers(stimuli, 2048)
      report_cost(sprintf("wide_%d", stimuli), compare_features(features, metrics = "tvd"))
    }
  },
  gradient = function() {
    pair <- kernels_of(2, 1000)
    report_cost("gradient", distance_gradient(pair[[1]], pair[[2]], method = "exact"))
  },
  many_pairs = function() {
    kernels <- kernels_of(100, 200)
    report_cost("many_pairs", compare_kernels(kernels))
  },
  many_kernels = function() {
    kernels <- kernels_of(5001, 90, 100)
    report_cost("many_kernels", compare_kernels(kernels[-1], kernels[1]))
  },
  many_stimuli = function() {
    x <- normal(1e6, 256)
    features <- list(x = x, y = x + 0.1 * tanh(x))
    report_cost("many_stimuli", compare_features(features))
    report_cost("alignment", compare_features(features, metrics = "alignment_distance"))
  },
  jackknife = function() {
    features <- layers(2, 1e5, 64, as_representation)
    report_cost("jackknife", jackknife(features, groups = sample(rep_len(1:50, 1e5))))
  },
  ranking = function() {
    kernels <- kernels_of(9 + 15, 92)
    report_cost("ranking", rank_models(kernels[1:9], kernels[-(1:9)]))
  },
  searchlight = function() {
    responses <- normal(40, 50000)
    spheres <- lapply(1:50000, function(centre) (centre + 1:100) %% 50000 + 1)
    models <- kernels_of(3, 5, 3)
    report_cost("searchlight", compare_sites(
      models, crossvalidated_kernel(responses, rep(1:5, 8), rep(1:8, each = 5), sites = spheres)
    ))
  },
  evidence = function() {
    features <- layers(25, 1000, 128)
    kernels <- lapply(features, linear_kernel)
    responses <- features[[1]] %*% normal(128, 10000) + 3 * normal(1000, 10000)
    report_cost("evidence", compare_evidence(kernels, responses))
  }
)

workloads <- c(against_python, scaling, large_jobs)
asked <- commandArgs(trailingOnly = TRUE)
if (length(asked) == 0) writeLines(names(workloads)) else invisible(workloads[[asked]]())
