# What a reader takes from a file, and how much memory and depth the file may ask for.

# `wanted(key, bytes)` lets a reader leave alone what is neither within a chosen variable, nor on
# the way to one, nor likely to name the stimuli. `reserve(bytes)` is called before each allocation,
# and gives NULL or a leaf that says why the array stays unread.
new_reading <- function(path, variable = NULL) {
  limit <- getOption("repcompare.max_file_bytes", max(5e8, 200 * file.size(path)))
  left <- if (identical(limit, Inf)) limit else check_number(limit, 1, "repcompare.max_file_bytes")
  list(
    wanted = function(key, bytes = Inf) {
      is.null(variable) || any(is_within(key, variable) | is_within(variable, key)) ||
        bytes < 2^20 || suggests_names(key) || grepl("descriptors", key, fixed = TRUE)
    },
    reserve = function(bytes) {
      if (bytes > left) {
        return(passed_over(paste0(
          "would take ", format_bytes(bytes), ", and the file may unpack to ", format_bytes(limit),
          " in all: the option repcompare.max_file_bytes raises that limit"
        )))
      }
      left <<- left - bytes
      NULL
    }
  )
}

# What is reserved for each cell or field, and for each string, whatever they hold.
item_bytes <- 1e4
string_bytes <- 500

check_depth <- function(depth, limit = 32) {
  if (depth > limit) fail("file", "Its contents are nested more than {limit} levels deep.")
}
