# How often the tests of time courses find something in noise as experiments have it. A study
# has 8 stimuli, 3 models, and 12 channels at 6 times, and each row pools the four `designs`.
# vignette("brains") shows the result. From the package's folder, in about four minutes:
#   Rscript data-raw/site-simulations.R
library(repcompare)
options(repcompare.threads = 1, cli.progress_show_after = Inf)

layers <- example_kernels()[c("resnet18/maxpool", "resnet18/fc")]
layers <- lapply(layers, function(kernel) unname(kernel[1:8, 1:8]))
models <- c(list(category = tcrossprod(rep(c(1, -1), each = 4))), layers)
channels <- 12
times <- 6

# The `order` of a run, each stimulus's `spread` of noise, and the correlation `rho` of one trial's
# noise with the next.
design <- function(order, spread = rep(1, 8), rho = 0) mget(c("order", "spread", "rho"))
designs <- list(
  "unequal repeats" = design(\() sample(c(rep(1:4, 3), 5:8))),
  "noisier conditions" = design(\() sample(8), spread = rep(c(3, 1), c(3, 5))),
  "blocked order" = design(\() c(cbind(sample(4), 4 + sample(4))[, sample(2)]), rho = 0.5),
  "fixed order" = design(\() 1:8, rho = 0.5)
)

# Trials x channels x the `subjects`' times end to end. Noise is smooth over channels and times.
# Each channel at each time may also be a random readout of the kernel `signal`.
recording <- function(design, runs, subjects = 1, signal = NULL) {
  stimuli <- c(replicate(runs, design$order()))
  run <- rep(seq_len(runs), each = length(stimuli) / runs)
  noise <- matrix(rnorm(length(run) * (channels + 1) * (times + 1) * subjects), length(run))
  for (k in which(c(FALSE, diff(run) == 0))) {
    noise[k, ] <- design$rho * noise[k - 1, ] + sqrt(1 - design$rho^2) * noise[k, ]
  }
  dim(noise) <- c(length(run), channels + 1, times + 1, subjects)
  noise <- noise[, -1, , , drop = FALSE] + noise[, -(channels + 1), , , drop = FALSE]
  trials <- (noise[, , -1, ] + noise[, , -(times + 1), ]) * design$spread[stimuli] / 2
  if (!is.null(signal)) {
    weights <- matrix(rnorm(8 * channels * times * subjects), 8)
    trials <- trials + c(crossprod(chol(signal / mean(diag(signal))), weights)[stimuli, ])
  }
  dim(trials) <- c(length(run), channels, times * subjects)
  list(trials = trials, stimuli = stimuli, run = run)
}

found <- function(tests) {
  vapply(tests[c("p_adjusted", "p_cluster")], \(p) any(p <= 0.05, na.rm = TRUE), NA)
}

one_subject <- function(design, runs) {
  data <- recording(design, runs)
  found(searchlight(models, data$trials, data$stimuli, data$run, permutations = 99))
}

# `...` goes to searchlight().
group <- function(design, versus = NULL, signal = NULL, kernels = models, ...) {
  data <- recording(design, 4, 20, signal)
  scores <- searchlight(kernels, data$trials, data$stimuli, data$run, ...)
  subject <- (scores$site - 1) %/% times
  scores$site <- (scores$site - 1) %% times
  found(test_sites(split(scores, subject), "time", versus, permutations = 199))
}

# A row for each of the two corrections. The studies take the designs in turn.
result <- function(check, description, study, studies = 600) {
  hits <- vapply(rep_len(designs, studies), study, c(site = NA, cluster = NA))
  print(round(100 * apply(hits, 1, tapply, rep_len(names(designs), studies), mean), 1))
  data.frame(
    check = sprintf(check, rownames(hits)), design = description, studies,
    per_cent = round(100 * rowMeans(hits), 1),
    monte_carlo_se = round(100 * apply(hits, 1, sd) / sqrt(studies), 1)
  )
}

beyond_control <- function(design) {
  group(design, signal = models[[2]], kernels = models[-2], control = models[2])
}
checks <- alist(
  result("any %s in noise", "1 subject, 4 runs", \(design) one_subject(design, 4), 1200),
  result("any %s in noise", "1 subject, 10 runs", \(design) one_subject(design, 10), 1200),
  result("any %s in noise", "20 subjects", group),
  result("any %s in noise", "20 subjects, alignment", \(d) group(d, metric = "alignment_distance")),
  result("any %s beats a model in noise", "20 subjects", \(design) group(design, "category")),
  result("any %s beyond the control", "20 subjects who follow it", beyond_control)
)
rows <- lapply(seq_along(checks), function(seed) {
  set.seed(seed)
  eval(checks[[seed]])
})
path <- "inst/extdata/brain-simulations-sites.csv"
utils::write.csv(do.call(rbind, rows), path, row.names = FALSE)
