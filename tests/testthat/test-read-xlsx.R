skip_if_not_installed("readxl")
path <- read_fixture("sheets.xlsx")

test_that("each sheet is read as a table, at full precision", {
  expected <- list(kernel = name_kernel(saved$kernel / 3, saved$stimuli))
  expect_message(kernels <- read_kernels(path), "notes.*no table of numbers")
  expect_equal(kernels, expected, tolerance = 1e-14)
  expect_identical(expect_silent(read_kernels(path, variable = "kernel")), kernels)
})

test_that("a damaged workbook is refused", {
  expect_file_error(read_kernels(local_file(head(file_bytes(path), -30), ".xlsx")), "truncated")
})

test_that("a file name outside ASCII works in any locale", {
  skip_on_os("windows")
  copy <- rawToChar(charToRaw(file.path(withr::local_tempdir(), "K\u00e4se.xlsx")))
  file.copy(path, copy)
  withr::local_locale(LC_CTYPE = "C")
  expect_identical(rownames(read_kernels(copy, variable = "kernel")$kernel), saved$stimuli)
})

test_that("error cells and dates are not taken for gaps or numbers", {
  path <- read_fixture("faults.xlsx")
  expect_file_error(read_features(path), "errors.*#DIV/0! in A3, B3")
  expect_file_error(read_features(path, variable = "dates"), "2024-01-02.*line 2, column 2")
  expect_identical(c(read_features(path, variable = "sound", decimal = ",")$sound), c(1.234, 0.5))
})
