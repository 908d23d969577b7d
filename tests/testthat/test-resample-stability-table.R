run <- withr::with_seed(1, ignore_undefined(stability(
  with_flat_kernel(plot_kernels()), NULL, c(4, 11), 5, c("tvd", "rsa_distance"), method = "exact"
)))
table <- stability_table(run)
last_cell <- sprintf("%.3f/%.3f", table$median[4], table$max[4])

test_that("the table holds the median and maximum over the defined pairs", {
  expected <- aggregate(sd ~ metric + size, run, function(sd) c(median(sd), max(sd), length(sd)))
  both <- merge(as.data.frame(table), expected)
  expect_equal(nrow(both), 4)
  expect_equal(cbind(both$median, both$max, both$pairs), both$sd)
  expect_equal(table$pairs, c(15, 10, 15, 10))
  expect_equal(stability_table(run[run$to == "flat", ])$max[2], NA_real_)
})

test_that("it prints a row per size, and says which sizes exceed half of the pool", {
  expect_output(print(table), paste0("n=11 +[0-9./]+ +", last_cell))
  expect_output(print(table), "Subsets of 11 exceed half of the pool.*too high")
  expect_output(print(table), "undefined are left out")
  expect_false(any(grepl("half", capture.output(table[table$size == 4, ]))))
  expect_output(print(table[0, ]), "0 rows")
})

test_that("it says when the correction is off", {
  raw <- stability(plot_kernels(), NULL, 10, 2, "cka_angle", correct = FALSE)
  expect_output(print(stability_table(raw)), "not corrected for overlap.*too low")
})

test_that("knitr gets a Markdown table with the notes", {
  skip_if_not_installed("knitr")
  markdown <- knitr::knit_print(table)
  expect_s3_class(markdown, "knit_asis")
  expect_match(markdown, paste0("1 - RSA correlation\\|.*", last_cell, "\\|"))
  expect_match(markdown, "exceed half")
})

test_that("only a stability run is summarised", {
  expect_bad_argument(stability_table(compare_kernels(plot_kernels())), "stability\\(\\)")
})
