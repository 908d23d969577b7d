# Whether a kernel's mean or a few of its components outweigh everything else in it.

dominant_mean_share <- 0.85
dominant_effective_rank <- 4

# A handful of stimuli always has few components, and often a large mean.
fewest_stimuli_to_judge <- 10

# For each member that is dominated, its `position`, the `cause` ("mean" or "components") and
# a `value`, which is the mean's share or the effective rank. It needs no pass over the kernels.
dominated_members <- function(set) {
  facts <- set$facts
  mean_share <- 1 - facts$centred_trace / facts$trace
  effective_rank <- (facts$centred_trace / facts$centred_norm)^2
  judged <- set$size >= fewest_stimuli_to_judge & facts$centred_trace > 0
  by_mean <- which(judged & mean_share > dominant_mean_share)
  by_components <- Filter(
    function(k) hides_components(effective_rank[k], rank_estimate(set$kernels[[k]])),
    which(judged & effective_rank < dominant_effective_rank)
  )
  list(
    position = c(by_mean, by_components),
    cause = rep(c("mean", "components"), c(length(by_mean), length(by_components))),
    value = unname(c(mean_share[by_mean], effective_rank[by_components]))
  )
}

# A model with two features has a low effective rank too, but hides nothing.
hides_components <- function(effective_rank, rank) {
  effective_rank < pmin(dominant_effective_rank, rank / 3)
}

# From a few stimuli, which tell a low rank from a high one. Zero for an indefinite kernel, whose
# effective rank says nothing.
rank_estimate <- function(member) {
  if (!has_kernel(member)) {
    return(ncol(member))
  }
  rows <- unique(round(seq.int(1, nrow(member), length.out = 16)))
  kernel <- if (is.matrix(member)) member else member$centred %||% member$kernel
  numerical_rank(symmetric_eigenvalues(double_centre(take_stimuli(kernel, rows)), 1))
}

numerical_rank <- function(eigenvalues) {
  largest <- max(eigenvalues)
  if (min(eigenvalues) < -0.01 * largest) 0 else sum(eigenvalues > 1e-6 * largest)
}
