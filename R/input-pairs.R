# Which representations are compared with which.

# Takes the names on both sides. `from` and `to` are positions in c(kernels, against), and `kind` is
# "all", "matched" or "listed". Each pair will have `metrics` values.
list_pairs <- function(kernels, against = NULL, pairs = "all", metrics = 1, arg = "kernels") {
  is_table <- is.data.frame(pairs) || is.matrix(pairs)
  if (!is_table && !rlang::is_string(as_text(pairs), c("all", "matched"))) {
    refuse_argument(pairs, "\"all\", \"matched\" or a table with two columns of names", "pairs")
  }
  kind <- if (is_table) "listed" else as_text(pairs)
  ends <- switch(kind,
    all = all_pairs(length(kernels), length(against), metrics, arg),
    matched = matched_pairs(kernels, against, arg),
    listed = listed_pairs(as.data.frame(pairs), kernels, against, arg)
  )
  c(ends, list(kernels = kernels, against = against, kind = kind))
}

all_pairs <- function(count, others, metrics, arg) {
  check_job_size(if (others > 0) as.double(count) * others else choose(count, 2), 1, metrics)
  if (others > 0) {
    return(list(from = rep(seq_len(count), each = others), to = rep(count + 1:others, count)))
  }
  if (count == 1) {
    fail("argument", "{.arg {arg}} holds only one representation, and a comparison needs two.")
  }
  list(from = rep(seq_len(count - 1), (count - 1):1), to = sequence((count - 1):1, from = 2:count))
}

# Two models' layers seldom have the same names, and the table shows which were paired.
matched_pairs <- function(kernels, against, arg) {
  count <- length(kernels)
  if (length(against) != count) {
    fail("argument", c(
      "{.code pairs = \"matched\"} needs as many representations in {.arg against} as in
       {.arg {arg}}, not {length(against)} and {count}.",
      i = "To choose other pairs, give a table with two columns of names."
    ))
  }
  list(from = seq_len(count), to = count + order_by_name(against, kernels) %||% seq_len(count))
}

listed_pairs <- function(table, kernels, against, arg) {
  if (all(c("from", "to") %in% names(table))) table <- table[c("from", "to")]
  if (ncol(table) != 2 || nrow(table) == 0) {
    fail("argument", "{.arg pairs} must have two columns and some rows, but it is
                      {format_shape(table)}.")
  }
  find <- \(wanted, known, owner) find_names(wanted, known, "pairs", owner, "representations")
  from <- find(table[[1]], kernels, arg)
  to <- if (is.null(against)) {
    find(table[[2]], kernels, arg)
  } else {
    length(kernels) + find(table[[2]], against, "against")
  }
  first <- !duplicated(complex(real = from, imaginary = to))
  list(from = from[first], to = to[first])
}
