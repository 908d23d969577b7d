# What a readout of a kernel predicts.

# The covariance of the readout's responses. `noise` is a number and `center` a flag.
predictive_covariance <- function(kernel, noise, center) {
  kernel <- kernel / max(diag(kernel))
  if (center) kernel <- double_centre(kernel)
  covariance <- kernel * ((1 - noise) / mean(diag(kernel)))
  diag(covariance) <- diag(covariance) + noise
  covariance
}
