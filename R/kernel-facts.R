# What validation and advice need to know of each member's kernel: the facts of inspection.h, as a
# list of vectors. With `drop_mean`, features are described without their mean.

# The members must have their kernels. Those of features are valid by construction.
inspect_members <- function(members, drop_mean, definiteness, threads) {
  progress <- progress_reporter("Checking kernels", length(members))
  inspect <- function(kernels, definiteness) {
    within_memory(core_inspect(kernels, definiteness, threads, progress))
  }
  of_features <- vapply(members, is_representation, NA)
  facts <- inspect(members[!of_features], definiteness)
  if (!any(of_features)) {
    return(facts)
  }
  formed <- join_facts(lapply(members[of_features], function(member) {
    replace(inspect(list(member_kernel(member, drop_mean)), "skip"), "lowest_eigenvalue", 0)
  }))
  lapply(join_facts(list(facts, formed)), `[`, order(order(of_features)))
}

join_facts <- function(parts) do.call(Map, c(list(c), unname(parts)))

# From the moments of a single member.
moment_facts <- function(moments, drop_mean) {
  sums <- centred_moments(moments)
  centred <- sums$gram
  means <- sums$means * !drop_mean
  mean_part <- moments$size * outer(means, means)
  plain <- centred + mean_part
  feature_facts(
    sum(diag(plain)), sum(diag(centred)), sqrt(sum(plain^2)), sqrt(sum(centred^2)),
    offset = sqrt(max(sum(plain * mean_part), 0))
  )
}

# For features too many for their moments and too long for their kernel. Norms are upper bounds.
summed_facts <- function(member, name, drop_mean) {
  scale <- unit_scale(leading_block(member, name))
  means <- line_sums(member, 2, name = name) / nrow(member)
  centred <- sum(line_sums(with_step(member, 2, means, scale), 2, square, name))
  mean_part <- if (drop_mean) 0 else nrow(member) * sum((means * scale)^2)
  trace <- centred + mean_part
  feature_facts(trace, centred, trace, NA, offset = sqrt(trace * mean_part))
}

feature_facts <- function(trace, centred_trace, norm, centred_norm, offset) {
  list(
    largest_entry = 1, norm = norm, asymmetry = 0, trace = trace, centred_trace = centred_trace,
    centred_norm = centred_norm, offset = offset, lowest_eigenvalue = 0
  )
}

is_centred <- function(facts) facts$offset <= rounding_tolerance * facts$norm
