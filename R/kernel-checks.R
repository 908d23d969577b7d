# Has the core check the numbers in kernels, once per kernel and before any long work.

# Single precision and six printed digits move a kernel by at most this share of its norm.
rounding_tolerance <- 5e-6

# Takes a set from align_members(), and readies it for the `entries` on samples of these `sizes`.
# Its `kernels` become exactly symmetric, and features get theirs or their joint `moments`, as the
# `route` needs. It gains their `facts` (see inspection.h), and `settings` with `center` settled.
validate_members <- function(set, entries, settings, sizes = set$size) {
  set[c("entries", "settings")] <- list(entries, settings)
  noise <- min(vapply(sizes, noise_share, 1, noise = settings$noise))
  set$limits <- list(stimuli = stimulus_limit(), bytes = memory_limit())
  found <- in_core("Preparing", settings$threads, core_prepare, set, max(sizes), noise)
  for (k in which(lengths(found$formed) > 0)) {
    member <- set$kernels[[k]]
    formed <- found$formed[[k]]
    set$kernels[[k]] <- if (is_representation(member)) {
      replace(member, names(formed), formed)
    } else {
      `dimnames<-`(formed$kernel, dimnames(member))
    }
  }
  pass_on_cautions(found$cautions)
  set$settings$center <- found$center
  set$moments <- set$moments %||% found$moments
  replace(set, c("route", "facts"), found[c("route", "facts")])
}

# For work on the kernels themselves, from as_kernel_list(). With a `noise`, their predictions must
# be well defined. With `drops_mean`, more than rounding must be left without their mean.
kernel_set <- function(kernels, threads = thread_count(), allow_indefinite = FALSE, center = FALSE,
                       noise = NULL, drops_mean = FALSE) {
  needs <- if (allow_indefinite) "kernel" else "valid_kernel"
  entries <- lapply(c("center", if (drops_mean) "ignored"), function(mean) {
    list(needs = needs, mean = mean, predictive = !is.null(noise))
  })
  settings <- comparison_settings(noise %||% 1, center = center, threads = threads)
  set <- align_members(plain_kernels(kernels, threads))
  validate_members(set, rlang::set_names(entries, ""), settings)
}

any_indefinite <- function(set, threads) {
  facts <- set$facts
  if (anyNA(facts$lowest_eigenvalue)) {
    facts <- in_core("Checking kernels", threads, core_inspect, Filter(is.matrix, set$kernels))
  }
  any(facts$lowest_eigenvalue < -rounding_tolerance * facts$norm)
}

is_centred <- function(facts) facts$offset <= rounding_tolerance * facts$norm
