# R's own format: a matrix, data frame, dist or array, or lists of them.

read_rds <- function(path) {
  # A failed checksum is only a warning.
  damaged <- function(condition) {
    fail("file", "It is damaged or not from {.fn saveRDS}: {conditionMessage(condition)}.")
  }
  from_r(tryCatch(readRDS(path), error = damaged, warning = damaged))
}

from_r <- function(value) {
  if (isS4(value) && identical(attr(class(value), "package"), "Matrix")) {
    require_package("Matrix", "Reading a Matrix object")
  }
  if (!is_branch(value)) {
    return(value)
  }
  value <- lapply(unclass(value), from_r)
  if (!is.null(names(value))) {
    names(value) <- ifelse(nzchar(rlang::names2(value)), names(value), seq_along(value))
  }
  value
}
