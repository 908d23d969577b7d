#' @keywords internal
#' @importFrom Rcpp evalCpp
#' @importFrom rlang .data %||%
#' @useDynLib repcompare, .registration = TRUE
"_PACKAGE"
