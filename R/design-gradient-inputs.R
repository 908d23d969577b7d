# From a gradient's inputs to the smallest kernels that serve, and back.

# `members` are the `inputs` as as_kernel_list() gives them.
input_gradients <- function(inputs, members, entries, settings) {
  threads <- settings$threads
  set <- align_members(members)
  of_features <- vapply(members, is_representation, NA)
  in_span <- all(of_features) && set$size > 1 + sum(vapply(members, ncol, 1))
  check_stimulus_limit(if (in_span) sum(vapply(members, ncol, 1)) else set$size)
  drop_mean <- drops_mean(entries, isTRUE(settings$center))
  parts <- Map(rescaled_features, set$kernels[of_features], names(which(of_features)), drop_mean)
  features <- lapply(parts, `[[`, "values")
  if (in_span) {
    basis <- span_basis(features, threads)
    features <- lapply(features, function(values) cross_product(basis, values, threads))
  }
  kernels <- replace(set$kernels, of_features, lapply(features, outer_product, threads))
  result <- kernel_gradients(lapply(kernels, unname), entries, settings, set$size)

  for (name in names(features)) {
    gradient <- 2 * matrix_product(result[[name]], features[[name]], threads) / parts[[name]]$scale
    result[[name]] <- if (in_span) matrix_product(basis, gradient, threads) else gradient
  }
  result[names(members)] <- Map(lay_out_like, result[names(members)], set$orders, members, inputs)
  result
}

# Undoes the matching of stimuli between the inputs, and of columns to rows within a kernel.
lay_out_like <- function(gradient, order, member, input) {
  if (is_representation(member)) {
    if (!is.null(order)) gradient[order, ] <- gradient
    return(array(gradient, dim(member$features), dimnames(member$features)))
  }
  if (!is.null(order)) gradient[order, order] <- gradient
  dimnames(gradient) <- dimnames(member)
  columns <- colnames(input)
  if (identical(columns, colnames(member))) gradient else gradient[, columns, drop = FALSE]
}

gradient_member <- function(value, arg, input) {
  if (input == "kernels" && is.array(value) && !identical(dim(value), rep(nrow(value), 2))) {
    fail("shape", c(
      "{.arg {arg}} is {format_shape(value)}, not stimuli x stimuli.",
      i = "For features, set {.code input = \"features\"}, or use {.fn linear_kernel} first."
    ))
  }
  member <- if (input == "kernels") as_member(value, arg) else wrap_features(value, arg)
  if (is_representation(member) && !is.null(member$steps)) {
    fail("argument", "Gradients do not pass through {.arg normalize} or {.arg standardize}: apply
                      them to {.arg {arg}} yourself.")
  }
  member
}
