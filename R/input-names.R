#' How inputs are matched
#'
#' One rule says which row, entry or label belongs to which. It holds for stimuli, subjects, sites
#' and runs, and for arguments that label them, such as `by`, `groups` and `conditions`.
#'
#' 1. Inputs that have names are matched by name, in any order.
#' 2. An input without names is matched by position, if only one order is possible.
#' 3. Anything else is an error. Give all inputs the same names or, to match by position, remove
#'    the names from all of them with [unname()].
#'
#' @section Names that are the same:
#' Spaces at either end and the encoding of accents make no difference. If that does not pair all
#' names one to one, two other spellings are tried: what [read.csv()] makes of a name (`X139` for
#' `139`), and the name without its case, leading zeros, folder and file extension (`cat7` for
#' `photos/Cat07.png`). If both inputs have folders, the folders count.
#'
#' @section Names that are just a numbering:
#' Software makes up names like `1`, `2`, `3` or `V1`, `V2`, `V3`, starting from 1 or from 0. An
#' input with such names is treated as having none. The exception is beside an input that is
#' numbered in another way, so that stimuli 1 to 12 are never taken for stimuli 2 to 13.
#'
#' @section When position is not enough:
#' An input without names is refused beside named inputs that are in different orders. It is also
#' refused beside stimuli whose names look sorted, since it may still be in the order from before
#' the sorting. Such names are words in alphabetical order, numbers in the order `1`, `10`, `2`, and
#' the numbers 1 to n shuffled.
#'
#' @section Picking by number:
#' Where you pick stimuli, as with `stimuli` in [compare_evidence()], numbers are names if the
#' kernels have them all, and otherwise positions. The call stops if they could well be either.
#' @examples
#' kernel <- linear_kernel(rbind(dog = c(1, 0), cat = c(2, 1), car = c(0, 5)))
#' cka(kernel, kernel[3:1, 3:1])
#' cka(kernel, unname(kernel))
#' try(compare_kernels(list(a = kernel, b = kernel[3:1, 3:1], c = unname(kernel))))
#' @name matching
NULL

# Takes a named list of the inputs' names for their `what`, and their sizes. Returns the common
# `labels`, or else any `numbering` that stands in for them. Per input it says whether it is
# `named`, and gives the `orders` that bring it into line (NULL where it is already).
match_names <- function(labels, sizes, what = "stimuli") {
  check_same_size(names(labels), sizes, what)
  distinct <- if (length(unique(labels)) == 1) labels[1] else labels
  named <- rep_len(have_real_names(distinct), length(labels))
  orders <- vector("list", length(labels))
  if (!any(named)) {
    return(list(numbering = Find(\(x) any(nzchar(x)), distinct), named = named, orders = orders))
  }
  first <- which.max(named)
  orders[named] <- lapply(which(named), function(k) required_order(labels[c(first, k)], what))
  if (!all(named)) check_one_order(orders, names(labels), names(labels)[which.min(named)], what)
  list(labels = labels[[first]], named = named, orders = orders)
}

# The vector or list `values`, which has an entry for each of the `known` names in `owner`, in
# their order.
in_order_of <- function(values, known, arg, owner, what) {
  labels <- stats::setNames(list(known, names(values)), c(owner, arg))
  values[match_names(labels, c(length(known), length(values)), what)$orders[[2]] %||% TRUE]
}

# The positions of the names or numbers `wanted` among the `count` entries of `owner`, whose names
# are `known`.
find_names <- function(wanted, known, arg, owner, what, count = length(known)) {
  wanted <- label_text(wanted)
  by_number <- match(wanted, seq_len(count))
  if (anyNA(by_number) || (!is_automatic(known) && all(wanted %in% known))) {
    return(locate_names(wanted, known) %||% refuse_unknown(wanted, known, arg, owner, what, count))
  }
  elsewhere <- match(by_number, numbers_in(known)) != by_number
  if (mean(elsewhere %in% TRUE) > 0.5 && (!is_automatic(known) || !anyNA(elsewhere))) {
    refuse_match(what, c(
      "The numbers in {.arg {arg}} could be positions in {.arg {owner}}, or stand for its {what}
       {first_few(known)}.",
      i = "Give names, or remove those of {.arg {owner}} with {.fn unname} to give positions."
    ))
  }
  by_number
}

