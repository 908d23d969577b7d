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
