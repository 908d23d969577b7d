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

test_that("a bad slice is left out with a warning", {
  for (is_rdm in c(TRUE, FALSE)) {
    stack <- 1:3 %o% if (is_rdm) rdm else saved$centred
    stack[2, 1, 2] <- stack[2, 2, 1] <- NaN
    read <- if (is_rdm) read_rdms else read_kernels
    expect_warning(kernels <- read_array(stack, read), "/2", class = "repcompare_warning_skipped")
    expect_equal(kernels, list(`1` = saved$centred, `3` = 3 * saved$centred))
  }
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
  expect_file_error(read_kernels(local_npy(1 - diag(3))), "similarities")
})
