distances <- compare_kernels(plot_kernels(), metrics = c("tvd", "cka_angle"), method = "exact")

test_that("the reported stress is that of the points, and no random number is drawn", {
  withr::local_seed(1)
  seed <- .Random.seed
  map <- plot_map(distances, "cka_angle")
  expect_identical(.Random.seed, seed)
  wanted <- as.dist(as.matrix(distances, "cka_angle")[map$data$name, map$data$name])
  stress <- sqrt(sum((dist(map$data[c("x", "y")]) - wanted)^2) / sum(wanted^2))
  expect_equal(attr(map$data, "stress"), stress)
  expect_drawn(map, c(sprintf("CKA angle, stress %.3f", stress), "net", "input"))
})

test_that("paths join each network's layers in order", {
  map <- plot_map(distances)
  path <- drawn_layer(map, "GeomPath")
  expect_equal(map$data$name[match(path$x, map$data$x)], c("net/b", "net/a", "alt/z", "alt/y"))
  expect_equal(rle(path$colour)$lengths, c(2, 2))
})

test_that("kernels that stand alone have points and full names", {
  names <- c("a", "{b}", "x/fc", "y/fc")
  map <- plot_map(compare_kernels(plot_kernels(names), metrics = "cka_angle"))
  expect_drawn(map, names)
  expect_equal(nrow(drawn_layer(map, "GeomPath")), 0)
})

test_that("a kernel without distances is left out with a warning", {
  kernels <- with_flat_kernel(plot_kernels())
  table <- ignore_undefined(compare_kernels(kernels, metrics = "rsa_distance"))
  expect_warning(map <- plot_map(table), "flat", class = "repcompare_warning_undefined")
  expect_setequal(map$data$name, names(plot_kernels()))
  expect_error(plot_map(table[table$to == "flat", ]), class = "repcompare_error_undefined")
})

test_that("tables that make no single map are refused", {
  islands <- distances[network_of(distances$from) == network_of(distances$to), ]
  expect_error(plot_map(islands), class = "repcompare_error_undefined")
  kernels <- plot_kernels()
  expect_bad_argument(plot_map(compare_kernels(kernels, kernels, "cka_angle")), "against")
})

test_that("arrows point from each layer to the next, and never between networks", {
  map <- plot_map(distances)
  arrows <- drawn_layer(map, "GeomSegment")
  x <- stats::setNames(map$data$x, map$data$name)
  steps <- x[c("net/a", "alt/y")] - x[c("net/b", "alt/z")]
  expect_equal(20 * (arrows$xend - arrows$x), unname(steps))
})

test_that("conditions give the colours, and runs the paths", {
  names <- paste0(rep(c("a/1", "a/2", "b/1"), 2), rep(c("/early", "/late"), each = 3))
  table <- compare_kernels(plot_kernels(names), metrics = "cka_angle")
  map <- plot_map(table, conditions = c("adam", "adam", "sgd"))
  path <- drawn_layer(map, "GeomPath")
  expect_equal(map$data$name[match(path$x, map$data$x)], sort(names))
  expect_equal(rle(path$colour)$lengths, c(4, 2))
  expect_equal(rle(c(path$group))$lengths, c(2, 2, 2))
  expect_drawn(map, c("Condition", "adam", "late"))
  expect_drawn(plot_map(table, conditions = 1:6), "Condition")
})
