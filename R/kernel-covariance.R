# What a readout of a kernel predicts. The formula is in src/core/covariance.h.

# `noise` is a number and `center` a flag. `stimuli` exceeds the kernel's size where that has been
# reduced to the span of its features.
predictive_covariance <- function(kernel, noise, center, stimuli = nrow(kernel)) {
  within_memory(core_covariance(kernel, list(noise = noise, stimuli = stimuli, center = center)))
}

# The chain rule back from a `gradient` with respect to that covariance.
through_covariance <- function(gradient, kernel, noise, center, stimuli = nrow(kernel)) {
  readout <- list(noise = noise, stimuli = stimuli, center = center)
  within_memory(core_kernel_gradient(gradient, kernel, readout))
}
