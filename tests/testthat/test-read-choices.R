rdm <- unname(as.matrix(dist(saved$features)))^2

test_that("bookkeeping arrays are neither kernels nor RDMs", {
  for (affine in list(diag(c(2, 2, 2, 1)), cbind(rbind(diag(3), 0), c(80, -110, -70, 1)))) {
    about <- list(
      voxels = 3 * 1:45, order = 10:1, seconds = 1:55 / 10, size = c(40, 48, 30), space = affine
    )
    expect_message(kernels <- read_kernels(local_rds(c(about, list(k = saved$kernel)))), "space")
    expect_named(kernels, "k")
    for (form in list(rdm, rdm[lower.tri(rdm)])) {
      path <- local_rds(c(about, list(d = form)))
      expect_message(kernels <- read_rdms(path), "voxels.*order.*seconds.*size.*space")
      expect_multiples(kernels, saved$centred, "d")
    }
  }
  expect_length(read_kernels(local_rds(list(identity = diag(4), k = diag(4) + 1))), 2)
  expect_length(read_rdms(local_rds(list(brain = rdm, model = c(dist(c(0, 0, 1, 1, 1)))))), 2)
})

test_that("one RDM that was squared already stops them all", {
  path <- local_rds(list(a = as.matrix(dist(1:4)), b = as.matrix(dist(1:4))^2))
  expect_refused(read_kernels(path, distance = "euclidean"), "distances", "squared again")
})

test_that("a `distance` that most of the RDMs contradict stops them all", {
  path <- local_npy(c(0.1, 1, 2) %o% rdm)
  expect_refused(read_kernels(path, distance = "correlation"), "distances", "at most 2")
})

test_that("a zero diagonal may be that of similarities", {
  expect_file_error(read_kernels(local_npy(1 - diag(3))), "[sS]imilarities")
})

test_that("a subject that lacks a stimulus is kept, and a faulty one is an error", {
  stack <- 1:3 %o% rdm
  stack[2, 1, ] <- stack[2, , 1] <- NaN
  kernels <- expect_silent(read_array(stack))
  expect_equal(kernels[-2], list(`1` = saved$centred, `3` = 3 * saved$centred))
  expect_identical(is.na(kernels[[2]]), row(rdm) == 1 | col(rdm) == 1)
  stack[3, 1, 2] <- 100
  expect_refused(read_array(stack), "asymmetric", "/3")
})

test_that("what could be one more subject is never skipped", {
  condensed <- rdm[lower.tri(rdm)]
  files <- list(
    list(ann = rdm, bob = rdm + 0.5), list(ann = condensed, bob = condensed[1:6] + 0.1),
    list(ann = condensed, bob = rank(condensed, ties.method = "first")),
    list(s1 = rdm, s2 = rdm[-1, ]), list(s1 = rdm, s2 = rdm + 1i)
  )
  for (file in files) {
    expect_file_error(read_rdms(local_rds(file)), names(file)[2])
    expect_equal(read_rdms(local_rds(file), variable = names(file)[1])[[1]], saved$centred)
  }
  expect_file_error(read_kernels(local_rds(list(a = saved$kernel, b = rdm + row(rdm)))), "\"b\"")
  expect_length(read_rdms(local_rds(list(ann = rdm, bob = rdm[-1, -1]))), 2)
})

test_that("a single number is a setting, unless it stands among arrays", {
  features <- read_features(local_rds(list(seed = 7, spheres = list(1, 2:3, 2:4))))
  expect_identical(lengths(features), c("spheres/1" = 1L, "spheres/2" = 2L, "spheres/3" = 3L))
})
