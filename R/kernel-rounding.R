# Whether the rounding in a kernel is small beside what a metric looks at.

# Single precision and six printed digits move a kernel by at most this share of its norm.
rounding_tolerance <- 5e-6

large_mean_hint <- "A large mean costs no digits if you pass the features as an {.fn as_representation},
                    or centre them before forming the kernel."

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

report_rounding <- function(ratios, noise, center) {
  worst <- which.max(ratios)
  if (ratios[worst] > 0.25) refuse_singular(names(worst), noise, center)
  if (ratios[worst] > 1e-3) {
    caution("rounding", c(
      "Rounding errors in {.val {names(worst)}} reach {signif(ratios[[worst]], 2)} of the noise, so
       its distances may be off by about as much.",
      i = "Raise {.arg noise}, or compute the kernels in double precision.",
      i = if (center) large_mean_hint
    ))
  }
}

refuse_singular <- function(name, noise, center = FALSE) {
  fail("singular", c(
    "{.val {name}} is singular to within its rounding errors at
     {.code noise = {signif(noise, 3)}}.",
    i = "To compare it, add noise: raise {.arg noise} or leave it at its default.",
    i = if (center) large_mean_hint
  ))
}

# Of a centred kernel's norm, this much may be rounding.
tolerable_share <- 0.02

# A large mean uses up a kernel's digits, so that little but rounding may be left without it. What
# does not vary at all is reported as undefined.
check_centred_rounding <- function(set, threads) {
  share <- set$facts$centred_norm / set$facts$norm
  suspects <- which(share < 0.02 & share > 64 * .Machine$double.eps)
  suspects <- Filter(function(k) !is_representation(set$kernels[[k]]), suspects)
  ratios <- vapply(suspects, function(k) {
    rounding_norm(set$kernels[[k]], lapply(set$facts, `[`, k), threads) / set$facts$centred_norm[k]
  }, 1)
  if (any(ratios > tolerable_share)) {
    caution("rounding", c(
      "The mean of {.val {names(set$kernels)[suspects[which.max(ratios)]]}} is so large that
       rounding makes up about {signif(100 * min(max(ratios), 1), 2)}% of what is left without it.",
      x = "Metrics that remove the mean, such as CKA and RSA, may be far off.",
      i = large_mean_hint
    ))
  }
}

# The norm of a kernel's errors, judged by its asymmetry, slightly negative eigenvalues and digits.
rounding_norm <- function(kernel, facts, threads) {
  step <- digit_step(kernel) / facts$largest_entry
  by_digits <- nrow(kernel) * step / sqrt(12)
  # With ample digits, only negative eigenvalues matter, and a factor rules those out sooner.
  wanted <- if (by_digits > tolerable_share * facts$centred_norm) "lowest" else "check"
  lowest <- core_inspect(list(kernel), wanted, threads, no_progress)$lowest_eigenvalue
  negativity <- -lowest / facts$norm
  # Exact kernels of counts have few digits too. Rounding would not have left one singular, unless
  # it left hardly any different entries.
  is_singular <- abs(negativity) < 1e-14 && by_digits < facts$centred_norm / 4
  is_exact <- is_singular || (negativity < 1e-14 && step > 1e-4)
  max(
    facts$asymmetry,
    if (negativity < rounding_tolerance) -lowest * sqrt(nrow(kernel)) / 2,
    if (!is_exact) by_digits
  )
}

# The largest power of 2 or 10 of which the kernel's largest entries are all multiples.
digit_step <- function(kernel) {
  values <- abs(kernel[round(seq.int(1, length(kernel), length.out = 999))])
  largest <- max(values)
  steps <- c(2^(floor(log2(largest)) - 0:40), 10^(floor(log10(largest)) - 0:12))
  divides <- function(step, values) abs(values - step * round(values / step)) <= 1e-15 * largest
  divides_most <- function(step) all(divides(step, values[values >= stats::median(values)]))
  max(Filter(divides_most, steps[divides(steps, largest)]), 0)
}
