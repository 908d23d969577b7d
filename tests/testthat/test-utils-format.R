test_that("labels that differ keep different texts, and short ones stay short", {
  ids <- c(1234567890123456, 1234567890123457, 1e15)
  expect_identical(label_text(ids), c("1234567890123456", "1234567890123457", "1000000000000000"))
  expect_identical(label_text(c(1e5, 0.1, NA, Inf)), c("100000", "0.1", "NA", "Inf"))
  expect_length(unique(label_text(c(0.3, 0.1 + 0.2))), 2)
  expect_length(average_kernels(random_kernels(4, 3), by = ids), 3)
})

test_that("every kind of result prints and plots with a decimal comma", {
  withr::local_options(OutDec = ",")
  expect_identical(count_stimuli(12000), "12 000 stimuli")
  expect_identical(label_text(0.5), "0.5")
  for (file in list.files(release_fixture(), "[.]rds$", full.names = TRUE)) {
    expect_silent(capture.output(print(readRDS(file))))
  }
  expect_match(drawn_text(plot(stored_result("sampled"))), "10 000", all = FALSE)
})
