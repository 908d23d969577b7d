# Validation of the numbers in kernels, once per kernel and before any long work.

# Single precision and six printed digits move a kernel by at most this share of its norm.
rounding_tolerance <- 5e-6

# Takes the result of as_kernel_list(). Returns the `kernels`, symmetric and with their stimuli in
# one order, their `facts` (see inspection.h), the stimuli's `labels` and their number, `size`.
kernel_set <- function(kernels, threads = thread_count(), allow_indefinite = FALSE) {
  stimuli <- match_stimuli(lapply(kernels, kernel_labels), vapply(kernels, nrow, 1))
  progress <- progress_reporter("Checking kernels", length(kernels))
  facts <- within_memory(core_inspect(kernels, "check", threads, progress))
  for (k in seq_along(kernels)) {
    check_kernel(kernels[[k]], names(kernels)[k], lapply(facts, `[`, k), allow_indefinite)
    if (facts$asymmetry[k] > 0) kernels[[k]] <- kernels[[k]] / 2 + t(kernels[[k]]) / 2
    order <- stimuli$orders[[k]]
    if (!is.null(order)) kernels[[k]] <- kernels[[k]][order, order, drop = FALSE]
  }
  list(kernels = kernels, facts = facts, labels = stimuli$labels, size = nrow(kernels[[1]]))
}

check_kernel <- function(kernel, name, facts, allow_indefinite) {
  if (is.na(facts$largest_entry)) check_finite(kernel, "Kernel", name)
  if (facts$norm == 0) fail("zero", "Kernel {.val {name}} is all zero.")
  tolerance <- rounding_tolerance * facts$norm
  if (facts$asymmetry > tolerance) {
    fail("asymmetric", c(
      "Kernel {.val {name}} is not symmetric.",
      i = "For features, use {.fn linear_kernel} or {.fn compare_features}."
    ))
  }
  if (facts$lowest_eigenvalue >= -tolerance) {
    return(invisible())
  }
  if (max(abs(diag(kernel))) <= rounding_tolerance * facts$largest_entry) refuse_distances(name)
  if (!allow_indefinite) {
    fail("indefinite", c(
      "Kernel {.val {name}} is not positive semi-definite: it has the negative eigenvalue
       {signif(facts$lowest_eigenvalue * facts$largest_entry, 3)} beside a norm of
       {signif(facts$norm * facts$largest_entry, 3)}.",
      i = "If it was saved with fewer than six digits, save it with more.",
      i = "If it is a noisy estimate, {.fn nearest_kernel} makes it valid."
    ))
  }
}

is_centred <- function(facts) facts$offset <= rounding_tolerance * facts$norm

# `centred` is a named logical vector.
resolve_center <- function(center, centred) {
  if (is.null(center) && any(centred) && !all(centred)) {
    fail("center", c(
      "{.val {names(which(centred))[1]}} is centred but {.val {names(which(!centred))[1]}} is not,
       and that alone would set their predictions far apart.",
      i = "{.code center = TRUE} centres all of them, as a comparison with an RDM needs.",
      i = "{.code center = FALSE} compares them as they are."
    ))
  }
  center %||% FALSE
}

# Settles `center` for a kernel set, and checks that its predictions are well defined at `noise`.
check_predictions <- function(set, noise, center, threads = thread_count()) {
  center <- resolve_center(center, stats::setNames(is_centred(set$facts), names(set$kernels)))
  constant <- names(set$kernels)[set$facts$centred_trace <= 1e-13 * set$facts$trace]
  if (center && length(constant) > 0) {
    fail("zero", "Kernel {.val {constant[1]}} is the same for all stimuli, so centring leaves
                  it all zero.")
  }
  ratios <- rounding_ratios(set$facts, set$size, noise, center)
  doubtful <- ratios > 1e-3
  if (any(doubtful) && !center) {
    # A kernel's own smallest eigenvalue may do the work of the noise.
    facts <- core_inspect(set$kernels[doubtful], "lowest", threads, no_progress)
    facts$asymmetry <- set$facts$asymmetry[doubtful]
    ratios[doubtful] <- rounding_ratios(facts, set$size, noise, center)
  }
  report_rounding(stats::setNames(ratios, names(set$kernels)), noise)
  center
}

# Each kernel's rounding error, as a share of the smallest variance that it predicts.
rounding_ratios <- function(facts, size, noise, center) {
  signal <- (1 - noise) * size / if (center) facts$centred_trace else facts$trace
  # The norm of random errors overstates their effect on an eigenvalue by about sqrt(size) / 2.
  rounding <- pmax(
    facts$asymmetry * min(1, 2 / sqrt(size)), -facts$lowest_eigenvalue,
    4 * .Machine$double.eps * facts$norm
  )
  signal * rounding / (noise + if (center) 0 else signal * pmax(facts$lowest_eigenvalue, 0))
}

report_rounding <- function(ratios, noise) {
  worst <- which.max(ratios)
  if (ratios[worst] > 0.25) refuse_singular(names(worst), noise)
  if (ratios[worst] > 1e-3) {
    caution("rounding", c(
      "Rounding errors in {.val {names(worst)}} reach {signif(ratios[[worst]], 2)} of the noise, so
       its distances may be off by about as much.",
      i = "Raise {.arg noise}, or compute the kernels in double precision."
    ))
  }
}

refuse_singular <- function(name, noise) {
  fail("singular", c(
    "{.val {name}} is singular to within its rounding errors at
     {.code noise = {signif(noise, 3)}}.",
    i = "To compare it, add noise: raise {.arg noise} or leave it at its default."
  ))
}
