# Runs are points in a plane, which `shifts` move apart by condition in each layer.
run_table <- function(conditions, shifts = c(only = 1), offsets = 0) {
  points <- do.call(rbind, lapply(shifts, function(shift) {
    random_features(length(conditions), 2) + shift * as.integer(factor(conditions)) + offsets
  }))
  names <- outer(paste0("run", seq_along(conditions)), names(shifts), paste, sep = "/")
  pairs <- utils::combn(c(names), 2)
  data.frame(from = pairs[1, ], to = pairs[2, ], metric = "plane", estimate = c(dist(points)))
}

dispersion <- function(labels, distances) {
  sum(vapply(split(seq_along(labels), labels), \(i) sum(distances[i, i]) / length(i) / 2, 1))
}

test_that("the exact test is that of a plain loop over all relabellings", {
  withr::local_seed(1)
  conditions <- c("a", "b", "a", "b", "b", "b", "a")
  table <- run_table(conditions, c(x = 0.7, y = 0))
  all <- as.matrix(distance_rows(table))
  null <- vapply(c("x", "y"), function(layer) {
    names <- paste0("run", 1:7, "/", layer)
    c(dispersion(conditions, all[names, names]), utils::combn(7, 3, function(a) {
      dispersion(1:7 %in% a, all[names, names])
    }))
  }, numeric(36), USE.NAMES = FALSE)
  result <- compare_conditions(table, conditions)
  expect_equal(result$p_value, rowMeans(t(null[-1, ]) <= null[1, ] + 1e-12))
  expect_equal(result$effect, 1 - null[1, ] / colMeans(null[-1, ]))
  scores <- (null[1, ] - colMeans(null[-1, ])) / apply(null[-1, ], 2, sd)
  lowest <- apply(scale(null[-1, ]), 1, min)
  expect_equal(result$p_adjusted, vapply(scores, \(score) mean(lowest <= score + 1e-12), 1))
  a <- paste0("run", which(conditions == "a"), "/x")
  b <- paste0("run", which(conditions == "b"), "/x")
  expect_equal(result$between[1], mean(all[a, b]))
  expect_equal(result$within[1], mean(c(as.dist(all[a, a]), as.dist(all[b, b]))))
  expect_equal(attr(result, "smallest_p"), 1 / 35)
})

test_that("layers add no runs, and too few runs are pointed out", {
  withr::local_seed(1)
  conditions <- rep(1:2, each = 3)
  table <- run_table(conditions, c(x = 50, y = 50, z = 50))
  result <- compare_conditions(table, rep(conditions, 3))
  expect_equal(result$p_adjusted, rep(0.1, 3))
  expect_output(print(result), "1 .3 runs.*all 20 relabellings.*below 0.1.*more runs")
  expect_equal(drawn_layer(plot(result), "GeomPoint")$x, c(result$between, result$within))
})

test_that("random relabellings follow the seed and agree with the exact test", {
  withr::local_seed(2)
  conditions <- rep(1:2, 7)
  table <- run_table(conditions, c(only = 0.5))
  sampled <- function() withr::with_seed(1, compare_conditions(table, conditions, NULL, 1999))
  expect_identical(sampled(), sampled())
  expect_near(sampled()$p_value, compare_conditions(table, conditions)$p_value, 0.035)
  expect_output(print(sampled()), "a sample of 2,000")
})

test_that("blocks find a difference that shared seeds hide", {
  withr::local_seed(1)
  conditions <- rep(1:2, each = 6)
  seeds <- rep(1:6, 2)
  table <- run_table(conditions, c(only = 8), offsets = 30 * random_features(6, 2)[seeds, ])
  expect_gt(compare_conditions(table, conditions)$p_value, 0.5)
  result <- compare_conditions(table, conditions, blocks = seeds)
  expect_equal(result$p_value, 2 / 64)
  null <- apply(relabellings(conditions, seeds, 99), 2, dispersion, as.matrix(distance_rows(table)))
  expect_equal(result$effect, 1 - null[1] / mean(null))
})

test_that("a layer that is the same in all runs shows nothing and hides nothing", {
  withr::local_seed(1)
  conditions <- rep(1:2, 4)
  table <- run_table(conditions, c(input = 0, late = 50))
  frozen <- endsWith(table$to, "input")
  table$estimate[frozen] <- 1e-16 * table$estimate[frozen]
  expect_equal(compare_conditions(table, conditions)$p_adjusted, c(1, 2 / 70))
})

test_that("what cannot be tested is refused with the cause", {
  conditions <- c(1, 1, 2, 2)
  table <- run_table(conditions, c(x = 0, y = 0))
  expect_bad_argument(compare_conditions(table), "conditions")
  expect_bad_argument(compare_conditions(table, 1:4), "more runs than conditions")
  expect_bad_argument(compare_conditions(table, rep(1, 4)), "two conditions")
  expect_bad_argument(compare_conditions(table, conditions, blocks = conditions), "swap")
  expect_refused(compare_conditions(table[-1, ], conditions), "undefined", "run1/x.*run2/x")
  expect_message(
    compare_conditions(table[table$to != "run4/y", ], conditions), "\"y\"",
    class = "repcompare_message_layers"
  )
  kernels <- plot_kernels()
  expect_bad_argument(compare_conditions(compare_kernels(kernels, kernels, "cka_angle")), "against")
})
