# Makes the table that ties the PyTorch loss to the package: the tests of both are held against it.
# From the package root:
#
#   Rscript data-raw/loss-reference.R

library(repcompare)
source("tests/testthat/helper-loss.R")

# Wide, tall, nearly equal, one feature each, and far apart.
inputs <- data.frame(
  stimuli = c(8, 40, 12, 6, 20),
  x_features = c(30, 3, 10, 1, 25),
  y_features = c(11, 5, 10, 1, 4),
  shift = c(0.7, 0.3, 0.01, 1, 1.5),
  noise = c(NA, NA, 0.5, 0.2, 0.05),
  center = c(FALSE, TRUE, FALSE, FALSE, TRUE),
  readouts = c(1, 1, 7, 1, 1)
)
metrics <- c(
  "tvd", "jsd", "js_divergence", "hellinger", "bhattacharyya", "symmetric_kl",
  "cka_distance", "cka_angle"
)

cases <- merge(data.frame(metric = metrics), inputs)
values <- t(vapply(split(cases, seq_len(nrow(cases))), loss_reference, numeric(3)))
write.csv(cbind(cases, signif(values, 12)), "tests/testthat/fixtures/loss-reference.csv",
  row.names = FALSE, quote = FALSE
)
