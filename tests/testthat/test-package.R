test_that("no function or constant is defined twice", {
  files <- list.files(test_path("..", "..", "R"), "[.]R$", full.names = TRUE)
  skip_if(length(files) == 0, "The sources are not at hand.")
  files <- c(files, list.files(test_path(), "^helper-.*[.]R$", full.names = TRUE))
  code <- unlist(lapply(files, function(file) as.list(parse(file, encoding = "UTF-8"))))
  assignments <- Filter(function(line) rlang::is_call(line, "<-"), code)
  names <- vapply(assignments, function(line) as.character(line[[2]]), "")
  expect_identical(names[duplicated(names)], character())
})
