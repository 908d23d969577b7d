# Four runs that repeat and lack stimuli, in no order.
uneven_trials <- function() {
  order <- sample(26)
  list(
    stimuli = c(1:6, 1, 1, 1:5, 2:6, 6, 6:1, 3)[order], runs = rep(1:4, c(8, 5, 6, 7))[order],
    responses = as_volumes(random_features(26, 60))
  )
}

# The same analysis through kernels, with the spheres from plain R.
by_kernels <- function(models, data, radius, ..., nuisance = NULL, whiten = FALSE) {
  places <- voxel_places(colnames(data$responses))
  near <- as.matrix(dist(places %*% diag(2:4))) <= radius
  spheres <- setNames(apply(near, 1, which, simplify = FALSE), colnames(data$responses))
  kernels <- crossvalidated_kernel(data$responses, data$stimuli, data$runs,
    nuisance = nuisance, whiten = whiten, sites = spheres
  )
  compare_sites(models, kernels, ...)
}

on_data <- function(models, data, ...) do.call(searchlight, c(list(models), data, list(...)))

test_that("a searchlight has the scores of its spheres' kernels", {
  set.seed(1)
  models <- model_kernels(stimuli = 6)
  models$c[1, 2] <- models$c[2, 1] <- NA
  data <- uneven_trials()
  data$responses <- data$responses[, sample(60, 45)]
  options <- list(
    list(), list(nuisance = rnorm(26)), list(control = model_kernels("z", 6)),
    list(metric = "rsa_distance"), list(whiten = TRUE)
  )
  for (option in options) {
    arguments <- c(list(models, data, radius = 5), option)
    expect_equal(do.call(on_data, arguments), do.call(by_kernels, arguments))
  }
  found <- on_data(models, data)
  expect_equal(unlist(found[found$site == "1_2_2", c("x", "y", "z")][1, ]), c(x = 8, y = 0, z = 8))
})

test_that("voxels without data are in no sphere and have none", {
  set.seed(2)
  model <- model_kernels("a", 6)
  data <- uneven_trials()
  data$responses[, 7] <- 0
  data$responses[3, 20] <- NaN
  found <- on_data(model, data, permutations = 9)
  expect_true(all(is.na(found[c(7, 20), c("estimate", "p_adjusted")])))
  data$responses <- data$responses[, -c(7, 20)]
  expect_equal(found$estimate[-c(7, 20)], on_data(model, data)$estimate)
})

test_that("trials find their stimuli by name among more", {
  set.seed(3)
  models <- model_kernels(stimuli = 9)
  data <- uneven_trials()
  expected <- on_data(kernels_on(models, 9:4), data)
  data$stimuli <- letters[10 - data$stimuli]
  expect_equal(on_data(lapply(models, `dimnames<-`, square_names(letters[1:9])), data), expected)
  expect_refused(on_data(models, data), "stimuli", "not in")
})

test_that("a stimulus that was never recorded keeps its place in models without names", {
  set.seed(5)
  model <- model_kernels("a", 6)
  data <- uneven_trials()
  recorded <- data$stimuli != 1
  rest <- list(responses = data$responses[recorded, ], runs = data$runs[recorded])
  expected <- on_data(kernels_on(model, -1), c(rest, list(stimuli = data$stimuli[recorded] - 1)))
  data$responses[!recorded, ] <- NA
  for (labels in list(0:5, 1:6, letters)) {
    relabelled <- replace(data, "stimuli", list(labels[data$stimuli]))
    expect_equal(suppressMessages(on_data(model, relabelled)), expected)
    expect_equal(suppressMessages(on_data(kernels_on(model, -1), relabelled)), expected)
  }
})

test_that("what a searchlight cannot do is refused", {
  set.seed(4)
  model <- model_kernels("a", 6)
  data <- uneven_trials()
  expect_bad_argument(on_data(model, data, radius = -1), "radius")
  expect_bad_argument(on_data(model, data, permutations = 9, metric = "rsa_distance"), "contrast")
  expect_bad_argument(on_data(model, data, permutations = 9, control = model), "test_sites")
  data$responses <- data$responses[, c(1, 1:5)]
  expect_refused(on_data(model, data), "space", "twice")
  data$responses <- random_features(26, 5)
  expect_refused(on_data(model, data), "space", "where its voxels lie")
})
