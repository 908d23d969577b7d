for (version in c("v6", "v7", "v73")) {
  path <- read_fixture(paste0(version, ".mat"))
  package <- if (version == "v73") "hdf5r" else "R.matlab"

  test_that(paste(version, "gives arrays of every type the right way round"), {
    skip_if_not_installed(package)
    expect_identical(read_kernels(path, variable = "my_kernel"), list(my_kernel = saved$kernel))
    expect_multiples(read_kernels(path, variable = "stack"), saved$kernel, paste0("stack/", 1:5))
    expect_identical(read_features(path, variable = "block")$block, saved$block)
    types <- read_features(path, variable = paste0("types/", names(saved$types)))
    expect_identical(unname(types), unname(saved$types))
    upper <- saved$kernel * upper.tri(saved$kernel, diag = TRUE)
    expect_identical(read_features(path, variable = "sparse")$sparse, upper)
    expect_file_error(read_kernels(path), "\"complex\" holds complex numbers.*Pick the others")
  })

  test_that(paste(version, "gives cells, structs and struct arrays readable names"), {
    skip_if_not_installed(package)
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
    skip_if_not_installed(package)
    bytes <- file_bytes(path)
    for (size in c(60, 131, 200, length(bytes) - 9)) {
      cut <- local_file(head(bytes, size), ".mat")
      expect_file_error(read_kernels(cut, variable = "my_kernel"), "damaged|does not start")
    }
  })
}

test_that("damage to compressed variables is noticed", {
  skip_if_not_installed("R.matlab")
  read <- function(path) read_features(path, variable = c("my_kernel", "stack"))
  expect_damage_noticed(read_fixture("v7.mat"), read, 8)
})

test_that("objects are skipped, and the arrays beside them are read", {
  skip_if_not_installed("R.matlab")
  text <- function(x) list(type = mat_types[["int8"]], bytes = charToRaw(x))
  flags <- mat_integers("uint32", c(mat_classes[["opaque"]], 0), "little")
  parts <- list(flags, text("tbl"), text("MCOS"), text("table"))
  bytes <- unlist(lapply(parts, join_mat_element, "little"))
  object <- join_mat_element(list(type = mat_types[["array"]], bytes = bytes), "little")
  arrays <- file_bytes(system.file("extdata", "brain.mat", package = "repcompare"))
  path <- local_file(c(arrays, object), ".mat")
  expect_message(kernels <- read_kernels(path, distance = "correlation"), "tbl.*MATLAB object")
  expect_length(kernels, 4)
})

test_that("a complex sparse matrix is refused as complex", {
  skip_if_not_installed("R.matlab")
  integers <- function(...) mat_integers("int32", c(...), "little")
  number <- list(type = mat_types[["double"]], bytes = writeBin(1.5, raw(), endian = "little"))
  parts <- list(
    mat_integers("uint32", c(0x805, 1), "little"), integers(2, 2),
    list(type = mat_types[["int8"]], bytes = charToRaw("waves")),
    integers(0), integers(0, 1, 1), number, number
  )
  bytes <- unlist(lapply(parts, join_mat_element, "little"))
  sparse <- join_mat_element(list(type = mat_types[["array"]], bytes = bytes), "little")
  path <- local_file(c(file_bytes(read_fixture("v6.mat"))[1:128], sparse), ".mat")
  expect_file_error(read_kernels(path), "\"waves\" holds complex numbers")
})
