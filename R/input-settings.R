#' The share of noise in the readout
#'
#' More stimuli make any two representations easier to tell apart. Schütt (2024) keeps distances
#' comparable across sample sizes by letting the noise variance grow with the number of stimuli:
#' the noise's share of the total variance is \eqn{a = bn / (1 + bn)}.
#'
#' @param n Numbers of stimuli.
#' @param rate The paper's \eqn{b}. Lower it to resolve finer differences.
#' @param ... Must be empty.
#' @return The share \eqn{a} for each element of `n`.
#' @examples
#' noise_weight(c(25, 100, 1000))
#'
#' kernels <- example_kernels()
#' tvd(kernels[[2]], kernels[[3]], noise = function(n) noise_weight(n, rate = 1 / 200))
#' @export
noise_weight <- function(n, rate = 1 / 100, ...) {
  check_dots(...)
  check_counts(n)
  check_number(rate, min = 0)
  rate * n / (1 + rate * n)
}

# The arguments that every comparison shares, checked. `noise` stays unresolved because it may
# depend on the number of stimuli, and `center` because it may depend on the kernels.
comparison_settings <- function(noise = noise_weight, method = "monte_carlo", draws = 10000,
                                center = NULL, readouts = 1, threads = NULL) {
  if (!is.function(noise) && !is_share(noise)) {
    refuse_argument(noise, "a number from 0 to 1 or a function of the number of stimuli", "noise")
  }
  if (!is.null(center) && !rlang::is_bool(center)) {
    refuse_argument(center, "TRUE, FALSE or NULL", "center")
  }
  list(
    noise = noise,
    method = check_choice(as_text(method), c("monte_carlo", "exact", "paper"), "method"),
    draws = check_count(draws, min = 2, max = 1e15),
    center = center,
    readouts = check_count(readouts, max = 1e9),
    threads = thread_count(threads),
    requested_threads = threads %||% getOption("repcompare.threads")
  )
}

is_share <- function(value) is_number(value) && value >= 0 && value <= 1

noise_share <- function(noise, stimuli) {
  share <- if (is.function(noise)) noise(stimuli) else noise
  if (!is_share(share)) {
    refuse_argument(share, "a number from 0 to 1", sprintf("noise(%.0f)", stimuli))
  }
  as.double(share)
}

thread_count <- function(threads = NULL) {
  threads <- if (is.null(threads)) {
    chosen <- getOption("repcompare.threads") %||% parallelly::availableCores()
    check_count(chosen, arg = "getOption(\"repcompare.threads\")")
  } else {
    check_count(threads)
  }
  under_check <- !tolower(Sys.getenv("_R_CHECK_LIMIT_CORES_")) %in% c("", "false") ||
    nzchar(Sys.getenv("_R_CHECK_PACKAGE_NAME_"))
  as.integer(min(threads, if (under_check) 2 else 1024))
}
