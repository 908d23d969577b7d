# What a reader takes from a file, and how much memory and depth the file may ask for.

# A reading is the user's `options` and two functions. `wanted(key, bytes)` lets a reader leave
# alone what is neither within a chosen variable, nor on the way to one, nor likely to name the
# stimuli. `reserve(bytes)` is called before each allocation.
new_reading <- function(path, options = list()) {
  variable <- options$variable
  limit <- limit_option("repcompare.max_file_bytes", max(5e8, 200 * file.size(path)))
  left <- limit
  c(options,
    wanted = function(key, bytes = Inf) {
      is.null(variable) || any(is_within(key, variable) | is_within(variable, key)) ||
        bytes < left / 4 && (bytes < 2^20 || suggests_names(key) || grepl("descriptors", key))
    },
    reserve = function(bytes) {
      if (bytes > left) {
        refuse_part("It would take {format_bytes(bytes)}, and the file may unpack to
          {format_bytes(limit)} in all: the option repcompare.max_file_bytes raises that limit.")
      }
      left <<- left - bytes
    }
  )
}

# For numbers that cannot be read, which may be a subject or a layer like those beside them.
refuse_part <- function(message) {
  hint <- "To do without it, name the others in {.arg variable}."
  fail("file", c(message, i = hint), .envir = parent.frame())
}

within_part <- function(name, code) with_heading(cli::format_inline("In {.val {name}}:"), code)

# What is reserved for each cell or field, and for each string, whatever they hold.
item_bytes <- 1e4
string_bytes <- 500

check_depth <- function(depth, limit = 32) {
  if (depth > limit) fail("file", "Its contents are nested more than {limit} levels deep.")
}
