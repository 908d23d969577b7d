# The gradient with respect to features, by way of the smallest kernels that serve.

feature_gradients <- function(inputs, metric, settings) {
  inputs <- Map(as_features, inputs, names(inputs))
  orders <- match_stimuli(lapply(inputs, feature_labels), vapply(inputs, nrow, 1))$orders
  stimuli <- nrow(inputs$x)
  span <- 1 + sum(vapply(inputs, feature_count, 1))
  check_stimulus_limit(min(stimuli, span))

  parts <- Map(rescaled_features, inputs, names(inputs), orders, isTRUE(settings$center))
  route <- if (stimuli > span) gradients_in_span else gradients_by_kernels
  result <- route(lapply(parts, `[[`, "values"), metric, settings)
  for (k in 1:2) {
    name <- names(inputs)[k]
    gradient <- result[[name]] / parts[[k]]$scale
    if (!is.null(orders[[k]])) gradient[orders[[k]], ] <- gradient
    result[[name]] <- array(gradient, dim(inputs[[k]]), dimnames(inputs[[k]]))
  }
  result
}

# A matrix of `values` that is safe to square, and the `scale` it was divided by. Where the mean
# will be removed anyway, a shift keeps a large one from costing the kernel its digits.
rescaled_features <- function(features, name, order, center) {
  values <- feature_block(features, name, seq_len(nrow(features)), seq_len(feature_count(features)))
  if (!is.null(order)) values <- values[order, , drop = FALSE]
  if (center) values <- sweep(values, 2, values[1, ])
  scale <- max(abs(values))
  if (scale == 0) {
    fail("zero", "Representation {.val {name}} is all zero{if (center) ' once centred' else ''}.")
  }
  list(values = values / scale, scale = scale)
}

gradients_by_kernels <- function(features, metric, settings) {
  result <- kernel_gradients(lapply(features, tcrossprod), metric, settings)
  for (name in names(features)) result[[name]] <- 2 * result[[name]] %*% features[[name]]
  result
}

# Outside the span of the features both predictions are the same noise, so the features'
# coordinates in that span can stand in for the stimuli. The basis is turned so that a constant over
# stimuli has constant coordinates, which lets centring keep its meaning.
gradients_in_span <- function(features, metric, settings) {
  basis <- qr.Q(qr(cbind(1, features$x, features$y), LAPACK = TRUE))
  constant <- colSums(basis)
  mirror <- constant / sqrt(sum(constant^2))
  mirror <- mirror + (if (sum(mirror) < 0) -1 else 1) / sqrt(ncol(basis))
  basis <- basis - tcrossprod(basis %*% mirror, mirror * (2 / sum(mirror^2)))

  # The share of noise that keeps its ratio to the signal when fewer rows hold all of the signal.
  noise <- noise_share(settings$noise, nrow(basis))
  settings$noise <- noise / (noise + (1 - noise) * nrow(basis) / ncol(basis))
  result <- gradients_by_kernels(lapply(features, \(x) crossprod(basis, x)), metric, settings)
  for (name in names(features)) result[[name]] <- basis %*% result[[name]]
  result
}
