# The members of a comparison are kernels or representations. These functions hide which.

member_labels <- function(member) {
  if (is_representation(member)) rownames(member) else kernel_labels(member)
}

# Brings the stimuli of all `members` into one order. Returns them as `kernels`, with their number
# of stimuli, `size`, and the `labels`, `numbering` and `orders` of match_names().
align_members <- function(members) {
  labels <- lapply(members, member_labels)
  stimuli <- match_stimuli(labels, vapply(members, nrow, 1))
  for (k in which(lengths(stimuli$orders) > 0)) {
    members[[k]] <- take_stimuli(members[[k]], stimuli$orders[[k]])
  }
  c(list(kernels = members, size = nrow(members[[1]])), stimuli)
}

# `rows` indexes as in R, and NULL takes all.
take_stimuli <- function(member, rows) {
  if (is.null(rows)) {
    return(member)
  }
  if (!is_representation(member)) {
    return(member[rows, rows, drop = FALSE])
  }
  member$rows <- (member$rows %||% seq_len(member$size))[rows]
  member$size <- length(member$rows)
  formed <- names(Filter(is.matrix, unclass(member)[c("kernel", "centred")]))
  replace(member, formed, lapply(unclass(member)[formed], take_stimuli, rows))
}

has_kernel <- function(member) !is_representation(member) || !is.null(member$kernel)

is_streamed <- function(member) {
  is_representation(member) && inherits(member$features, "repcompare_feature_file")
}

# What is left of a member that only its kernel or its moments need speak for.
without_features <- function(member) {
  if (is_representation(member)) member[c("features", "steps")] <- list(NULL)
  member
}

# Every member as a matrix, with the names of its stimuli.
plain_kernels <- function(members, threads) {
  for (k in which(vapply(members, is_representation, NA))) {
    x <- members[[k]]
    check_stimulus_limit(nrow(x), "This function needs kernels, even of few features.")
    kernel <- x$kernel %||% in_core("Computing a kernel", threads, core_kernel, members[k])
    members[[k]] <- `dimnames<-`(kernel, square_names(rownames(x)))
  }
  members
}
