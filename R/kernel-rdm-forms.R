# From the forms that RDMs come in to a full square matrix.

as_square_rdm <- function(rdm, name) {
  if (is_staircase(rdm)) rdm <- t(sapply(rdm, function(row) as.double(row)[seq_along(rdm)]))
  if (!is_matrix_like(rdm) && !(is.numeric(rdm) && length(dim(rdm)) < 2)) {
    fail("type", "RDM {.val {name}} must be a matrix, a dist or a vector, not {describe(rdm)}.")
  }
  squares <- pair_squares(rdm)
  if (length(squares) > 1) {
    fail("shape", "{.val {name}} holds the RDMs {.val {names(squares)}}: give one at a time.")
  }
  rdm <- squares[[1]] %||% rdm
  if (!is_matrix_like(rdm)) {
    return(expand_condensed(rdm, name))
  }
  if (min(dim(rdm)) <= 1) {
    return(expand_condensed(drop(as_double_matrix(rdm, "RDM", name)), name))
  }
  rdm <- pad_triangle(rdm)
  if (nrow(rdm) != ncol(rdm)) {
    fail("shape", "RDM {.val {name}} is {format_shape(rdm)}, not stimuli x stimuli.")
  }
  check_stimulus_limit(nrow(rdm))
  match_columns_to_rows(as_double_matrix(rdm, "RDM", name))
}

is_staircase <- function(rows) {
  is_row <- function(row) is.null(row) || is.numeric(row)
  rlang::is_bare_list(rows) && length(rows) > 1 && all(vapply(rows, is_row, NA)) &&
    all(lengths(rows) == sort(lengths(rows), lengths(rows)[1] > 1)) &&
    setequal(lengths(rows), seq_along(rows) - any(lengths(rows) == 0))
}

# A triangle without its diagonal may have a row for each stimulus, but a column too few.
pad_triangle <- function(rdm) {
  if (!is.matrix(rdm) || nrow(rdm) != ncol(rdm) + 1) {
    return(rdm)
  }
  lengths <- rowSums(!is.na(rdm))
  is_triangle <- all(lengths == 0:ncol(rdm)) || all(lengths == ncol(rdm):0)
  if (is_triangle) structure(cbind(rdm, NA), dimnames = square_names(rownames(rdm))) else rdm
}

expand_condensed <- function(values, name) {
  pairs <- split_pair_labels(names(values))
  if (!is.null(pairs)) {
    return(place_pairs(values, pairs))
  }
  size <- condensed_size(length(values))
  if (size != round(size) || size < 2) {
    fail("shape", "RDM {.val {name}} has {length(values)} distances, but n stimuli have
                   n (n - 1) / 2.")
  }
  check_stimulus_limit(size)
  if (!is_automatic(names(values)) && !is_automatic(label_text(numbers_in(names(values)) %||% 2))) {
    fail("names", c(
      "The labels of RDM {.val {name}} ({first_few(names(values))}) neither name its pairs, as
       {.val cat_dog} would, nor count them.",
      i = "If they are in the order of {.fn dist}, remove them: with {.fn unname}, or in a file with
           {.arg omit}."
    ))
  }
  square <- matrix(0, size, size, dimnames = square_names(attr(values, "Labels")))
  square[lower.tri(square)] <- values
  square + t(square)
}

condensed_size <- function(length) (1 + sqrt(1 + 8 * length)) / 2

# Fills in the diagonal and the other triangle.
complete_rdm <- function(rdm) {
  if (anyNA(rdm)) rdm <- with_diagonal(align_staircase(rdm))
  diag(rdm)[is.na(diag(rdm))] <- 0
  is_blank <- function(side) all(rdm[side] == 0, na.rm = TRUE) && is_hollow(rdm)
  rdm[Find(is_blank, list(upper.tri(rdm), lower.tri(rdm)))] <- NA
  mirror_missing(rdm)
}

mirror_missing <- function(square) {
  missing <- which(is.na(square))
  replace(square, missing, t(square)[missing])
}

# The rows of an upper triangle may be written from the left, with or without the diagonal.
align_staircase <- function(rdm) {
  size <- nrow(rdm)
  shift <- is.na(rdm[1, size])
  if (size > 2 && all(is.na(rdm) == (row(rdm) + col(rdm) + shift > size + 1))) {
    rdm[] <- rdm[cbind(c(row(rdm)), c((col(rdm) - row(rdm) - shift) %% size + 1))]
  }
  rdm
}

# A triangle without its diagonal lacks a row and a column. Similarities have a constant diagonal.
with_diagonal <- function(rdm) {
  is_lower <- all(is.na(rdm[upper.tri(rdm)]))
  is_triangle <- is_lower || all(is.na(rdm[lower.tri(rdm)]))
  has_own <- !is_automatic(rownames(rdm)) && identical(rownames(rdm), colnames(rdm))
  is_varied <- !anyNA(diag(rdm)) && length(unique(diag(rdm))) > 1 && !is_hollow(rdm)
  if (!is_triangle || has_own || !is_varied) {
    return(rdm)
  }
  if (!is_lower) rdm <- t(rdm)
  labels <- union(colnames(rdm), rownames(rdm))
  rdm <- rbind(NA, cbind(unname(rdm), NA))
  structure(rdm, dimnames = if (length(labels) == nrow(rdm)) square_names(labels))
}

# A kernel's largest entry is on its diagonal, so this cannot be one.
is_hollow <- function(square) {
  max(0, abs(diag(square)), na.rm = TRUE) < 1e-3 * largest_size(square)
}

is_symmetric <- function(square) largest_size(square - t(square)) <= 1e-2 * largest_size(square)

largest_size <- function(values) {
  largest <- max(0, values, -min(0, values, na.rm = TRUE), na.rm = TRUE)
  if (is.finite(largest)) largest else largest_size(values[is.finite(values)])
}
