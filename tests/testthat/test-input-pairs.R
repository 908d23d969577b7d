test_that("matched and listed pairs are rows of the whole table, in the user's order", {
  set.seed(1)
  kernels <- random_kernels(12, 3)
  others <- setNames(random_kernels(12, 3), c("z", "layer1", "a"))
  runs <- list(
    \(...) compare_kernels(..., metrics = "tvd"),
    \(...) jackknife(..., metrics = "tvd"),
    \(...) stability(..., sizes = 6, repeats = 3, metrics = "tvd"),
    \(...) permutation_baseline(..., metrics = "tvd", permutations = 5)[1:8],
    \(...) readout_power(...),
    \(...) readouts_needed(...),
    \(...) plot_noise(..., sizes = 5, shares = 0.5)$data,
    \(...) plot_variance(..., metrics = "tvd", draws = 50)$data
  )
  listed <- data.frame(c("layer3", "layer1", "layer3"), factor(c("z", "a", "z")))
  for (run in runs) {
    rows <- function(pairs) as.data.frame(withr::with_seed(2, run(kernels, others, pairs = pairs)))
    all <- rows("all")
    expect_equal(rows("matched")[1:3, ], all[c(1, 5, 9), ], ignore_attr = TRUE)
    expect_equal(rows(listed)[1:2, ], all[c(7, 3), ], ignore_attr = TRUE)
  }
})

test_that("matched pairs go by name where both sides have the same names", {
  expect_identical(list_pairs(c("a", "b", "c"), c("c", "a ", "b"), "matched")$to, c(5L, 6L, 4L))
  expect_identical(list_pairs(c("a", "b"), c("b", "c"), "matched")$to, 3:4)
})

test_that("pairs within one set come as names, positions or an earlier table", {
  set.seed(2)
  kernels <- setNames(random_kernels(6, 3), c("100", "200", "1e+05"))
  run <- function(pairs) compare_kernels(kernels, NULL, "tvd", method = "exact", pairs = pairs)
  all <- run("all")
  expect_identical(run(all[3:2, ])$estimate, all$estimate[3:2])
  expect_identical(run(all[c(3, 2, 3), ])$estimate, all$estimate[3:2])
  expect_identical(run(cbind(200, 100))$estimate, all$estimate[1])
  expect_identical(run(cbind(3, 2:3))$estimate, c(all$estimate[3], 0))
  expect_identical(attr(run(cbind(1, 2)), "pairs"), "listed")
  expect_null(attr(all, "pairs"))
})

test_that("selection separates only the listed pairs", {
  set.seed(3)
  kernels <- random_kernels(12, 3)
  listed <- withr::with_seed(1, select_stimuli(kernels, 3, pairs = cbind("layer1", "layer3")))
  expect_identical(listed$stimuli, withr::with_seed(1, select_stimuli(kernels[-2], 3))$stimuli)
})

test_that("bad pairs are refused by cause", {
  kernels <- list(a = diag(3), b = diag(1:3))
  run <- function(pairs, against = NULL) compare_kernels(kernels, against, pairs = pairs)
  expect_bad_argument(run("matched"), "as many.*not 0 and 2")
  expect_bad_argument(run("matched", kernels[1]), "not 1 and 2")
  expect_bad_argument(run(c("a", "b")), "two columns of names")
  expect_bad_argument(run(cbind("a", "b", "a")), "two columns.*1 x 3")
  expect_bad_argument(run(cbind("a", "{c}")), "\"\\{c\\}\", which is not in `kernels`.*a, b")
  expect_bad_argument(run(cbind("a", "b"), kernels[1]), "not in `against`")
})

test_that("a job beyond the limit is refused before anything is made", {
  expect_refused(compare_kernels(rep(list(diag(2)), 1e5)), "size", "4,999,950,000 pairs")
  kernels <- rep(list(diag(1:30)), 30)
  set.seed(4)
  state <- .Random.seed
  expect_refused(stability(kernels, sizes = 5, repeats = 1e7), "size", "repcompare.max_values")
  expect_refused(permutation_baseline(kernels, permutations = 1e7, method = "exact"), "size", "435")
  expect_identical(.Random.seed, state)
})
