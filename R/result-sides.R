# Two models that were read apart may both call their layers "h.0", "h.1" and so on. Then only the
# user's call says which is which, so plots title their axes after its arguments.

# What the user wrote for `kernels` and `against`, NA where that would say nothing, or NULL.
side_titles <- function(pairs) {
  if (is.null(pairs$against)) {
    return(NULL)
  }
  lacks_model <- function(names) length(names) > 1 && !all(grepl("/", names, fixed = TRUE))
  wanted <- c(lacks_model(pairs$kernels), lacks_model(pairs$against))
  package <- topenv()
  takes_sides <- function(frame) {
    called <- sys.function(frame)
    identical(environment(called), package) && "against" %in% names(formals(called))
  }
  frame <- Find(takes_sides, seq_len(sys.nframe()))
  if (any(wanted) && !is.null(frame)) {
    arguments <- c(names(formals(sys.function(frame)))[1], "against")
    code <- lapply(arguments, \(name) do.call(substitute, list(as.name(name), sys.frame(frame))))
    # Which layers were taken shows in their names, unless both sides are parts of one list.
    whole <- lapply(code, function(part) if (rlang::is_call(part, "[")) part[[2]] else part)
    if (!identical(whole[[1]], whole[[2]])) code <- whole
    replace(vapply(code, code_title, ""), !wanted, NA)
  }
}

code_title <- function(code) {
  if (rlang::is_call(code, c("read_kernels", "read_features")) && rlang::is_string(code[[2]])) {
    return(code[[2]])
  }
  text <- if (is.language(code)) deparse(code, 60, nlines = 2)
  if (length(text) == 1 && nchar(text) <= 60) text else NA_character_
}
