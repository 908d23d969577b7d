for (version in c("v6", "v7", "v73")) {
  path <- read_fixture(paste0(version, ".mat"))

  test_that(paste(version, "gives arrays of every type the right way round"), {
    if (version == "v73") skip_if_not_installed("hdf5r")
    expect_identical(read_kernels(path, variable = "my_kernel"), list(my_kernel = saved$kernel))
    expect_multiples(read_kernels(path, variable = "stack"), saved$kernel, paste0("stack/", 1:5))
    expect_identical(suppressMessages(read_features(path, variable = "block"))$block, saved$block)
    types <- read_features(path, variable = paste0("types/", names(saved$types)))
    expect_identical(unname(types), unname(saved$types))
    upper <- saved$kernel * upper.tri(saved$kernel, diag = TRUE)
    expect_identical(read_features(path, variable = "sparse")$sparse, upper)
    expect_file_error(read_kernels(path, variable = "complex"), "holds complex numbers")
  })

  test_that(paste(version, "gives cells, structs and struct arrays readable names"), {
    if (version == "v73") skip_if_not_installed("hdf5r")
    expect_identical(
      read_features(path, variable = "cells"),
      list("cells/1" = saved$features, "cells/2" = saved$features[1:4, ])
    )
    expect_identical(read_kernels(path, field = "K"), list("nested/inner/K" = saved$kernel))
    subjects <- expect_silent(read_rdms(path, variable = "subjects"))
    expect_multiples(subjects, saved$centred, c("IT | Zo\u00eb", "IT | \u732b"))
    layers <- read_rdms(path, variable = "layers")
    names <- c("conv | none", "conv | some", "fc | none", "fc | some")
    expect_multiples(layers, saved$centred, names)
    expect_length(read_rdms(path, variable = c("subjects", "layers")), 6)
    sharp <- read_rdms(path, variable = "layers", where = list(blur = "none"))
    expect_identical(sharp, list(conv = layers[[1]], fc = layers[[3]]))
  })

  test_that(paste(version, "is refused when truncated"), {
    if (version == "v73") skip_if_not_installed("hdf5r")
    bytes <- file_bytes(path)
    for (size in c(60, 131, 200, length(bytes) - 9)) {
      cut <- local_file(head(bytes, size), ".mat")
      expect_file_error(read_kernels(cut, variable = "my_kernel"), "damaged|does not start")
    }
  })
}

test_that("damage to compressed variables is noticed", {
  read <- function(path) read_features(path, variable = c("my_kernel", "stack"))
  expect_damage_noticed(read_fixture("v7.mat"), read, 8)
})

test_that("objects and complex numbers are skipped, and the arrays beside them are read", {
  text <- function(x) mat_element(1, charToRaw(x))
  object <- mat_element(14, c(mat_integers(17, 0), text("tbl"), text("MCOS"), text("table")))
  number <- mat_element(9, writeBin(1.5, raw(), endian = "little"))
  places <- c(mat_integers(0), mat_integers(0, 1, 1))
  waves <- mat_array(0x805, c(2, 2), "waves", places, number, number)
  path <- local_mat(object, waves, mat_doubles("k", saved$kernel))
  expect_message(kernels <- read_kernels(path), "tbl.*MATLAB object.*waves.*complex")
  expect_identical(kernels, list(k = saved$kernel))
})

test_that("compressed variables are read whatever their size", {
  # R reads compressed files in blocks of 8,096 bytes.
  for (count in c(1004:1006, 2017, 8185, 8186)) {
    values <- cbind(sqrt(seq_len(count)))
    path <- local_mat(mat_compressed(mat_doubles("x", values)))
    expect_identical(read_features(path)$x, values)
  }
})

test_that("declared sizes and depths are not believed", {
  kernel <- mat_doubles("", diag(2))
  expect_file_error(read_kernels(local_mat(mat_array(1, c(1e9, 1), "k", kernel))), "would take")
  expect_file_error(read_kernels(local_mat(mat_array(1, c(9, 1), "k", kernel))), "damaged")
  sparse <- mat_array(5, c(2e9, 1), "k", mat_integers(0), mat_integers(0, 1), mat_integers(7))
  expect_file_error(read_kernels(local_mat(sparse)), "would take 16 GB")
  expect_file_error(read_kernels(local_mat(mat_compressed(mat_element(14, raw(1e5))))), "damaged")
  for (level in 1:40) kernel <- mat_array(1, c(1, 1), "k", kernel)
  expect_file_error(read_kernels(local_mat(kernel)), "32 levels")
})
