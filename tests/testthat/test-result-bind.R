set.seed(1)
kernels <- random_kernels(10)
low <- compare_kernels(kernels, metrics = "tvd", noise = 0.1, method = "exact")
high <- compare_kernels(kernels, metrics = "tvd", noise = 0.9, method = "exact")
stored <- stored_result("distances")

printed <- function(x) paste(capture.output(print(x)), collapse = "\n")
states_noise <- function(x) grepl("noise 0", printed(x))

test_that("rows from elsewhere end the header's claims, however they arrive", {
  skip_if_not_installed("dplyr")
  skip_if_not_installed("vctrs")
  routes <- list(
    rbind, dplyr::bind_rows, vctrs::vec_rbind, vctrs::vec_c, dplyr::union_all,
    function(x, y) dplyr::bind_rows(x[0, ], y),
    function(x, y) dplyr::full_join(x, y, names(x)),
    function(x, y) vctrs::vec_assign(x, 1, y[1, ]),
    function(x, y) `[<-`(x, 1, , y[1, ]),
    function(x, y) `[<-`(x, 1, , as.list(y[1, ])),
    function(x, y) `[<-`(x, 1, 4:5, y[1, 4:5]),
    function(x, y) `[<-`(x, nrow(x) + 1, "estimate", 0.5)
  )
  for (route in routes) {
    expect_false(states_noise(route(low, high)), label = deparse(route)[2])
    expect_false(states_noise(route(stored, high)), label = deparse(route)[2])
  }
  expect_false(states_noise(dplyr::add_row(low, as.data.frame(high))))
  expect_false(states_noise(rbind.data.frame(low, high)))
  expect_false(states_noise(rbind.data.frame(low, high)[4, ]))
})

test_that("a table's own rows keep their settings through edits and verbs", {
  skip_if_not_installed("dplyr")
  skip_if_not_installed("vctrs")
  kept <- list(
    dplyr::filter(low, to == "layer3"), dplyr::arrange(low, -estimate),
    dplyr::mutate(low, estimate = round(estimate, 1), note = "a"),
    dplyr::left_join(low, data.frame(to = "layer3", depth = 3), "to"),
    vctrs::vec_rbind(low[1, ], low[-1, ]), vctrs::vec_slice(low, 2),
    `[<-`(low, 1, "estimate", 0.5), `[<-`(low, 4, , low[1, ]), within(low, se <- se + 1),
    unsplit(split(low, low$to), low$to)
  )
  for (x in kept) expect_identical(attr(x, "settings"), attr(low, "settings"))
  for (x in kept) expect_true(states_noise(x))
  expect_identical(class(dplyr::select(low, from, estimate)), "data.frame")
})

test_that("a table of pairs without settings still prints, converts and plots", {
  skip_if_not_installed("dplyr")
  for (name in c("distances", "intervals", "stability", "baseline", "jackknife", "power")) {
    x <- stored_result(name)
    joined <- dplyr::bind_rows(x[1, ], x[-1, ])
    expect_match(printed(joined), "settings not known")
    expect_false(grepl("95%|19 shuffles|pool|corrected", printed(joined)))
    expect_identical(as.matrix(joined), as.matrix(x))
    expect_false(any(grepl("95%|19 shuffles|pool|noise", drawn_text(plot(joined)))))
  }
  run <- stored_result("stability")
  expect_bad_argument(stability_table(dplyr::bind_rows(run, run)), "rbind")
  group <- stored_result("group")
  expect_identical(class(dplyr::bind_rows(group, group)), "data.frame")
})

test_that("binding pools advice, and keeps leave-out values only from one call", {
  with_about <- function(name, value) `attr<-`(low, name, value)
  advice <- data.frame(kernel = c("a", "b"))
  both <- rbind(with_about("advice", advice), low, with_about("advice", advice[2, , drop = FALSE]))
  expect_identical(attr(both, "advice")$kernel, advice$kernel)
  first <- with_about("replicates", diag(2))
  expect_identical(attr(rbind(first[1, ], first[2, ]), "replicates"), diag(2))
  mixed <- rbind(first, with_about("replicates", -diag(2)))
  expect_null(attr(mixed, "replicates"))
  expect_true(states_noise(mixed))
})

test_that("several differences bind into one table that names each", {
  difference <- function(second) jackknife_difference(kernels, 1:2, second, "tvd")
  expect_match(printed(difference(2:3)), "# (layer1 vs layer2) minus (layer2 vs", fixed = TRUE)
  both <- rbind(difference(2:3), difference(c(1, 3)))
  expect_match(printed(both), "Jackknife.*first +second")
  expect_false(grepl("minus", printed(both)))
})

test_that("binding pools users' metrics, unless two differ under one name", {
  own <- function(name, compare) {
    compare_kernels(kernels, metrics = new_metric(name, compare, label = toupper(name)))
  }
  gap <- own("gap", function(x, y) abs(x[1] - y[1]))
  both <- rbind(gap, own("top", function(x, y) max(x - y)), gap)
  expect_identical(metric_label(c("gap", "top"), both), c("GAP", "TOP"))
  expect_s3_class(rbind(gap, compare_kernels(kernels, metrics = "tvd")), "repcompare_distances")
  expect_identical(class(rbind(gap, own("gap", function(x, y) 1))), "data.frame")
})
