test_that("no function or constant is defined twice", {
  files <- list.files(test_path("..", "..", "R"), "[.]R$", full.names = TRUE)
  skip_if(length(files) == 0, "The sources are not at hand.")
  files <- c(files, list.files(test_path(), "^helper-.*[.]R$", full.names = TRUE))
  code <- unlist(lapply(files, function(file) as.list(parse(file, encoding = "UTF-8"))))
  assignments <- Filter(function(line) rlang::is_call(line, "<-"), code)
  names <- vapply(assignments, function(line) as.character(line[[2]]), "")
  expect_identical(names[duplicated(names)], character())
})

test_that("the shared arguments have the same order and defaults everywhere", {
  shared <- as.list(formals(comparison_settings))
  for (name in getNamespaceExports("repcompare")) {
    arguments <- as.list(formals(name))
    present <- intersect(names(shared), names(arguments))
    found <- arguments[names(arguments) %in% present]
    if (length(present) > 0) expect_identical(found, shared[present], label = name)
    if ("metrics" %in% names(arguments) && !grepl("^(plot_|compare_readouts|best_matches)", name)) {
      expect_identical(eval(arguments$metrics), paper_metrics, label = name)
    }
  }
})

test_that("every export is on the package's help page and has an example", {
  folder <- test_path("..", "..", "man")
  skip_if_not(dir.exists(folder), "The sources are not at hand.")
  page <- function(file) paste(readLines(file, encoding = "UTF-8"), collapse = "\n")
  overview <- page(file.path(folder, "repcompare-package.Rd"))
  pages <- vapply(list.files(folder, "[.]Rd$", full.names = TRUE), page, "")
  examples <- paste(sub("(?s).*\\\\examples\\{", "", pages, perl = TRUE), collapse = "\n")
  for (name in getNamespaceExports("repcompare")) {
    expect_true(grepl(sprintf("{%s()}", name), overview, fixed = TRUE), label = name)
    expect_true(grepl(sprintf("\\b%s\\(", name), examples), label = name)
  }
})

test_that("the citation credits the paper and the package", {
  entries <- utils::citation("repcompare")
  expect_identical(entries[[1]]$author$family, "Sch\u00fctt")
  expect_identical(entries[[1]]$doi, "10.48550/arXiv.2411.08739")
  expect_match(entries[[2]]$note, format(utils::packageVersion("repcompare")), fixed = TRUE)
})