# The order that makes `labels` the `known` names. NULL if it is the given one, or there is none.
order_by_name <- function(labels, known) {
  if (!identical(labels, known) && length(labels) == length(known) && !anyDuplicated(known)) {
    order <- locate_names(known, labels)
    if (isTRUE(is.unsorted(order))) order
  }
}

# The position of each of `wanted` in `known`, by the first spelling that gives each its own place.
# NULL if there is none.
locate_names <- function(wanted, known) {
  given <- list(as.character(wanted), as.character(known))
  for (spell in spellings) {
    spelt <- spell(given)
    found <- match(spelt[[1]], spelt[[2]])
    if (!anyNA(found) && !any(spelt[[1]] %in% spelt[[2]][duplicated(spelt[[2]])])) {
      merges <- anyDuplicated(found) && anyDuplicated(found[!duplicated(plain_names(given[[1]]))])
      if (!merges) return(found)
    }
  }
}

# Each takes and returns a pair of sets of names.
spellings <- list(
  given = identity,
  plain = function(pair) lapply(pair, plain_names),
  first_read_by_r = function(pair) list(plain_names(pair[[1]]), make.names(plain_names(pair[[2]]))),
  second_read_by_r = function(pair) rev(spellings$first_read_by_r(rev(pair))),
  stems = function(pair) {
    pair <- lapply(pair, plain_names)
    has_folders <- vapply(pair, function(labels) any(grepl("[/\\\\]", labels)), NA)
    if (!all(has_folders)) pair <- lapply(pair, sub, pattern = "^.*[/\\\\]", replacement = "")
    padding <- paste0("(?<![0-9.])0+(?=[0-9])|", file_extension)
    lapply(pair, \(x) utf8::utf8_normalize(gsub(padding, "", x, perl = TRUE), map_case = TRUE))
  }
)

file_extension <- "[.][A-Za-z][A-Za-z0-9]{1,3}$"

# Labels as text, without spaces at their ends and with one encoding for each accent.
plain_names <- function(labels) {
  text <- iconv(as_utf8(label_text(labels)), "UTF-8", "UTF-8", sub = "byte")
  trimws(utf8::utf8_normalize(text), whitespace = "[\\h\\v]")
}

check_labels <- function(labels, count, arg, what) {
  if (!is.atomic(labels) || length(labels) != count || anyNA(labels)) {
    refuse_argument(labels, paste("a label for each of the", count, what), arg)
  }
}

# A factor with a level for each label, in the order in which they first appear.
as_groups <- function(labels) in_given_order(plain_names(labels))

# No names, or those that R, pandas, spreadsheets and name_entries() make up.
is_automatic <- function(labels) {
  if (is.null(labels) || !grepl("^(|V|X|kernels|against|responses)[01]$", labels[1])) {
    return(!any(nzchar(labels)))
  }
  first <- as.integer(endsWith(labels[1], "1"))
  identical(labels, paste0(sub("[01]$", "", labels[1]), first - 1L + seq_along(labels)))
}

# 1, 2, 3 is a list of names after all if another input has 3, 1, 2 or 2, 3, 4.
have_real_names <- function(labels) {
  real <- !vapply(labels, is_automatic, NA)
  counting <- which(!real & lengths(labels) > 0)
  if (length(counting) > 0) {
    others <- unique(labels[real])
    taken <- unlist(others)
    count_up <- function(numbers) all(numbers == min(numbers[1], 1) - 1 + seq_along(numbers))
    has_other_numbers <- !all(vapply(others, function(x) count_up(numbers_in(x)), NA))
    is_real <- \(own) any(own %in% taken) || (has_other_numbers && grepl("^X?[01]$", own[1]))
    real[counting] <- vapply(labels[counting], is_real, NA)
  }
  real
}

