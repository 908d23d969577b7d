site_array <- function(names, stimuli = 8) {
  sites <- lapply(model_kernels(names, stimuli), name_kernel)
  simplify2array(lapply(sites, \(kernel) kernel - diag(2, stimuli)))
}

test_that("each site and model has its row, and a site without signal is NA", {
  set.seed(1)
  models <- model_kernels()
  sites <- site_array(c("-0.1", "0", "0.1", "0.2", "0.3"))
  expected <- compare_kernels(models, sites[, , c(1, 5)], "alignment_distance")
  sites[, , 2:4] <- c(rep(c(NA, 0), each = 64), diag(8))
  scores <- expect_silent(compare_sites(models, sites, "alignment_distance"))
  expect_equal(scores$site, rep(c(-0.1, 0, 0.1, 0.2, 0.3), 3))
  expect_equal(scores$model, rep(names(models), each = 5))
  expect_equal(as.matrix(scores)[c(1, 5), ], t(as.matrix(expected)))
  expect_true(all(is.na(as.matrix(scores)[2:4, ])))
  expect_output(print(scores), "5 sites, chance is 1.*3 sites without a score")
  expect_true(all(is.na(compare_sites(models, sites[, , 2:3])$estimate)))
  expect_bad_argument(as.matrix(rbind(scores, scores)), "several rows")
})

test_that("sites keep names that are text, and are numbered without names", {
  set.seed(2)
  model <- model_kernels("a")
  expect_identical(compare_sites(model, site_array(c("V1", "7")))$site, c("V1", "7"))
  expect_identical(compare_sites(model, site_array(c("007", "8")))$site, c("007", "8"))
  expect_identical(compare_sites(model, unname(model_kernels()))$site, 1:3)
  counted <- model_kernels(c("0", "1"))
  expect_identical(compare_sites(model, counted)$site, 0:1)
  expect_identical(compare_sites(model, structure(counted, sites = "voxel_index"))$site, c(0, 1))
  expect_bad_argument(compare_sites(model, model$a), "stimuli by stimuli by sites")
  expect_refused(compare_sites(model, model, "cka_distance"), "metric", "chance")
})

test_that("a subject who lacks stimuli needs a choice", {
  set.seed(3)
  models <- lapply(model_kernels(), name_kernel)
  sites <- site_array(c("x", "y"))[7:2, 7:2, ]
  expect_refused(compare_sites(models, sites), "stimuli", "6 of.*own")
  expected <- compare_sites(kernels_on(models, 2:7), sites)
  expect_equal(compare_sites(models, sites, incomplete = "own"), expected)
})

test_that("times that R wrote with a decimal comma stay numbers", {
  withr::local_options(OutDec = ",")
  kernels <- array(diag(1:4), c(4, 4, 2), list(NULL, NULL, c("-0,1", "0,25")))
  expect_identical(compare_sites(diag(4:1), kernels)$site, c(-0.1, 0.25))
})

test_that("the default is the contrast, which takes two conditions and controls", {
  set.seed(4)
  sites <- site_array(1:3, stimuli = 2)
  distances <- apply(sites, 3, function(kernel) squared_distances(kernel)[1, 2])
  expect_equal(compare_sites(diag(2), sites)$estimate, unname(distances) / 2)

  models <- model_kernels()
  sites <- list(control = 3 * models$a + diag(8), more = models$a + models$b)
  beyond <- compare_sites(models["b"], sites, control = models["a"])$estimate
  expect_equal(beyond[1], 0)
  expect_gt(beyond[2], 1)
})

test_that("sites beyond the first block have their own scores", {
  set.seed(5)
  sites <- outer(diag(2), runif(2010))
  expect_equal(compare_sites(diag(2), sites)$estimate, sites[1, 1, ])
})

test_that("a stimulus that all sites lack is missing, and a site that lacks more has failed", {
  set.seed(6)
  models <- model_kernels()
  sites <- unname(site_array(1:3))
  expected <- compare_sites(kernels_on(models, 1:7), sites[1:7, 1:7, ])
  sites[8, , ] <- sites[, 8, ] <- sites[1, 2, 3] <- NA
  found <- compare_sites(models, sites, incomplete = "own")
  expect_equal(found$estimate, replace(expected$estimate, expected$site == 3, NA))
})

test_that("a site that lacks more than the others is NA, even in a block of its own", {
  set.seed(8)
  model <- model_kernels("a", 4)
  sites <- array(model$a, c(4, 4, 2001))
  sites[1, , 2001] <- sites[, 1, 2001] <- NA
  expect_identical(which(is.na(compare_sites(model, sites)$estimate)), 2001L)
  sites[1, , ] <- sites[, 1, ] <- NA
  sites[2, 3, 1:2000] <- sites[3, 2, 1:2000] <- NA
  expect_identical(which(!is.na(compare_sites(model, sites, incomplete = "own")$estimate)), 2001L)
})
