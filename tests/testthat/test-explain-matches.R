matching_layers <- function() {
  set.seed(1)
  features <- random_layers(25, 3, 12)
  blurred <- lapply(features, \(x) x + 0.3 * random_features(25, 12))
  blurred$twin <- features[[3]] + 0.3 * random_features(25, 12)
  list(
    from = setNames(lapply(features, tcrossprod), c("a", "b", "c")),
    to = setNames(lapply(blurred, tcrossprod), c("A", "B", "C", "twin"))
  )
}

test_that("best matches are the least entries of the matrices' rows", {
  layers <- matching_layers()
  metrics <- c("alignment_distance", "cka_distance")
  for (against in list(layers$to, NULL)) {
    distances <- compare_kernels(layers$from, against, metrics)
    expected <- do.call(rbind, lapply(metrics, function(metric) {
      values <- as.matrix(distances, metric)
      if (is.null(against)) diag(values) <- NA
      sorted <- unname(apply(values, 1, sort))
      data.frame(
        from = rownames(values), to = colnames(values)[apply(values, 1, which.min)], metric,
        estimate = sorted[1, ], margin = sorted[2, ] - sorted[1, ]
      )
    }))
    expect_equal(best_matches(distances), expected)
    expect_equal(best_matches(distances, "cka_distance")$to, expected$to[4:6])
  }
  expect_equal(best_matches(as.data.frame(distances)), expected)
})

test_that("tied matches are those whose difference from the best is unclear, as the plot shows", {
  layers <- matching_layers()
  result <- jackknife(layers$from, layers$to, "alignment_distance")
  best <- best_matches(result)
  tied <- best_matches(result, tied = TRUE)
  unclear <- unlist(lapply(1:3, function(row) {
    is_unclear <- function(other) {
      pairs <- lapply(c(other, best$to[row]), \(to) c(best$from[row], to))
      kernels <- c(layers$from, layers$to)
      jackknife_difference(kernels, pairs[[1]], pairs[[2]], "alignment_distance")$lower <= 0
    }
    sprintf("%s %s", best$from[row], Filter(is_unclear, setdiff(names(layers$to), best$to[row])))
  }))
  expect_length(unclear, 1)
  expect_identical(paste(tied$from, tied$to)[tied$margin < 0], unclear)
  expect_identical(best$clear, c(TRUE, TRUE, FALSE))
  framed <- subset(plot(result, best = TRUE)$data, !is.na(match))
  expect_setequal(paste(framed$from, framed$to), paste(tied$from, tied$to))
})

test_that("equal candidates are both given, and a row without any is kept", {
  layers <- matching_layers()
  from <- list(a = layers$from$a, flat = diag(25))
  to <- list(A = layers$to$A, B = layers$to$B, copy = layers$to$A)
  found <- best_matches(ignore_undefined(compare_kernels(from, to, "alignment_distance")))
  expect_identical(paste(found$from, found$to), c("a A", "a copy", "flat NA"))
  expect_identical(found$margin, c(0, 0, NA))
})

test_that("a stability run is matched by its largest subsets, and other tables are refused", {
  layers <- matching_layers()
  run <- stability(layers$from, layers$to[1:3], c(5, 20), repeats = 3, "cka_distance")
  expect_equal(best_matches(run)$estimate, diag(as.matrix(run, at = 20)), ignore_attr = TRUE)
  expect_refused(best_matches(run, tied = TRUE), "argument", "jackknife")
  expect_refused(best_matches(describe_kernels(layers$from)), "argument", "compare_kernels")
})
