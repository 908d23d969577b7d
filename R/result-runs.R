# Names such as "seed1/layer3" tell which training run a kernel belongs to.

# For each of the kernels' `names`, its `run`, its `layer` within that, and its `condition`.
find_runs <- function(names, conditions) {
  given <- label_kernels(names, conditions, "conditions")
  run <- given$unit
  if (!anyDuplicated(run)) {
    # A label for every kernel does not make the layers of a run independent.
    can_be_runs <- function(units) {
      count <- length(unique(units))
      count > nlevels(given$label) && count == nrow(unique(data.frame(units, given$label)))
    }
    run <- Find(can_be_runs, name_prefixes(names)) %||% names
  }
  layer <- if (anyDuplicated(run)) substring(names, nchar(run) + 2) else NA_character_
  data.frame(name = names, run, layer, condition = given$label)
}

# Each kernel's `label`, and the `unit` that it was given for: the kernel's name, or its start.
label_kernels <- function(names, labels, arg) {
  if (!is.atomic(labels) || length(labels) == 0 || anyNA(labels) || anyDuplicated(names(labels))) {
    refuse_argument(labels, "one label for each run", arg)
  }
  prefixes <- name_prefixes(names)
  has_a_label_each <- function(units) length(units) == length(labels)
  units <- names(labels) %||% Find(has_a_label_each, lapply(prefixes, unique))
  if (is.null(units)) {
    fail("argument", "{.arg {arg}} has {length(labels)} label{?s}, but the table has
                      {length(unique(prefixes[[1]]))} runs: {first_few(unique(prefixes[[1]]))}.")
  }
  locate <- \(own) locate_names(own, units) %||% match(plain_names(own), plain_names(units))
  places <- lapply(prefixes, locate)
  found <- do.call(pmin, c(places, na.rm = TRUE))
  if (anyNA(found)) {
    fail("names", "No name in {.arg {arg}} is that of {.val {names[is.na(found)][1]}} or its run.")
  }
  label <- if (is.factor(labels)) labels else in_given_order(plain_names(labels))
  depth <- apply(do.call(cbind, places) == found, 1, which.max)
  unit <- do.call(cbind, prefixes)[cbind(seq_along(names), depth)]
  list(unit = unit, label = droplevels(unname(label[found])))
}

# The names up to their first "/", up to their second, and so on until they are whole.
name_prefixes <- function(names) {
  depths <- seq(0, max(nchar(gsub("[^/]", "", names))))
  lapply(sprintf("(?s)^((?:[^/]*/){%d}[^/]*)/.*", depths), sub, "\\1", names, perl = TRUE)
}
