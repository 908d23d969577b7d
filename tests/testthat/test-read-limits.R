test_that("a file may unpack to no more than the limit", {
  path <- local_npz(first = diag(2), second = diag(100))
  withr::local_options(repcompare.max_file_bytes = 5e4)
  expect_file_error(read_kernels(path), "second.*80.1 kB.*repcompare.max_file_bytes")
  expect_named(read_kernels(path, variable = "first"), "first")
  expect_file_error(read_features(local_file(rep("1.5,2.5", 1e4), ".csv")), "would take")
  withr::local_options(repcompare.max_file_bytes = Inf)
  expect_length(read_kernels(path), 2)
})

test_that("lists may not be nested without end", {
  nested <- Reduce(function(inner, level) list(inner), 1:40, diag(2))
  expect_file_error(read_kernels(local_rds(nested)), "32 levels")
})

test_that("damage to a file's structure never changes what it seems to hold", {
  skip_if_not_installed("jsonlite")
  withr::local_seed(1)
  tensor <- '{"k":{"dtype":"F16","shape":[2,2],"data_offsets":[0,8]}}'
  fields <- c(mat_integers(2), mat_element(1, as.raw(c(97, 0, 98, 0, 99, 0))))
  sparse <- mat_array(5, c(2, 1), "", mat_integers(0), mat_integers(0, 1), mat_integers(7))
  name <- mat_array(4, c(1, 2), "", mat_element(16, charToRaw("ab")))
  cell <- mat_array(1, c(1, 1), "", mat_doubles("", diag(2)))
  struct <- mat_array(2, c(1, 1), "s", fields, sparse, name, cell)
  # Without a checksum, a value or a sparse matrix's height may change unnoticed.
  checked <- c(local_mat(mat_compressed(struct)), read_fixture("by-stimulus/img1.npz"))
  unchecked <- c(local_mat(struct), local_safetensors(tensor, raw(8)), read_fixture("features.npy"))
  for (sample in c(checked, unchecked)) {
    # Unlike read_features(), this does not reword R's own errors.
    read <- function(path) {
      values <- lapply(read_entries(path, file_format(path), list()), `[[`, "value")
      if (sample %in% checked) values else lapply(values, NCOL)
    }
    expected <- read(sample)
    bytes <- file_bytes(sample)
    for (at in sample((if (endsWith(sample, "mat")) 129 else 1):length(bytes), 12)) {
      flipped <- replace(bytes, at, xor(bytes[at], as.raw(2^sample(0:7, 1))))
      copy <- local_file(flipped, paste0(".", tools::file_ext(sample)))
      outcome <- expect_no_warning(tryCatch(read(copy), repcompare_error_file = \(error) expected))
      expect_identical(outcome, expected)
    }
  }
})

test_that("an array that holds more than it declares, or a renamed member, is not cut short", {
  two <- c(mat_doubles("", diag(2)), mat_doubles("", diag(2)))
  expect_file_error(read_kernels(local_mat(mat_array(1, c(1, 1), "k", two))), "damaged")
  bytes <- file_bytes(local_npz(a = diag(2), b = diag(2)))
  bytes[max(grepRaw("b.npy", bytes, all = TRUE)) + 4] <- charToRaw("x")
  expect_length(read_kernels(local_file(bytes, ".npz")), 2)
})
