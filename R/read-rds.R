# R's own format: a matrix, data frame, dist or array, or lists of them.

read_rds <- function(path, reading) {
  # A failed checksum is only a warning.
  damaged <- function(condition) {
    fail("file", "It is damaged or not from {.fn saveRDS}: {conditionMessage(condition)}.")
  }
  from_r(tryCatch(readRDS(path), error = damaged, warning = damaged), reading, depth = 1)
}

from_r <- function(value, reading, depth) {
  check_depth(depth)
  if (isS4(value)) {
    # Even inherits() would try to load the package that defines the class.
    if (!identical(attr(class(value), "package"), "Matrix")) {
      return(passed_over(paste("is an S4 object of class", class(value))))
    }
    require_package("Matrix", "Reading a Matrix object")
    return(reading$reserve(8 * prod(dim(value))) %||% as.matrix(value))
  }
  if (!is_branch(value)) {
    size <- if (inherits(value, "dist")) attr(value, "Size")^2 else length(value)
    return(reading$reserve(8 * size) %||% as_text(value))
  }
  value <- lapply(unclass(value), from_r, reading, depth + 1)
  if (!is.null(names(value))) {
    names(value) <- ifelse(nzchar(rlang::names2(value)), names(value), seq_along(value))
  }
  value
}
