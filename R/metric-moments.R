# Measures of features that stimuli outnumber, without their kernels. Each `from_moments` function
# takes two reduced representations, the metric's parameter and the `readout` (its `noise`, number
# of `stimuli` and `center`), and gives what the core's measure would, or NA.
#
# A reduced representation holds vectors over stimuli as coordinates in one small orthonormal basis,
# which keeps their inner products:
# * ones: the constant vector.
# * plain, centred, shifted: the features as they are, less their mean, and less a rough mean.
# * norms: the squared lengths of the shifted patterns.
# It also has the number of stimuli, `size`, and whether the patterns differ at all, `varies`.
# Features are in a unit of their own.

moments_chord <- function(measure) {
  function(first, second, parameter, readout) {
    if (!first$varies || !second$varies) {
      return(NA_real_)
    }
    vectors <- lapply(list(first, second), \(one) unit_vector(reduced_embedding(one, measure), 0))
    chord(vectors[[1]], vectors[[2]])
  }
}

# The vectors of embedding.h in the reduced basis, which keeps their inner products.
reduced_embedding <- function(reduced, quantity) {
  if (quantity == "kernel_chord") {
    return(tcrossprod(reduced$centred))
  }
  ones <- reduced$ones
  rdm <- outer(reduced$norms, ones) + outer(ones, reduced$norms) - 2 * tcrossprod(reduced$shifted)
  if (quantity == "rdm_chord") {
    return(rdm)
  }
  # The mean comes off all entries but the diagonal's, and the identity that this adds reaches
  # beyond the basis.
  n <- reduced$size
  mean <- sum(ones * rdm %*% ones) / (n * (n - 1))
  c(rdm - mean * (tcrossprod(ones) - diag(length(ones))), mean * sqrt(max(n - length(ones), 0)))
}
