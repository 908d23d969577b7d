test_that("zlib streams are unpacked, and one that ends early is an error", {
  withr::local_seed(1)
  bytes <- as.raw(sample(0:255, 2^17 + 5, replace = TRUE, prob = 1 / 1:256))
  for (size in c(1, 2^16, length(bytes))) {
    expect_identical(inflate(memCompress(head(bytes, size))), head(bytes, size))
  }
  expect_file_error(inflate(head(memCompress(bytes), 5000)), "checksum")
})
