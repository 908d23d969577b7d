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
centred_kernel <- function(features, name, threads) {
  sums <- sum_products(features, name, threads, centre = TRUE)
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

# With `centre`, the features' means are taken out and become one more stimulus. Arrays and data
# frames are read in place and unchecked: a value that is not finite shows on the diagonal.
sum_products <- function(features, name, threads, centre = FALSE, scale = 1) {
  label <- "Computing a kernel"
  width <- feature_count(features)
  if (is.array(features) || is.data.frame(features)) {
    return(in_core(label, core_kernel, features, nrow(features), width, scale, centre, threads))
  }
  progress <- progress_reporter(label, width)
  done <- 0
  reduce_column_blocks(features, name, total = 0, function(total, block) {
    report <- function(per_cent) progress(done + ncol(block) * per_cent / 100)
    part <- within_memory(
      core_kernel(block, nrow(block), ncol(block), scale, centre, threads, report)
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
