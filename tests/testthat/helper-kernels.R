# Random representations, and small changes to them.

paper_metrics <- c("tvd", "jsd", "cka_distance", "cka_angle", "rsa_distance", "rsa_angle")

random_features <- function(stimuli, width) matrix(stats::rnorm(stimuli * width), stimuli)

random_rotation <- function(size) qr.Q(qr(random_features(size, size)))

# Layers that drift apart, by `step` each.
random_layers <- function(stimuli, count = 3, width = stimuli + 3, step = 0.3) {
  drift <- function(features, layer) features + step * random_features(stimuli, width)
  layers <- Reduce(drift, seq_len(count - 1), random_features(stimuli, width), accumulate = TRUE)
  stats::setNames(layers, paste0("layer", seq_len(count)))
}

random_kernels <- function(...) lapply(random_layers(...), tcrossprod)

# Unrelated kernels of `stimuli` stimuli with `features` random features each.
model_kernels <- function(names = c("a", "b", "c"), stimuli = 8, features = 3) {
  sapply(names, function(name) tcrossprod(random_features(stimuli, features)), simplify = FALSE)
}

# Two related representations of `stimuli` independent stimuli, with means away from zero.
related_features <- function(stimuli, widths = c(4, 6)) {
  shared <- random_features(stimuli, 2)
  view <- function(width) cbind(shared, matrix(rnorm(stimuli * (width - 2), 0.5), stimuli))
  list(x = view(widths[1]), y = view(widths[2]))
}

related_kernels <- function(...) lapply(related_features(...), tcrossprod)

three_kernels <- function(stimuli) {
  features <- related_features(stimuli)
  lapply(c(features, list(z = features$x + rnorm(length(features$x)))), tcrossprod)
}

kernels_on <- function(kernels, stimuli) lapply(kernels, function(kernel) kernel[stimuli, stimuli])

name_kernel <- function(kernel, labels = letters[seq_len(nrow(kernel))]) {
  dimnames(kernel) <- list(labels, labels)
  kernel
}

# RSA is undefined for the kernel "flat", whose RDM is constant.
with_flat_kernel <- function(kernels) c(kernels, list(flat = diag(nrow(kernels[[1]]))))

# Runs `code` with kernels forbidden, so that features of more stimuli go by their moments.
without_kernels <- function(code, limit = 40) {
  withr::with_options(list(repcompare.max_stimuli = limit), code)
}

# A user's own metric, which sees the kernels' mean, scale and names.
first_entry_metric <- function() {
  new_metric("first_entry", function(x, y) x[1, 1] - y[1, 1] + nchar(c(rownames(x), "")[1]))
}
