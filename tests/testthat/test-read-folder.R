stimuli <- paste0("img", c(1, 2, 10, 11, 20))

local_folder <- function(files, env = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = env)
  file.copy(files, folder)
  folder
}

test_that("both of Net2Brain's layouts give features and kernels by layer", {
  fc <- structure(saved$features, dimnames = list(stimuli, NULL))
  conv <- fc[, rep(1:3, each = 2)] * rep(1:2, each = 5)
  for (folder in read_fixture(c("by-stimulus", "by-layer"))) {
    expect_identical(read_features(folder), list(conv.1 = conv, fc = fc))
    expect_equal(read_kernels(folder, variable = "fc"), list(fc = tcrossprod(fc)))
  }
})

test_that("other folders are not taken for stimuli", {
  expect_file_error(read_kernels(local_folder(read_fixture("layers.npz"))), "kernels.*list.files")
  expect_file_error(read_kernels(local_folder(read_fixture("unnamed.npz"))), "symmetric")
  expect_file_error(read_kernels(local_folder(read_fixture("kernel.npy"))), "no .npz files")
  expect_file_error(read_rdms(read_fixture("by-layer")), "features, not RDMs")
})

test_that("file names outside ASCII work in any locale", {
  folder <- withr::local_tempdir()
  names <- c("K\u00e4se", "\u00e9cart")
  files <- file.path(folder, paste0(vapply(lapply(names, charToRaw), rawToChar, ""), ".npz"))
  file.copy(read_fixture("by-stimulus", c("img1.npz", "img2.npz")), files)
  expect_identical(rownames(read_kernels(folder)$fc), names)
  skip_on_os("windows")
  withr::local_locale(LC_CTYPE = "C")
  expect_identical(rownames(read_kernels(folder)$fc), names)
})

test_that("an odd file is named", {
  folder <- local_folder(read_fixture(c("by-stimulus/img1.npz", "unnamed.npz")))
  expect_file_error(read_features(folder), "img1.npz.*\"arr_0\"")
  writeBin(raw(9), file.path(folder, "unnamed.npz"))
  expect_file_error(read_features(folder), "unnamed.npz.*damaged")
})

test_that("a layer must have one shape", {
  read <- function(stimulus) matrix(1, 1, nchar(stimulus))
  expect_file_error(bind_stimuli(c("a", "bb"), read), ".a. is 1 x 1, but .bb. is 1 x 2")
})
