# Every reader gives a file's contents as a tree: named lists (variables, groups, structs), unnamed
# lists (cell and struct arrays) and leaves. Here the tree becomes a flat list of entries, each with
# a `value`, the `path` of names that leads to it, and the parts of its `label`.
#
# A reader may give a node two attributes: `known`, a list of what holds for all within it (the
# `stimuli`, the dimension that they lie `along`, whether it `holds` features or a kernel), and
# `notes`, further fields without data.

# A leaf that stands for what a reader cannot give.
passed_over <- function(problem) structure(problem, class = "repcompare_passed_over")
is_passed_over <- function(node) inherits(node, "repcompare_passed_over")
complex_numbers <- function() passed_over("holds complex numbers")

is_branch <- function(node) is.list(node) && !is.data.frame(node)
is_struct <- function(node) is_branch(node) && !is.null(names(node))
is_text <- function(node) is.character(node) && !is.object(node)

select_entries <- function(contents, options) {
  entries <- list_entries(contents, list(path = "", label = character()), options$where)
  paths <- per_entry(entries, "path")
  chosen <- pick_entries(paths, options$variable, "variable", is_within)
  chosen <- chosen[pick_entries(paths[chosen], options$field, "field", ends_in)]
  for (name in names(options$where)) {
    facts <- vapply(entries[chosen], function(x) c(label_text(x$facts[[name]]), "")[1], "")
    values <- label_text(options$where[[name]])
    chosen <- chosen[sort(pick_entries(facts, values, paste("struct whose", name, "is"), `==`))]
  }
  lapply(entries[chosen], function(entry) {
    if (isFALSE(options$row_names)) entry$beside <- NULL
    c(entry, requested = !is.null(options$field) || entry$path %in% options$variable)
  })
}

# The positions of what is `held` that match each of `wanted` in turn, or all.
pick_entries <- function(held, wanted, what, matches) {
  picked <- lapply(wanted, function(name) which(matches(held, name)))
  if (any(lengths(picked) == 0)) {
    fail("file", c(
      "It has no {what} {.val {wanted[lengths(picked) == 0]}}.",
      i = if (any(held != "")) "The choices are {.val {setdiff(held, '')}}."
    ))
  }
  unique(unlist(picked)) %||% seq_along(held)
}

# `entry` holds what is known on the way to `node`.
list_entries <- function(node, entry, where) {
  known <- attr(node, "known")
  entry[names(known)] <- known
  node <- join_strings(node)
  entry <- with_descriptions(entry, c(if (is_struct(node)) node, attr(node, "notes")))
  descend <- function(child, label, path = entry$path) {
    entry[c("path", "label")] <- list(path, c(entry$label, label))
    list_entries(child, entry, where)
  }
  children <- if (is_struct(node)) {
    entry$facts <- utils::modifyList(as.list(entry$facts), struct_facts(node))
    # A struct that is in no array goes by its own name too.
    parts <- names(entry$label)
    is_unnamed <- length(parts) > 0 && !"element" %in% parts && rev(parts)[1] != "index"
    own_name <- if (is_unnamed) struct_text(node)$name
    labels <- lapply(names(node), function(key) c(element = own_name, key = key))
    Map(descend, node, labels, join_path(entry$path, names(node)))
  } else if (is_branch(node)) {
    Map(descend, node, split(element_labels(node, where), seq_along(node)))
  } else {
    list(list(c(entry, list(value = node))))
  }
  c(list(), unlist(unname(children), recursive = FALSE))
}

join_path <- function(path, keys) sprintf("%s%s", if (nzchar(path)) paste0(path, "/") else "", keys)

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

# Labels the structs of an array by as few of their text fields as tell apart those that are kept,
# "name" first.
element_labels <- function(elements, where) {
  text <- lapply(elements, struct_text)
  fields <- as.character(Reduce(intersect, lapply(text, names)))
  is_kept <- function(facts) all(unlist(Map(`%in%`, facts[names(where)], where)))
  kept <- vapply(lapply(elements, struct_facts), is_kept, NA)
  if (sum(kept) < 2) kept[] <- TRUE
  parts <- lapply(rlang::set_names(fields), function(field) vapply(text, `[[`, "", field))
  is_telling <- vapply(parts, function(part) length(unique(part[kept])) > 1, NA)
  parts <- c(parts[fields == "name"], parts[is_telling & fields != "name"], list(seq_along(text)))
  labels <- lapply(seq_along(parts), function(k) do.call(paste, c(unname(parts[1:k]), sep = " | ")))
  labels <- Find(function(labels) !anyDuplicated(labels[kept]), labels)
  rlang::set_names(labels, rep(if (length(parts) > 1) "element" else "index", length(labels)))
}

per_entry <- function(entries, field) vapply(entries, function(entry) c(entry[[field]], "")[1], "")
parent_path <- function(path) sub("[^/]*$", "", path)
is_within <- function(key, name) startsWith(paste0(key, "/"), paste0(name, "/"))
ends_in <- function(key, name) endsWith(key, paste0("/", name))
