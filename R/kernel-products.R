# The inner products between the stimuli's patterns. `features` is a result of as_features(), and
# `name` is what errors call it.

plain_kernel <- function(features, name, threads) {
  if (inherits(features, "sparseMatrix") && is.finite(sum(features))) {
    return(as.matrix(Matrix::tcrossprod(features * 1)))
  }
  kernel <- sum_products(features, name, threads)
  if (!all(is.finite(diag(kernel)))) largest_value(features, name)
  kernel
}

# The kernel of the `centred` features, to which a large mean costs no digits, and the `margins`
# that make it the plain one when added to its rows and columns. Features are rescaled only if
# their squares would leave the range of a double.
centred_kernel <- function(features, name, threads, sums = NULL) {
  sums <- sums %||% sum_products(features, name, threads, centre = TRUE)
  if (!isTRUE(abs(log2(max(diag(sums)))) < 800)) {
    scale <- unit_scale(largest_value(features, name))
    sums <- sum_products(features, name, threads, centre = TRUE, scale)
  }
  means <- nrow(sums)
  list(
    centred = sums[-means, -means, drop = FALSE],
    margins = sums[-means, means] + sums[means, means] / 2
  )
}

# Gives every member its kernel. Small kernels are formed many at a time, each on one thread.
with_kernels <- function(members, threads) {
  lacking <- which(!vapply(members, has_kernel, NA))
  size <- nrow(members[[1]])
  progress <- progress_reporter("Forming kernels", length(lacking))
  for (batch in if (length(lacking) > 0) block_ranges(length(lacking), size^2, 2^22)) {
    features <- lapply(members[lacking[batch]], bare_features)
    direct <- vapply(features, is_read_in_place, NA)
    sums <- vector("list", length(batch))
    sums[direct] <- sums_in_place(features[direct], size, threads, centre = TRUE)
    kernels <- Map(centred_kernel, features, names(features), threads, sums)
    for (i in seq_along(batch)) members[[lacking[batch[i]]]][names(kernels[[i]])] <- kernels[[i]]
    progress(max(batch))
  }
  members
}

is_read_in_place <- function(features) is.array(features) || is.data.frame(features)

sums_in_place <- function(features, size, threads, centre, scale = 1) {
  widths <- vapply(features, feature_count, 1)
  in_core("Computing a kernel", core_kernels, features, size, widths, scale, centre, threads)
}

# With `centre`, the features' means are taken out and become one more stimulus. Arrays and data
# frames are read in place and unchecked: a value that is not finite shows on the diagonal.
sum_products <- function(features, name, threads, centre = FALSE, scale = 1) {
  if (is_read_in_place(features)) {
    return(sums_in_place(list(features), nrow(features), threads, centre, scale)[[1]])
  }
  width <- feature_count(features)
  progress <- progress_reporter("Computing a kernel", width)
  done <- 0
  reduce_column_blocks(features, name, total = 0, function(total, block) {
    report <- function(per_cent) progress(done + ncol(block) * per_cent / 100)
    part <- within_memory(
      core_kernels(list(block), nrow(block), ncol(block), scale, centre, threads, report)[[1]]
    )
    done <<- done + ncol(block)
    if (done < width) progress(done)
    total + part
  })
}

# Stops at the first value that is not finite, and names it.
largest_value <- function(features, name) {
  reduce_column_blocks(features, name, function(largest, block) max(largest, abs(block)), 0)
}
