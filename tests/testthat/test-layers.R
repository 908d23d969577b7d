layers <- c(
  utils = 1, input = 2, kernel = 3, read = 4, metric = 5, engine = 6, result = 7,
  resample = 8, explain = 9, design = 10, brain = 11, readout = 12, plot = 13
)

# The top-level assignments of each file in R/ that belongs to a layer.
definitions_by_file <- function() {
  files <- list.files(test_path("..", "..", "R"), "[.]R$", full.names = TRUE)
  skip_if(length(files) == 0, "The sources are not at hand.")
  files <- files[!basename(files) %in% c("RcppExports.R", "repcompare-package.R")]
  lapply(setNames(files, basename(files)), function(file) {
    lines <- Filter(function(line) rlang::is_call(line, "<-"), parse(file, encoding = "UTF-8"))
    vapply(lines, function(line) as.character(line[[2]]), "")
  })
}

globals_of <- function(name) {
  value <- get(name, asNamespace("repcompare"))
  if (is.function(value)) codetools::findGlobals(value)
}

test_that("every file's prefix names a layer", {
  prefixes <- sub("-.*", "", names(definitions_by_file()))
  expect_identical(setdiff(prefixes, names(layers)), character())
})

test_that("no name is defined twice", {
  names <- unlist(definitions_by_file(), use.names = FALSE)
  expect_identical(names[duplicated(names)], character())
})

test_that("no layer calls a higher one", {
  skip_if_not_installed("codetools")
  defined <- definitions_by_file()
  names <- unlist(defined, use.names = FALSE)
  height <- setNames(rep(layers[sub("-.*", "", names(defined))], lengths(defined)), names)
  upward <- unlist(lapply(names, function(name) {
    used <- intersect(globals_of(name), names)
    sprintf("%s uses %s", name, used[height[used] > height[name]])
  }))
  expect_identical(upward, character())
})

test_that("only the engine hands jobs to the core", {
  skip_if_not_installed("codetools")
  defined <- definitions_by_file()
  outside <- unlist(defined[!startsWith(names(defined), "engine-")], use.names = FALSE)
  takes_jobs <- c("core_compare", "run_job")
  builders <- Filter(function(name) any(globals_of(name) %in% takes_jobs), outside)
  expect_identical(builders, character())
})

core_folders <- c(
  "runtime", "linalg", "representation", "spectrum", "metrics", "readout", "brain", "engine"
)

# The headers of ours that each of the `files` in src/ includes.
includes_of <- function(files) {
  lapply(setNames(nm = files), function(file) {
    lines <- grep('^#include "', readLines(test_path("..", "..", "src", file)), value = TRUE)
    sub('^#include "(.*)".*', "\\1", lines)
  })
}

test_that("each folder of the core includes only those below it", {
  files <- list.files(test_path("..", "..", "src", "core"), "[.](h|cpp)$", recursive = TRUE)
  skip_if(length(files) == 0, "The sources are not at hand.")
  height <- function(paths) match(sub("/.*", "", paths), core_folders)
  expect_identical(files[is.na(height(files))], "repcompare.h")
  files <- setdiff(files, "repcompare.h")
  upward <- Map(function(file, headers) {
    sprintf("%s includes %s", file, headers[!height(headers) %in% seq_len(height(file))])
  }, files, includes_of(file.path("core", files)))
  expect_identical(unlist(upward, use.names = FALSE), character())
})

test_that("the glue sees the core through its one public header", {
  files <- list.files(test_path("..", "..", "src"), "^(glue.*|repcompare_types)[.](h|cpp)$")
  skip_if(length(files) == 0, "The sources are not at hand.")
  expect_identical(setdiff(unlist(includes_of(files)), files), "repcompare.h")
})
