# How often compare_evidence() and fit_readout() find what is not there, and how often the readout's
# intervals cover. vignette("brains") and vignette("readout") show the results. From the package's
# folder, in about three minutes:
#   Rscript data-raw/readout-simulations.R
library(repcompare)
options(repcompare.threads = 1, width = 150, cli.progress_show_after = Inf)
set.seed(1)

normal <- function(rows, columns) matrix(rnorm(rows * columns), rows)

# `hits` has a value from 0 to 1 for each study.
result <- function(check, design, hits) {
  print(data.frame(
    check, design, studies = length(hits), per_cent = round(100 * mean(hits), 1),
    monte_carlo_se = round(100 * sd(hits) / sqrt(length(hits)), 1)
  ))
}

# Each takes the trials' stimuli and runs, and gives noise for 100 voxels.
carried_over <- function(stimuli, runs) {
  noise <- normal(length(runs), 100)
  for (t in which(c(FALSE, diff(runs) == 0))) {
    noise[t, ] <- 0.3 * noise[t - 1, ] + 0.954 * noise[t, ]
  }
  noise
}
noisier <- function(stimuli, runs) carried_over(stimuli, runs) * (1 + (stimuli <= max(stimuli) / 3))
blur <- function(places, width) exp(-outer(places, places, "-")^2 / (2 * width^2))
smooth <- function(stimuli, runs) {
  in_time <- blur(seq_along(runs) + 100 * runs, 1)
  in_time %*% normal(length(runs), 100) %*% blur(1:100, 2)
}

# Each gives the stimuli of one run.
fixed <- function(count) function() seq_len(count)
blocked <- function(count) function() c(outer(sample(count / 2), sample(0:1) * count / 2, "+"))
unequal <- function(count) function() sample(c(seq_len(count), rep(seq_len(count / 3), 2)))

nulls <- list(
  "fixed order" = list(fixed, carried_over), "blocks" = list(blocked, carried_over),
  "unequal repeats" = list(unequal, carried_over), "noisier conditions" = list(fixed, noisier),
  "smooth noise" = list(fixed, smooth)
)

# `test` gets a model of two categories, the responses, the stimuli and the runs.
studies <- function(count, test, null, stimuli, runs, effect = 0) {
  category <- rep(c(1, -1), each = stimuli / 2)
  replicate(count, {
    orders <- replicate(runs, null[[1]](stimuli)(), simplify = FALSE)
    shown <- unlist(orders)
    run <- rep(seq_len(runs), lengths(orders))
    responses <- null[[2]](shown, run) + effect * outer(category[shown], rnorm(100))
    test(tcrossprod(category), responses, shown, run) <= 0.05
  })
}

evidence_test <- function(...) compare_evidence(..., permutations = 99)$pooled$p_value
readout_test <- function(...) fit_readout(...)$models$p_value

for_each_null <- function(check, count, test, stimuli, runs) {
  rows <- lapply(names(nulls), function(name) {
    design <- sprintf("%s, %d stimuli, %d run%s", name, stimuli, runs, if (runs > 1) "s" else "")
    result(check, design, studies(count, test, nulls[[name]], stimuli, runs))
  })
  do.call(rbind, rows)
}

evidence <- rbind(
  for_each_null("evidence finds a model in noise", 300, evidence_test, 12, 6),
  for_each_null("evidence finds a model in noise", 300, evidence_test, 12, 3),
  for_each_null("evidence finds a model in noise", 300, evidence_test, 48, 1),
  result("evidence finds a real effect", "blocks, 12 stimuli, 6 runs",
         studies(100, evidence_test, nulls$blocks, 12, 6, effect = 0.2))
)
write.csv(evidence, "inst/extdata/brain-simulations-evidence.csv", row.names = FALSE)

