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
