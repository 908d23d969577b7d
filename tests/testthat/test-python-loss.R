test_that("the table that the PyTorch loss is tested against holds the package's values", {
  cases <- utils::read.csv(test_path("fixtures", "loss-reference.csv"))
  for (case in split(cases, seq_len(nrow(cases)))) {
    stored <- unlist(case[c("value", "x_slope", "y_slope")])
    expect_equal(loss_reference(case), stored, tolerance = 1e-7, info = case$metric)
  }
})
