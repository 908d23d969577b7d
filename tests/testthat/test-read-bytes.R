test_that("every bfloat16 is the single-precision number with the same top bits", {
  bits <- as.raw(rbind(0:65535 %% 256, 0:65535 %/% 256))
  padded <- c(rbind(raw(1), raw(1), matrix(bits, 2)))
  singles <- readBin(padded, "double", 65536, 4, endian = "little")
  halves <- decode_numbers(bits, "B", 2, "little")
  expect_identical(is.na(halves), is.na(singles))
  expect_identical(halves[!is.na(halves)], singles[!is.na(singles)])
})

test_that("the checksum is zlib's", {
  withr::local_seed(1)
  bytes <- as.raw(sample(0:255, 2^17 + 5, replace = TRUE))
  expect_identical(adler32(bytes), decode_numbers(tail(memCompress(bytes), 4), "u", 2, "big"))
})
