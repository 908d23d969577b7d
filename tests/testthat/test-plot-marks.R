kernels <- withr::with_seed(3, {
  base <- random_features(25, 6)
  noise <- c(probe = 0.3, near = 0.3, close = 0.33, further = 0.75, far = 3)
  lapply(noise, function(sd) tcrossprod(base + sd * random_features(25, 6)))
})

framed <- function(plot, kind) with(plot$data[plot$data$match %in% kind, ], paste(from, to))

test_that("each row's best match is its smallest distance, other than to itself", {
  table <- compare_kernels(kernels, metrics = "cka_angle")
  nearest <- apply(`diag<-`(as.matrix(table), NA), 1, which.min)
  plot <- plot(table, best = TRUE)
  expect_setequal(framed(plot, "best"), paste(names(kernels), names(kernels)[nearest]))
  expect_length(framed(plot, "tied"), 0)
  expect_equal(nrow(ggplot2::layer_data(plot, length(plot$layers))), 5)
  both <- plot(compare_kernels(kernels, kernels, "cka_angle"), best = TRUE)
  expect_identical(framed(both, "best"), paste(names(kernels), names(kernels)))
})

test_that("ties are the matches whose paired difference from the best includes zero", {
  table <- jackknife(kernels, metrics = c("tvd", "cka_angle"), level = 0.9)
  cells <- plot(table[rev(seq_len(nrow(table))), ], best = TRUE)$data
  cells[1:3] <- lapply(cells[1:3], as.character)
  rivals <- cells[cells$from != cells$to & !cells$match %in% "best", ]
  rivals <- merge(rivals, cells[cells$match %in% "best", ], c("from", "metric"))
  lower <- mapply(function(from, to, best, metric) {
    jackknife_difference(kernels, c(from, to), c(from, best), metric, level = 0.9)$lower
  }, rivals$from, rivals$to.x, rivals$to.y, rivals$metric, USE.NAMES = FALSE)
  expect_identical(rivals$match.x %in% "tied", lower <= 0)
  expect_setequal(lower <= 0, c(TRUE, FALSE))
})

test_that("a small but steady gap is no tie, however wide each interval", {
  table <- jackknife(kernels[1], list(a = kernels$far, b = kernels$far + diag(0.5, 25)), "tvd")
  expect_gt(min(table$upper), max(table$estimate))
  expect_length(framed(plot(table, type = "heatmap", best = TRUE), "tied"), 0)
})

test_that("a jackknife without leave-out values says that it shows no ties", {
  plot <- plot(stored_result("jackknife"), best = TRUE)
  expect_length(framed(plot, "best"), 6)
  expect_match(gsub("\n", " ", plot$labels$caption), "one new jackknife")
})

test_that("a baseline's heat map pales the pairs that chance explains", {
  withr::local_seed(1)
  table <- permutation_baseline(c(kernels[1:2], list(other = diag(25))), NULL, "cka_angle", 39)
  plot <- plot(table, type = "heatmap")
  pale <- plot$layers[[length(plot$layers)]]$data
  expect_identical(xor(pale$from == "other", pale$to == "other"), rep(TRUE, 4))
})
