local_nifti <- function(values, affine = test_space()$affine, ..., ending = ".nii.gz", code = 2L,
                        env = parent.frame()) {
  skip_if_not_installed("RNifti")
  path <- withr::local_tempfile(fileext = ending, .local_envir = env)
  image <- RNifti::asNifti(values)
  RNifti::sform(image) <- structure(affine, code = code)
  RNifti::writeNifti(image, path, ...)
  path
}

set.seed(1)
betas <- array(rnorm(60 * 6), c(5, 4, 3, 6))
mask <- array(runif(60) < 0.6, c(5, 4, 3))
in_mask <- as_volumes(t(matrix(betas, 60)))[, c(mask)]

test_that("one 4-D file, or a file for each volume, gives volumes x voxels", {
  path <- local_nifti(betas)
  expect_equal(read_features(path, mask = local_nifti(mask + 0)), in_mask)
  expect_equal(read_features(local_nifti(betas, ending = ".hdr"))[, c(mask)], in_mask)
  here <- environment()
  files <- vapply(1:6, \(k) local_nifti(betas[, , , k], env = here), "")
  expect_equal(read_features(setNames(files, 6:1), mask = mask), `rownames<-`(in_mask, 6:1))
  halves <- c(local_nifti(betas[, , , 1:2]), local_nifti(betas[, , , 3:6]))
  expect_equal(read_features(halves, mask = ifelse(mask, 1, NaN)), in_mask)
})

test_that("scaled integers are unscaled", {
  path <- local_nifti(round(8 * betas), datatype = "int16", ending = ".nii")
  slope_and_intercept <- writeBin(c(1 / 8, 3), raw(), size = 4)
  writeBin(replace(readBin(path, raw(), 1e4), 113:120, slope_and_intercept), path)
  expect_equal(read_features(path, mask = mask), round(8 * in_mask) / 8 + 3)
})

test_that("masks and further files are matched by place", {
  affine <- test_space()$affine
  # The first axis reversed, and then exchanged with the second.
  turned <- (affine %*% rbind(c(-1, 0, 0, 4), diag(4)[-1, ]))[, c(2, 1, 3, 4)]
  path <- local_nifti(betas)
  other <- local_nifti(aperm(mask[5:1, , ], c(2, 1, 3)) + 0, turned)
  expect_equal(expect_silent(read_features(path, mask = other)), in_mask)
  other <- local_nifti(aperm(betas[5:1, , , ], c(2, 1, 3, 4)), turned)
  expect_equal(read_features(c(path, other), mask = mask), rbind(in_mask, in_mask))

  halved <- affine %*% rbind(cbind(diag(3) / 2, -1 / 4), c(0, 0, 0, 1))
  fine <- local_nifti(mask[rep(1:5, each = 2), rep(1:4, each = 2), rep(1:3, each = 2)] + 0, halved)
  expect_message(expect_equal(read_features(path, mask = fine), in_mask), "resampled")
  expect_refused(read_features(c(path, fine)), "space", "resample it")
})

test_that("a mask that cannot be matched is refused", {
  path <- local_nifti(betas)
  far <- local_nifti(mask + 0, test_space(origin = c(100, 0, 0))$affine)
  expect_refused(read_features(path, mask = far), "space", "None of")
  expect_refused(read_features(path, mask = local_nifti(mask + 0, code = 0L)), "space", "where it")
  expect_bad_argument(read_features(path, mask = mask[-1, , ]), "volumes' size")
  expect_bad_argument(read_features(path, mask = path), "one volume")
  expect_bad_argument(read_features("betas.npy", mask = mask), "only to NIfTI")
})

test_that("files are what they are asked for, or refused", {
  path <- local_nifti(betas)
  file.copy(local_nifti(-betas, ending = ".nii"), withr::local_file(sub(".gz$", "", path)))
  expect_equal(read_features(path, mask = mask), in_mask)
  expect_file_error(read_features("absent.nii"), "Cannot find")
  expect_file_error(read_features(local_nifti(betas + 1i)), "complex")
  cut <- local_nifti(betas, ending = ".nii")
  writeBin(readBin(cut, raw(), 500), cut)
  capture.output(expect_file_error(read_features(cut), "Cannot read"), type = "message")
})

test_that("a written map opens in the space of the data", {
  turn <- rbind(c(0.8, -0.6, 0, 0), c(0.6, 0.8, 0, 0), diag(4)[3:4, ])
  affine <- turn %*% test_space()$affine
  responses <- read_features(local_nifti(betas, affine, code = 4L), mask = mask)
  map <- searchlight(diag(2), responses, rep(1:2, 3), rep(1:3, each = 2))
  image <- RNifti::readNifti(write_map(map, withr::local_tempfile(fileext = ".nii")))
  expect_equal(image[mask], map$estimate)
  expect_equal(RNifti::xform(image)[, ], affine, tolerance = 1e-6)
  expect_equal(attr(RNifti::xform(image), "code"), 4)
  expect_equal(RNifti::pixdim(image), 2:4, tolerance = 1e-6)
})
