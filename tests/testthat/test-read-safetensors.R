skip_if_not_installed("jsonlite")
header <- '{"__metadata__": {"format": "pt", "stimuli": "[\\"b\\", \\"a\\"]"},
  "layer10": {"dtype": "F32", "shape": [2, 2], "data_offsets": [0, 16]},
  "layer2": {"dtype": "BF16", "shape": [2, 3], "data_offsets": [16, 28]},
  "tiny": {"dtype": "F8_E4M3", "shape": [2], "data_offsets": [28, 30]}}'
singles <- function(values) writeBin(values, raw(), 4, "little")
data <- c(singles(c(1, 2, 3, 4)), matrix(singles(c(0.5, -1, 1.5, 2, 256, 0)), 4)[3:4, ], raw(2))

test_that("tensors keep their indices, and the metadata name the stimuli", {
  path <- local_safetensors(header, data)
  expect_file_error(read_features(path), "tiny.*F8_E4M3.*variable")
  features <- read_features(path, variable = c("layer2", "layer10"))
  expect_identical(features, list(
    layer2 = rbind(b = c(0.5, -1, 1.5), a = c(2, 256, 0)), layer10 = rbind(b = c(1, 2), a = c(3, 4))
  ))
})

test_that("a header that disagrees with the data is refused", {
  expect_file_error(read_features(local_safetensors(header, head(data, 20))), "truncated")
  for (shape in c("[2, 4]", "[-2, -3]", "[1e9, 1e9]", "[2, 3")) {
    spoilt <- sub("[2, 3]", shape, header, fixed = TRUE)
    expect_file_error(read_features(local_safetensors(spoilt, data)), "damaged")
  }
})
