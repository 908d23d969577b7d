# Validators of scalar arguments. Each returns the value and names the argument when it fails.

refuse_argument <- function(value, allowed, arg) {
  fail("argument", "{.arg {arg}} must be {allowed}, not {describe(value)}.")
}

describe <- function(value) {
  if (is.null(value) || (is.atomic(value) && is.vector(value) && length(value) <= 5)) {
    deparse1(unname(value), control = NULL)
  } else if (is.factor(value)) {
    "a factor"
  } else if (is.array(value)) {
    paste("a", format_shape(value), mode(value), if (is.matrix(value)) "matrix" else "array")
  } else if (rlang::is_bare_list(value)) {
    paste("a list of length", length(value))
  } else {
    sprintf("an object of class <%s> and length %.0f", class(value)[1], length(value))
  }
}

# expand.grid() and read.csv() make factors of names.
as_text <- function(value) if (is.factor(value)) as.character(value) else value

is_number <- function(value) is.numeric(value) && length(value) == 1 && is.finite(value)

check_number <- function(value, min, arg = rlang::caller_arg(value)) {
  if (!is_number(value) || value < min) {
    refuse_argument(value, paste("a number of at least", min), arg)
  }
  value
}

check_count <- function(value, min = 1, max = Inf, arg = rlang::caller_arg(value)) {
  if (length(value) != 1 || !are_counts(value, min, max)) {
    refuse_argument(value, paste("a whole number", describe_range(min, max)), arg)
  }
  value
}

check_counts <- function(value, min = 1, max = Inf, arg = rlang::caller_arg(value)) {
  if (length(value) == 0 || !are_counts(value, min, max)) {
    refuse_argument(value, paste("whole numbers", describe_range(min, max)), arg)
  }
  value
}

are_counts <- function(value, min, max) {
  is.numeric(value) && all(is.finite(value) & value == round(value) & value >= min & value <= max)
}

describe_range <- function(min, max) {
  if (is.finite(max)) paste("from", min, "to", max) else paste("of at least", min)
}

check_probability <- function(value, arg = rlang::caller_arg(value)) {
  if (!is_number(value) || value <= 0 || value >= 1) {
    refuse_argument(value, "a number above 0 and below 1", arg)
  }
  value
}

check_flag <- function(value, arg = rlang::caller_arg(value)) {
  if (!rlang::is_bool(value)) refuse_argument(value, "TRUE or FALSE", arg)
  value
}

check_string <- function(value, arg = rlang::caller_arg(value)) {
  if (!rlang::is_string(value)) refuse_argument(value, "a single string", arg)
  value
}

check_strings <- function(value, arg = rlang::caller_arg(value)) {
  if (!is.character(value) || length(value) == 0 || anyNA(value)) {
    refuse_argument(value, "one or more strings", arg)
  }
  value
}

check_choice <- function(value, choices, arg = rlang::caller_arg(value)) {
  if (!rlang::is_string(value, choices)) {
    refuse_argument(value, paste("one of", toString(dQuote(choices, FALSE))), arg)
  }
  value
}

# Call as `check_dots(...)` where `...` only stands between data and options, so that a misspelt
# option is refused with the list of real ones.
check_dots <- function(...) {
  if (...length() == 0) {
    return(invisible())
  }
  named <- setdiff(...names(), c("", NA))
  fail("argument", c(
    if (length(named) > 0) "Unknown argument{?s} {.arg {named}}." else "Options must be named.",
    i = "The arguments are {.arg {allowed}}."
  ), .envir = rlang::env(allowed = setdiff(names(formals(sys.function(-1))), "...")))
}
