# Every reader gives a file's contents as a tree: named lists (variables, groups, structs), unnamed
# lists (cell and struct arrays) and leaves. Here the tree becomes a flat list of entries, each with
# a `value`, the `key` of names that leads to it, and the parts of its `label`.

# Leaves that stand for what a reader cannot give: the first is skipped, the second is an error.
passed_over <- function(problem) structure(problem, class = "repcompare_passed_over")
unreadable <- function(problem) structure(problem, class = "repcompare_unreadable")
complex_numbers <- function() unreadable("holds complex numbers")

is_branch <- function(node) is.list(node) && !is.data.frame(node)
is_struct <- function(node) is_branch(node) && !is.null(names(node))
is_text <- function(node) is.character(node) && !is.object(node)

select_entries <- function(contents, variable, field, where) {
  entries <- list_entries(contents, character(), character(), list(), where)
  if (!is.null(variable)) entries <- pick_entries(entries, variable, "variable", is_within)
  if (!is.null(field)) entries <- pick_entries(entries, field, "field", ends_in)
  for (name in names(where)) entries <- filter_entries(entries, name, where[[name]])
  lapply(entries, function(entry) {
    entry$requested <- !is.null(field) || key_text(entry) %in% variable
    entry
  })
}

list_entries <- function(node, key, label, facts, where) {
  if (!is_branch(node)) {
    return(list(list(value = node, key = key, label = label, facts = facts)))
  }
  children <- if (is_struct(node)) {
    facts <- utils::modifyList(facts, struct_facts(node))
    own_name <- if (length(key) > 0 && !any(names(label) == "element")) struct_text(node)$name
    if (is.null(own_name) || identical(names(label)[length(label)], "index")) own_name <- NULL
    Map(function(child, name) {
      list_entries(child, c(key, name), c(label, element = own_name, key = name), facts, where)
    }, node, names(node))
  } else {
    labels <- element_labels(node, where)
    lapply(seq_along(node), function(i) {
      list_entries(node[[i]], key, c(label, labels[i]), facts, where)
    })
  }
  c(list(), unlist(unname(children), recursive = FALSE))
}

# The fields that describe a struct: single strings and numbers.
struct_facts <- function(node) {
  is_fact <- function(x) length(x) == 1 && (is_text(x) || is.numeric(x) || is.logical(x))
  if (is_struct(node)) lapply(Filter(is_fact, node), c) else list()
}

struct_text <- function(node) Filter(function(x) is_text(x) && nzchar(x), struct_facts(node))

# Labels the structs of an array by as few of their text fields as tell them apart, "name" first.
element_labels <- function(elements, where) {
  text <- lapply(elements, struct_text)
  fields <- Reduce(intersect, lapply(text, names))
  kept <- vapply(elements, function(element) {
    facts <- struct_facts(element)
    shared <- intersect(names(where), names(facts))
    all(unlist(Map(`%in%`, facts[shared], where[shared])))
  }, NA)
  if (sum(kept) < 2) kept[] <- TRUE
  labels <- NULL
  for (field in fields[order(fields != "name")]) {
    values <- vapply(text, `[[`, "", field)
    if (field != "name" && length(unique(values[kept])) == 1) next
    labels <- if (is.null(labels)) values else paste(labels, values, sep = " | ")
    if (!anyDuplicated(labels[kept])) {
      return(rlang::set_names(labels, rep("element", length(labels))))
    }
  }
  index <- as.character(seq_along(elements))
  if (is.null(labels)) {
    return(rlang::set_names(index, rep("index", length(index))))
  }
  rlang::set_names(paste(labels, index, sep = " | "), rep("element", length(index)))
}

key_text <- function(entry) paste(entry$key, collapse = "/")
is_within <- function(key, name) startsWith(paste0(key, "/"), paste0(name, "/"))
ends_in <- function(key, name) endsWith(key, paste0("/", name))

pick_entries <- function(entries, names, what, matches) {
  keys <- vapply(entries, key_text, "")
  picked <- lapply(names, function(name) {
    if (!any(matches(keys, name))) {
      held <- setdiff(keys, "")
      fail("file", c(
        "It has no {what} {.val {name}}.",
        i = if (length(held) > 0) "It holds {.val {held}}." else "Its contents have no names."
      ))
    }
    which(matches(keys, name))
  })
  entries[unique(unlist(picked))]
}

filter_entries <- function(entries, name, allowed) {
  values <- lapply(entries, function(entry) entry$facts[[name]])
  absent <- setdiff(allowed, unlist(values))
  if (length(absent) > 0) {
    held <- unique(unlist(values))
    fail("file", c(
      "It has no struct whose {.field {name}} is {.val {absent[1]}}.",
      i = if (length(held) > 0) "The values are {.val {held}}." else "No struct has that field."
    ))
  }
  entries[vapply(values, function(value) any(value %in% allowed), NA)]
}

