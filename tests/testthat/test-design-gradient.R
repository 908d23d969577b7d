test_that("exact gradients match central differences", {
  set.seed(1)
  for (kernels in list(related_kernels(8, c(10, 12)), related_kernels(20), related_kernels(3))) {
    for (metric in c("tvd", "jsd", "js_divergence")) {
      expect_kernel_derivatives(kernels, metric, method = "exact")
      expect_kernel_derivatives(kernels, metric, method = "exact", noise = 0.3, center = TRUE)
      expect_kernel_derivatives(kernels, metric, method = "exact", noise = 0.8, readouts = 7)
    }
  }
  expect_kernel_derivatives(related_kernels(4, c(20, 30)), "tvd", method = "exact", noise = 0)
})

test_that("sampled gradients are the derivatives of the estimate for the same seed", {
  set.seed(2)
  kernels <- related_kernels(6, c(8, 9))
  for (method in c("monte_carlo", "paper")) {
    for (metric in c("tvd", "jsd")) {
      for (pair in list(kernels, list(x = kernels$y, y = kernels$x))) {
        expect_kernel_derivatives(pair, metric, method = method, draws = 1000, noise = 0.3)
        expect_kernel_derivatives(pair, metric, method = method, noise = 0.5, readouts = 3)
      }
    }
  }
})

test_that("sampled gradients converge to the exact one", {
  set.seed(3)
  kernels <- related_kernels(15)
  for (metric in c("tvd", "jsd")) {
    gradient <- function(...) unlist(distance_gradient(kernels$x, kernels$y, metric, 0.5, ...)[3:4])
    exact <- gradient("exact")
    for (method in c("monte_carlo", "paper")) {
      error <- function(draws) sqrt(sum((gradient(method, draws) - exact)^2) / sum(exact^2))
      expect_lt(error(4e5), min(0.01, error(400) / 5))
    }
  }
})

test_that("the estimate is that of tvd() and jsd() for the same seed", {
  set.seed(4)
  kernels <- related_kernels(12)
  for (method in c("monte_carlo", "paper", "exact")) {
    for (metric in c("tvd", "jsd")) {
      set.seed(5)
      gradient <- distance_gradient(kernels$x, kernels$y, metric, 0.5, method)
      set.seed(5)
      expected <- match.fun(metric)(kernels$x, kernels$y, 0.5, method)
      expect_equal(gradient[1:2], as.list(expected)[c("estimate", "se")], tolerance = 1e-10)
    }
  }
})

test_that("equal kernels and pure noise give zero, and nearly disjoint ones stay finite", {
  set.seed(6)
  kernels <- related_kernels(10)
  for (method in c("monte_carlo", "paper", "exact")) {
    for (metric in c("tvd", "jsd", "js_divergence")) {
      gradient <- function(...) {
        suppressWarnings(unlist(distance_gradient(..., metric = metric, method = method)[3:4]))
      }
      expect_true(all(gradient(kernels$x, kernels$x) == 0))
      expect_true(all(gradient(kernels$x, kernels$x * pi) == 0))
      expect_true(all(gradient(kernels$x, kernels$y, noise = 1) == 0))
      expect_true(all(gradient(matrix(1), matrix(2)) == 0))
      expect_true(all(is.finite(gradient(kernels$x, kernels$y, noise = 1e-10))))
      expect_true(all(is.finite(gradient(kernels$x, kernels$y, readouts = 1e9))))
    }
  }
})

test_that("repeated eigenvalues leave the gradient with the kernels' symmetry", {
  kernels <- list(x = diag(6), y = diag(rep(c(1, 4), 3)) + 1)
  expect_kernel_derivatives(kernels, "tvd", method = "exact")
  gradient <- distance_gradient(kernels$x, kernels$y, draws = 100)$y
  expect_equal(gradient[c(3:6, 1:2), c(3:6, 1:2)], gradient)
})

test_that("each gradient follows its own kernel's scale and order of stimuli", {
  set.seed(8)
  kernels <- lapply(related_kernels(7), `dimnames<-`, list(letters[1:7], letters[1:7]))
  expected <- distance_gradient(kernels$x, kernels$y, method = "exact")
  expect_identical(expected$x, t(expected$x))
  rows <- c(3:7, 1:2)
  columns <- c(2, 5, 1, 7, 6, 3, 4)
  moved <- distance_gradient(
    as.data.frame(kernels$x * 1e150), kernels$y[rows, columns] * 1e-150,
    method = "exact"
  )
  expect_equal(moved$x * 1e150, expected$x)
  expect_equal(moved$y * 1e-150, expected$y[rows, columns])
  unnamed <- distance_gradient(as.data.frame(unname(kernels$x)), kernels$y, method = "exact")
  expect_equal(unname(unnamed$x), unname(expected$x))
})

test_that("bad arguments are refused", {
  expect_error(distance_gradient(diag(2), diag(2), "rsa_angle"), "js_divergence")
  expect_error(distance_gradient(diag(2), diag(2), input = "rdm"), "features")
  expect_error(distance_gradient(diag(2), diag(2), nosie = 1), "nosie")
  expect_error(distance_gradient(matrix(1:6, 3), diag(3)), class = "repcompare_error_shape")
})

test_that("the metric may be a factor, and the names those that data.frame() made", {
  set.seed(1)
  kernels <- lapply(random_kernels(5, 2), `dimnames<-`, list(11:15, 11:15))
  order <- c(3, 1, 5, 2, 4)
  expected <- distance_gradient(kernels[[1]], kernels[[2]], "jsd", method = "exact")
  frame <- data.frame(kernels[[2]][order, order], row.names = NULL)
  gradient <- distance_gradient(kernels[[1]], frame, factor("jsd"), method = "exact")
  expect_equal(unname(gradient$y), unname(expected$y[order, order]))
})

test_that("the closed forms and CKA have gradients too, which are zero for equal kernels", {
  set.seed(8)
  kernels <- related_kernels(9, c(12, 14))
  closed_forms <- c("hellinger", "bhattacharyya", "symmetric_kl", "wasserstein")
  for (metric in c(closed_forms, "cka_distance", "cka_angle")) {
    expect_kernel_derivatives(kernels, metric)
    expect_kernel_derivatives(kernels, metric, center = TRUE, readouts = 3)
    expected <- compare_kernels(kernels, metrics = metric, readouts = 2)$estimate
    expect_equal(distance_gradient(kernels$x, kernels$y, metric, readouts = 2)$estimate, expected)
    expect_near(distance_gradient(kernels$x, 3 * kernels$x, metric)$x, 0, 1e-14)
  }
  expect_warning(constant <- distance_gradient(diag(3), matrix(1, 3, 3), "cka_angle"), "undefined")
  expect_true(all(is.na(unlist(constant))))
})
