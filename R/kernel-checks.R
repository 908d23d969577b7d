# Validation of the numbers in kernels, once per kernel and before any long work.

# For work on the kernels themselves. Takes the result of as_kernel_list(), and returns `kernels`,
# symmetric and with their stimuli in one order, their `facts` (see inspection.h), the stimuli's
# `labels` and their number, `size`.
kernel_set <- function(kernels, threads = thread_count(), allow_indefinite = FALSE) {
  set <- align_members(plain_kernels(kernels, threads))
  definiteness <- if (allow_indefinite) "skip" else "check"
  set$facts <- inspect_members(set$kernels, FALSE, definiteness, threads)
  set$kernels <- check_members(set, if (!allow_indefinite) character())
  set
}

# Returns the members, exactly symmetric. `valid` is NULL if they may be indefinite, and otherwise
# names the metrics, if any, that forbid it.
check_members <- function(set, valid, drop_mean = FALSE) {
  members <- set$kernels
  facts <- set$facts
  tolerance <- rounding_tolerance * facts$norm
  sound <- facts$norm > 0 & facts$asymmetry == 0 & abs(facts$trace) > tolerance * set$size &
    (is.null(valid) | facts$lowest_eigenvalue >= -tolerance)
  for (k in which(!sound %in% TRUE)) {
    name <- names(members)[k]
    if (!is_representation(members[[k]])) {
      check_kernel(members[[k]], name, lapply(facts, `[`, k), valid)
      if (facts$asymmetry[k] > 0) members[[k]] <- members[[k]] / 2 + t(members[[k]]) / 2
    } else if (!isTRUE(facts$norm[k] > 0)) {
      refuse_features_kernel(name, is.na(facts$largest_entry[k]), drop_mean)
    }
  }
  members
}

refuse_features_kernel <- function(name, overflows, drop_mean) {
  if (overflows) check_overflow(Inf, name)
  fail("zero", "Representation {.val {name}} is all zero{if (drop_mean) ' once centred' else ''}.")
}

check_kernel <- function(kernel, name, facts, valid) {
  if (is.na(facts$largest_entry)) check_finite(kernel, "Kernel", name)
  if (facts$norm == 0) fail("zero", "Kernel {.val {name}} is all zero.")
  tolerance <- rounding_tolerance * facts$norm
  if (facts$asymmetry > tolerance) {
    fail("asymmetric", c(
      "Kernel {.val {name}} is not symmetric.",
      i = "For features, use {.fn as_representation} or {.fn linear_kernel}."
    ))
  }
  if (max(abs(diag(kernel))) <= rounding_tolerance * facts$largest_entry) refuse_distances(name)
  if (!is.null(valid) && facts$lowest_eigenvalue < -tolerance) {
    fail("indefinite", c(
      "Kernel {.val {name}} is not positive semi-definite: it has the negative eigenvalue
       {signif(facts$lowest_eigenvalue * facts$largest_entry, 3)} beside a norm of
       {signif(facts$norm * facts$largest_entry, 3)}.",
      i = if (length(valid) > 0) "That rules out {.val {valid}}. CKA, RSA and the alignment take
        such a kernel as it is.",
      i = "If it was saved with fewer than six digits, save it with more.",
      i = "If it is a noisy estimate, {.fn nearest_kernel} makes it valid."
    ))
  }
}

any_indefinite <- function(set, threads) {
  facts <- set$facts
  if (anyNA(facts$lowest_eigenvalue)) {
    facts <- inspect_members(set$kernels, FALSE, "check", threads)
  }
  any(facts$lowest_eigenvalue < -rounding_tolerance * facts$norm)
}

centred_members <- function(set) stats::setNames(is_centred(set$facts), names(set$kernels))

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
  center <- resolve_center(center, centred_members(set))
  constant <- names(set$kernels)[set$facts$centred_trace <= 1e-13 * set$facts$trace]
  if (center && length(constant) > 0) {
    fail("zero", "Kernel {.val {constant[1]}} is the same for all stimuli, so centring leaves
                  it all zero.")
  }
  ratios <- rounding_ratios(set$facts, set$size, noise, center)
  doubtful <- ratios > 1e-3 & vapply(set$kernels, has_kernel, NA)
  if (any(doubtful) && !center) {
    # A kernel's own smallest eigenvalue may do the work of the noise.
    kernels <- lapply(set$kernels[doubtful], member_kernel)
    facts <- core_inspect(kernels, "lowest", threads, no_progress)
    facts$asymmetry <- set$facts$asymmetry[doubtful]
    ratios[doubtful] <- rounding_ratios(facts, set$size, noise, center)
  }
  report_rounding(stats::setNames(ratios, names(set$kernels)), noise, center)
  center
}