# The numbers in names that differ in nothing else, as "img2.png" and "img10.png" do, or NULL.
numbers_in <- function(labels) {
  labels <- as_utf8(as.character(labels))
  numbers <- suppressWarnings(as.numeric(labels))
  if (anyNA(numbers)) {
    parts <- "^\\s*(.*?)([0-9]+)([^0-9]*?)\\s*$"
    if (length(unique(sub(parts, "\\1 \\3", labels, perl = TRUE))) > 1) return(NULL)
    numbers <- suppressWarnings(as.numeric(sub(parts, "\\2", labels, perl = TRUE)))
  }
  if (!anyNA(numbers)) numbers
}

required_order <- function(pair, what) {
  if (identical(pair[[1]], pair[[2]])) {
    return(NULL)
  }
  order <- locate_names(pair[[1]], pair[[2]])
  if (is.null(order) || anyDuplicated(order)) {
    plain <- lapply(pair, plain_names)
    if (!identical(plain[[1]], plain[[2]])) refuse_other_names(plain, what)
  } else if (is.unsorted(order)) {
    order
  }
}

# `arg` goes by position, but the `inputs` needed `orders` to be brought into line.
check_one_order <- function(orders, inputs, arg, what) {
  if (any(lengths(orders) > 0)) {
    refuse_match(what, c(
      "{.val {arg}} has no names for its {what}, and the other inputs do not agree on an order:
       {.val {inputs[which.max(lengths(orders))]}} has another than the first.",
      i = "Give {.val {arg}} names, or put the others into one order."
    ))
  }
}

check_same_size <- function(inputs, sizes, what) {
  other <- which(sizes != sizes[1])[1]
  if (!is.na(other)) {
    refuse_match(what, "{.val {inputs[1]}} has {count_of(sizes[1], singular(what), what)}, but
                        {.val {inputs[other]}} has {format_count(sizes[other])}.")
  }
}

singular <- function(what) if (what == "stimuli") "stimulus" else sub("s$", "", what)

refuse_other_names <- function(pair, what) {
  only <- function(k) first_few(encodeString(setdiff(pair[[k]], pair[[3 - k]]), quote = "\""))
  refuse_match(what, c(
    if (setequal(pair[[1]], pair[[2]])) {
      "{.val {names(pair)}} order their {what} differently, and
       {.val {pair[[1]][anyDuplicated(pair[[1]])]}} names several."
    } else {
      "{.val {names(pair)}} name different {what}."
    },
    x = if (nzchar(only(1))) "Only in {.val {names(pair)[1]}}: {only(1)}",
    x = if (nzchar(only(2))) "Only in {.val {names(pair)[2]}}: {only(2)}",
    i = "Give both the same names or, to match by position, remove the names with {.fn unname}."
  ))
}

refuse_unknown <- function(wanted, known, arg, owner, what, count) {
  plain <- plain_names(known)
  unknown <- setdiff(plain_names(wanted), plain)
  if (length(unknown) == 0) {
    refuse_match(what, "Several {what} are named
                        {.val {intersect(plain_names(wanted), plain[duplicated(plain)])[1]}}: give
                        {.arg {arg}} as positions.")
  }
  refuse_match(what, c(
    "{.arg {arg}} has {.val {c(setdiff(unknown, seq_len(count)), unknown)[1]}}, which is not in
     {.arg {owner}}.",
    i = if (is.null(known)) {
      "The {what} there have no names, so give numbers from 1 to {count}."
    } else {
      "Give names such as {first_few(known)}, or numbers from 1 to {count}."
    }
  ))
}

refuse_match <- function(what, message) {
  fail(if (what == "stimuli") "stimuli" else "argument", message, .envir = parent.frame())
}
