# Measures of features that stimuli outnumber, without their kernels. Where a measure is blind to
# the basis of the stimuli, the core's own serves on reduced kernels, and `from_moments` is TRUE.
# Those here tell a matrix's diagonal from the rest. Each takes two reduced representations, the
# metric's parameter and the `readout`, and gives what the core's measure would, or NA.
#
# A reduced representation holds vectors over stimuli as coordinates in one small orthonormal basis,
# which keeps their inner products. These need:
# * ones: the constant vector.
# * shifted: the features less a rough mean, in a unit of their own.
# * norms: the squared lengths of the shifted patterns.
# It also has the number of stimuli, `size`, and whether the patterns differ at all, `varies`.

# The chord between two RDMs, once entry (i, j) of each has lost margins[i] + margins[j].
# `margins_of` gets those from the RDM's row sums, the constant vector and the number of stimuli.
moments_chord <- function(margins_of) {
  function(first, second, parameter, readout) {
    units <- lapply(list(first, second), unit_rdm, margins_of, readout$threads)
    if (any(lengths(units) == 0)) {
      return(NA_real_)
    }
    root(off_diagonal_square(Map(`-`, units[[1]], units[[2]])))
  }
}

no_margins <- function(sums, ones, size) 0 * ones

mean_margins <- function(sums, ones, size) ones * sum(sums * ones) / (2 * size * (size - 1))

# The row and column effects that fit best.
fitted_margins <- function(sums, ones, size) {
  (sums - size * mean_margins(sums, ones, size)) / (size - 2)
}

# A matrix `whole` with its `diagonal`, of unit norm off that diagonal. NULL if it is zero there.
unit_rdm <- function(reduced, margins_of, threads) {
  ones <- reduced$ones
  spread <- function(vector) outer(vector, ones) + outer(ones, vector)
  rdm <- spread(reduced$norms) - 2 * outer_product(reduced$shifted, threads)
  margins <- margins_of(colSums(rdm * ones), ones, reduced$size)
  parts <- list(whole = rdm - spread(margins), diagonal = -2 * margins)
  square <- off_diagonal_square(parts)
  if (reduced$varies && isTRUE(square > 1e-13 * sum(rdm^2))) lapply(parts, `/`, sqrt(square))
}

off_diagonal_square <- function(parts) sum(parts$whole^2) - sum(parts$diagonal^2)