# 60 stimuli, and 100 outputs that share five sources of noise. With `signal`, the first two models
# explain equally much, and the third nothing.
three_models <- function(signal) {
  features <- list(a = normal(60, 5), b = normal(60, 5), c = normal(60, 80))
  responses <- normal(60, 5) %*% normal(5, 100) + normal(60, 100) +
    signal * (features$a + features$b) %*% normal(5, 100)
  fit <- fit_readout(lapply(features, as_representation), responses, combine = TRUE)
  c(
    above_zero = mean(fit$r2) > 0, model = mean(fit$models$p_value <= 0.05),
    difference = fit$differences$p_value[1] <= 0.05, unique = fit$unique_shares$p_value[3] <= 0.05
  )
}

# Outputs with any share of noise, and as many new stimuli as `seen` ones.
coverage <- function(seen, width, outputs) {
  features <- normal(2 * seen, width)
  noise <- rep(runif(outputs), each = 2 * seen)
  responses <- sqrt((1 - noise) / width) * features %*% normal(width, outputs) +
    sqrt(noise) * normal(2 * seen, outputs)
  fit <- fit_readout(as_representation(features), responses[1:seen, ], 1:seen, folds = 0)
  predicted <- predict(fit)
  mean(abs(responses[-(1:seen), ] - predicted$mean) < qnorm(0.975) * predicted$sd)
}
covers <- function(count, seen, width, outputs) {
  design <- cli::pluralize("{seen} stimuli, {width} features, {outputs} output{?s}")
  result("95% prediction interval covers", design, replicate(count, coverage(seen, width, outputs)))
}

noise <- replicate(150, three_models(0))
equal <- replicate(150, three_models(0.6))
dependent <- "dependent outputs, 60 stimuli"
readout <- rbind(
  result("mean R2 of noise is above 0", dependent, noise["above_zero", ]),
  result("a model is found in noise", dependent, noise["model", ]),
  for_each_null("a model is found in noise", 150, readout_test, 24, 4),
  result("two models differ on noise", dependent, noise["difference", ]),
  result("two equally good models differ", dependent, equal["difference", ]),
  result("a useless model has a unique share", dependent, equal["unique", ]),
  result("a real effect is found", "blocks, 24 stimuli, 4 runs",
         studies(100, readout_test, nulls$blocks, 24, 4, effect = 0.2)),
  covers(50, 20, 5, 100), covers(50, 20, 100, 100), covers(10, 200, 50, 100),
  covers(10, 200, 1000, 100), covers(300, 50, 10, 1)
)
write.csv(readout, "inst/extdata/readout-simulations.csv", row.names = FALSE)

# Each turns independent sources, in its rows, into 300 voxels.
mixings <- list(
  "independent voxels" = diag(300), "voxels smoothed with an SD of 8" = blur(1:300, 8),
  "all voxels correlate by 0.3" = rbind(sqrt(0.7) * diag(300), sqrt(0.3))
)

# One subject sees 12 stimuli in 6 runs. Of three similar models, the first has the `effect`.
pooled_study <- function(mixing, effect) {
  stimuli <- rep(1:12, 6)
  common <- normal(12, 4)
  features <- replicate(3, common + normal(12, 4) / 2, simplify = FALSE)
  signal <- effect * features[[1]] %*% normal(4, nrow(mixing))
  responses <- (signal[stimuli, ] + normal(72, nrow(mixing))) %*% mixing
  compare_evidence(lapply(features, tcrossprod), responses, stimuli, rep(1:6, each = 12))$pooled
}

set.seed(2)
pooling <- lapply(names(mixings), function(design) {
  noise <- replicate(400, pooled_study(mixings[[design]], 0), simplify = FALSE)
  wrong <- replicate(400, max(pooled_study(mixings[[design]], 0.13)$posterior[-1]))
  best <- function(column) sapply(noise, \(pooled) max(pooled[[column]]))
  rbind(
    result("noise reaches 3 nats, summed", design, best("log_evidence") >= 3),
    result("noise reaches 3 nats, discounted", design, best("discounted") >= 3),
    result("a wrong model's posterior exceeds 0.95", design, wrong > 0.95)
  )
})
write.csv(do.call(rbind, pooling), "inst/extdata/brain-simulations-pooling.csv", row.names = FALSE)