# Leaves out of the names what says nothing: the one variable that holds all the named structs, and
# the one field that is taken from each.
entry_names <- function(entries) {
  labels <- lapply(entries, `[[`, "label")
  keys <- lapply(entries, `[[`, "key")
  all_have <- function(kinds) all(vapply(labels, function(x) any(names(x) %in% kinds), NA))
  if (length(unique(keys)) == 1 && all_have(c("element", "index"))) {
    labels <- lapply(labels, function(x) {
      x[names(x) != "key" | seq_along(x) < max(which(names(x) %in% c("element", "index")))]
    })
  }
  if (length(unique(lapply(keys, `[`, 1))) == 1 && all_have("element")) {
    labels <- lapply(labels, function(x) if (names(x)[1] == "key") x[-1] else x)
  }
  vapply(labels, paste, "", collapse = "/")
}

# Gives each entry's value as a plain double array, or notes the `problem` that keeps it from being
# one. Text describes the arrays, so it is left out unless it was asked for.
numeric_entries <- function(entries) {
  entries <- Filter(function(entry) entry$requested || !is_text(entry$value), entries)
  lapply(entries, function(entry) {
    value <- as_double_array(entry$value)
    if (inherits(value, "repcompare_unreadable")) {
      refuse_entry(entry, value, if (length(entries) > 1) "Pick the others with {.arg variable}.")
    }
    if (is.character(value)) entry$problem <- unclass(value) else entry$value <- value
    entry
  })
}

as_double_array <- function(value) {
  if (is.data.frame(value) || inherits(value, c("Matrix", "dist"))) value <- as.matrix(value)
  if (inherits(value, c("repcompare_passed_over", "repcompare_unreadable"))) {
    value
  } else if (length(value) == 0) {
    "is empty"
  } else if (is.complex(value)) {
    complex_numbers()
  } else if (!is.numeric(value) && !is.logical(value)) {
    "is not numeric"
  } else {
    if (length(dim(value)) < 2) value <- as.matrix(value)
    storage.mode(value) <- "double"
    attributes(value) <- list(dim = dim(value), dimnames = dimnames(value))
    value
  }
}

refuse_entry <- function(entry, problem, hint = NULL) {
  name <- paste(entry$label, collapse = "/")
  subject <- if (nzchar(name)) "{.val {name}}" else "It"
  fail("file", c(paste(subject, "{unclass(problem)}."), i = hint))
}

# Drops the entries that have a problem, and says so. One that was asked for by name is an error,
# unless it is only an empty place in a struct or cell array.
usable_entries <- function(entries, path, hint = NULL) {
  if (length(entries) == 0) fail("file", "It holds no numeric arrays.")
  problems <- vapply(entries, function(entry) c(entry$problem, "")[1], "")
  usable <- problems == ""
  fatal <- !usable & problems != "is empty" & vapply(entries, `[[`, NA, "requested")
  if (any(fatal) || length(entries) == 1 && !usable) {
    first <- which.max(fatal)
    refuse_entry(entries[[first]], problems[first], hint)
  }
  keys <- vapply(entries, key_text, "")
  # The other fields of a struct, such as a plotting colour, go without saying.
  parents <- vapply(entries, function(x) paste(utils::head(x$label, -1), collapse = "/"), "")
  is_field <- vapply(entries, function(x) identical(rev(names(x$label))[1], "key"), NA)
  in_array <- vapply(entries, function(x) any(names(x$label) != "key"), NA)
  beside <- is_field & in_array & parents %in% parents[usable] & !keys %in% keys[usable]
  skipped <- which(!usable & !beside)
  if (!any(usable)) {
    fail("file", c("Nothing in it fits:", skipped_lines(entries[skipped]), i = hint))
  }
  if (length(skipped) > 0) {
    notify("skipped", c("Skipped in {.file {path}}:", skipped_lines(entries[skipped])))
  }
  entries[usable]
}

# One cli template a variable, for the first few.
skipped_lines <- function(entries, limit = 8) {
  keys <- vapply(entries, key_text, "")
  groups <- split(entries, factor(keys, unique(keys)))
  lines <- vapply(groups, function(group) {
    name <- paste(group[[1]]$label, collapse = "/")
    others <- if (length(group) > 1) sprintf(" (and %d more like it)", length(group) - 1)
    paste0(dQuote(name, FALSE), " ", group[[1]]$problem, others, ".")
  }, "")
  if (length(lines) > limit) lines <- c(lines[1:limit], paste(length(lines) - limit, "more."))
  rlang::set_names(gsub("([{}])", "\\1\\1", lines), rep("*", length(lines)))
}
