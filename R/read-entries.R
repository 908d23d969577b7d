# Every reader gives a file's contents as a tree: named lists (variables, groups, structs), unnamed
# lists (cell and struct arrays) and leaves. Here the tree becomes a flat list of entries, each with
# a `value`, the `key` of names that leads to it, and the parts of its `label`.
#
# A reader may give a node two attributes: `known`, a list of what holds for all within it (the
# `stimuli`, and whether it `holds` features or a kernel), and `notes`, further fields without data.

# A leaf that stands for what a reader cannot give.
passed_over <- function(problem) structure(problem, class = "repcompare_passed_over")
is_passed_over <- function(node) inherits(node, "repcompare_passed_over")
complex_numbers <- function() passed_over("holds complex numbers")

is_branch <- function(node) is.list(node) && !is.data.frame(node)
is_struct <- function(node) is_branch(node) && !is.null(names(node))
is_text <- function(node) is.character(node) && !is.object(node)

select_entries <- function(contents, variable, field, where) {
  entries <- list_entries(contents, list(key = character(), label = character()), where)
  if (!is.null(variable)) entries <- pick_entries(entries, variable, "variable", is_within)
  if (!is.null(field)) entries <- pick_entries(entries, field, "field", ends_in)
  for (name in names(where)) entries <- filter_entries(entries, name, where[[name]])
  lapply(entries, function(entry) {
    entry$requested <- !is.null(field) || key_text(entry) %in% variable
    entry
  })
}

# `entry` holds what is known on the way to `node`.
list_entries <- function(node, entry, where) {
  known <- attr(node, "known")
  entry[names(known)] <- known
  node <- join_strings(node)
  entry <- with_descriptions(entry, c(if (is_struct(node)) node, attr(node, "notes")))
  if (!is_branch(node)) {
    return(list(c(entry, list(value = node))))
  }
  descend <- function(child, key, label) {
    entry[c("key", "label")] <- list(c(entry$key, key), c(entry$label, label))
    list_entries(child, entry, where)
  }
  children <- if (is_struct(node)) {
    entry$facts <- utils::modifyList(as.list(entry$facts), struct_facts(node))
    parts <- names(entry$label)
    is_unnamed <- length(entry$key) > 0 && !"element" %in% parts && rev(parts)[1] != "index"
    own_name <- if (is_unnamed) struct_text(node)$name
    labels <- lapply(names(node), function(key) c(element = own_name, key = key))
    Map(descend, node, names(node), labels)
  } else {
    labels <- element_labels(node, where)
    lapply(seq_along(node), function(i) descend(node[[i]], NULL, labels[i]))
  }
  c(list(), unlist(unname(children), recursive = FALSE))
}

# A cell array of strings is a vector of them.
join_strings <- function(node) {
  is_string <- function(x) is_text(x) && length(x) == 1
  is_cell <- is_branch(node) && length(node) > 1 && is_automatic(names(node))
  if (is_cell && all(vapply(node, is_string, NA))) unlist(node, use.names = FALSE) else node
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
