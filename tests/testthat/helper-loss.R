# What the PyTorch loss must give for one row of fixtures/loss-reference.csv: the distance, and its
# slopes along a fixed change of each input. python/tests/test_loss.py makes the same inputs.
loss_reference <- function(case) {
  waves <- function(columns, shift) {
    outer(seq_len(case$stimuli), seq_len(columns), \(i, j) sin(shift + i * j + i^2 / j))
  }
  result <- distance_gradient(
    waves(case$x_features, 0) + 0.5, waves(case$y_features, case$shift) + 0.5, case$metric,
    noise = if (is.na(case$noise)) noise_weight else case$noise, method = "exact",
    center = case$center, readouts = case$readouts, input = "features"
  )
  slope <- function(gradient) sum(gradient * waves(ncol(gradient), 2))
  c(value = result$estimate, x_slope = slope(result$x), y_slope = slope(result$y))
}
