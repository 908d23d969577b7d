# Signals an error of class `repcompare_error_<kind>`. `message` is a cli template: users' text
# goes in by interpolation, as in "{.val {name}}", and is never pasted into it.
fail <- function(kind, message, ..., .envir = parent.frame()) {
  class <- c(paste0("repcompare_error_", kind), "repcompare_error")
  cli::cli_abort(message, ..., class = class, call = entry_call(), .envir = .envir)
}

caution <- function(kind, message, .envir = parent.frame()) {
  class <- c(paste0("repcompare_warning_", kind), "repcompare_warning")
  cli::cli_warn(message, class = class, .envir = .envir)
}

notify <- function(kind, message, .envir = parent.frame()) {
  class <- c(paste0("repcompare_message_", kind), "repcompare_message")
  cli::cli_inform(message, class = class, .envir = .envir)
}

# The outermost call into the package, so that an error names the function the user called.
entry_call <- function() {
  package <- topenv()
  ours <- function(frame) identical(environment(sys.function(frame)), package)
  sys.call(Find(ours, seq_len(sys.nframe())))
}

# For calls into the core, whose own word for running out of memory is "std::bad_alloc".
within_memory <- function(code) {
  tryCatch(code,
    `repcompare::Error` = function(error) signal_from_core(conditionMessage(error), fail),
    `std::bad_alloc` = function(error) {
      fail("memory", c(
        "There is not enough memory for this call.",
        i = "Use fewer stimuli, representations or {.arg threads} at a time."
      ))
    }
  )
}

# The core's refusals and cautions have a line for their kind, their cause and each hint.
signal_from_core <- function(text, signal) {
  lines <- strsplit(as_utf8(text), "\n+")[[1]]
  templates <- sprintf("{lines[%d]}", seq_along(lines)[-1])
  signal(lines[1], stats::setNames(templates, c("", rep("i", length(templates) - 1))))
}

# Each tends to hold for many kernels at once, so only the first is shown.
pass_on_cautions <- function(cautions) {
  if (length(cautions) > 0) signal_from_core(cautions[[1]], caution)
}

require_package <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) {
    fail("package", c(
      "{purpose} needs the package {.pkg {package}}.",
      i = "Install it with {.code install.packages(\"{package}\")}."
    ))
  }
}

# Puts a line above any error from `code`, and gives other packages' errors our class.
with_heading <- function(heading, code) {
  tryCatch(code, error = function(error) {
    if (!inherits(error, "repcompare_error")) {
      fail("file", c("{heading}", x = "{conditionMessage(error)}"))
    }
    error$body <- c(x = unname(error$message), error$body)
    error$message <- heading
    stop(error)
  })
}

try_or_null <- function(code) tryCatch(code, error = function(error) NULL)
