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
  # Even inherits() would try to load the package that defines an S4 class.
  if (isS4(value) && !identical(attr(class(value), "package"), "Matrix")) {
    passed_over(paste("is an S4 object of class", class(value)))
  } else if (isS4(value) || inherits(value, "dist")) {
    if (isS4(value)) require_package("Matrix", "Reading a Matrix object")
    reading$reserve(8 * prod(dim(value) %||% attr(value, "Size")^2))
    as.matrix(value)
  } else if (is_branch(value)) {
    value <- lapply(unclass(value), from_r, reading, depth + 1)
    is_blank <- names(value) %in% c("", NA)
    `names<-`(value, if (length(is_blank) > 0) replace(names(value), is_blank, which(is_blank)))
  } else {
    as_text(value)
  }
}
