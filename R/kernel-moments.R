# Where stimuli outnumber features, the features' joint Gram matrix (see gram.h) stands in for the
# kernels. Two predictions differ only within the span of their features, so a factor of that matrix
# holds all that matters, with one row per dimension.

# The moments of no stimuli yet. Features are scaled, and shifted by an estimate of their mean,
# because a large mean cannot be taken out afterwards.
empty_moments <- function(members) {
  leading <- Map(leading_block, members, names(members))
  scales <- vapply(leading, unit_scale, 1)
  shifts <- Map(function(rows, scale) colMeans(rows * scale), leading, scales)
  list(gram = 0, size = 0, scales = scales, shifts = shifts)
}

# Adds the stimuli of `members`. Arrays and data frames are read in place, and anything else is
# copied a few rows at a time.
add_moments <- function(moments, members, threads, progress = no_progress) {
  add <- function(features, rows) {
    report <- function(done) progress(moments$size + done)
    moments$gram <<- moments$gram + within_memory(
      core_joint_gram(features, rows, moments$scales, moments$shifts, threads, report)
    )
    moments$size <<- moments$size + rows
    all(is.finite(diag(moments$gram)))
  }
  features <- lapply(members, bare_features)
  size <- nrow(members[[1]])
  if (all(vapply(features, is_read_in_place, NA)) && add(features, size)) {
    return(moments)
  }
  # After a failure in place, this finds and names the first value that is not finite.
  columns <- lapply(moments$shifts, seq_along)
  finite <- vapply(block_ranges(size, sum(lengths(columns))), function(rows) {
    add(Map(feature_block, features, names(members), list(rows), columns), length(rows))
  }, NA)
  if (!all(finite)) {
    fail("range", "Some {.arg features} are too many orders of magnitude above the first ones.")
  }
  moments
}

moments_of <- function(members, threads, progress = no_progress) {
  add_moments(empty_moments(members), members, threads, progress)
}

# The moments without the stimuli of `members`, or NULL if those held nearly all of some feature,
# so that the difference would have few digits.
remove_moments <- function(moments, members, threads) {
  part <- add_moments(replace(moments, c("gram", "size"), 0), members, threads)
  rest <- moments$gram - part$gram
  if (all(diag(rest) >= 0.01 * diag(moments$gram))) {
    replace(moments, c("gram", "size"), list(rest, moments$size - part$size))
  }
}

# For each member, its columns in the Gram matrix: the features, and then the squared norms.
gram_columns <- function(moments) {
  widths <- lengths(moments$shifts)
  Map(function(end, width) (end - width):end, 1 + cumsum(widths + 1), widths)
}

take_moments <- function(moments, positions) {
  used <- c(1, unlist(gram_columns(moments)[positions], use.names = FALSE))
  list(
    gram = moments$gram[used, used], size = moments$size, scales = moments$scales[positions],
    shifts = moments$shifts[positions]
  )
}

# The `means` of a single member's scaled features, and their `gram` matrix without those.
centred_moments <- function(moments) {
  features <- 1 + seq_along(moments$shifts[[1]])
  offsets <- moments$gram[1, features] / moments$size
  shifted <- moments$gram[features, features, drop = FALSE]
  centred <- shifted - moments$size * outer(offsets, offsets)
  if (sum(diag(centred)) <= 1e-13 * sum(diag(shifted))) centred[] <- 0
  list(means = offsets + moments$shifts[[1]], gram = centred)
}

# The members as reduced representations, which metric-moments.R describes.
reduce_moments <- function(moments, threads) {
  factor <- level_first_column(gram_factor(moments$gram, threads))
  ones <- factor[, 1]
  Map(function(columns, shift) {
    features <- columns[-length(columns)]
    shifted <- factor[, features, drop = FALSE]
    centred <- shifted - outer(ones, moments$gram[1, features] / moments$size)
    list(
      ones = ones, shifted = shifted, plain = shifted + outer(ones, shift), centred = centred,
      norms = factor[, max(columns)], size = moments$size,
      varies = sum(centred^2) > 1e-13 * sum(shifted^2)
    )
  }, gram_columns(moments), moments$shifts)
}

# Reflects coordinates so that the first column is constant. If that is the constant over stimuli,
# centring keeps its meaning.
level_first_column <- function(coordinates) {
  mirror <- coordinates[, 1] / sqrt(sum(coordinates[, 1]^2))
  mirror <- mirror + (if (sum(mirror) < 0) -1 else 1) / sqrt(length(mirror))
  coordinates - outer(mirror * (2 / sum(mirror^2)), colSums(coordinates * mirror))
}

reduced_kernel <- function(reduced, drop_mean, threads) {
  outer_product(if (drop_mean) reduced$centred * reduced$varies else reduced$plain, threads)
}
