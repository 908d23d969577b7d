test_that("several files get unique names, or the ones given", {
  paths <- read_fixture(c("kernel.npy", "unnamed.npz"))
  expect_named(read_kernels(paths), c("kernel", "unnamed/arr_0", "unnamed/arr_1"))
  expect_named(read_kernels(c(a = paths[1], b = paths[2])), c("a", "b/arr_0", "b/arr_1"))
  expect_named(read_kernels(paths[c(1, 1)]), c("kernel", "kernel #1"))
  folders <- file.path(withr::local_tempdir(), c("s1", "s2"))
  for (folder in folders) file.copy(paths[1], folder[dir.create(folder)])
  expect_named(read_kernels(file.path(folders, "kernel.npy")), c("s1/kernel", "s2/kernel"))
})

test_that("variables come in the order asked for, and a wrong choice lists the right ones", {
  path <- read_fixture("mixed.npz")
  expect_named(read_features(path, variable = c("seed", "features")), c("seed", "features"))
  expect_file_error(read_kernels(path, variable = "kernal"), "no variable \"kernal\".*\"kernel\"")
  expect_file_error(read_kernels(path, variable = "note"), "\"note\" is not numeric")
  expect_file_error(read_kernels(path, field = "RDM"), "no field \"RDM\"")
})

test_that("structs are picked by their fields", {
  path <- system.file("extdata", "brain.mat", package = "repcompare")
  read <- function(...) read_kernels(path, distance = "correlation", where = list(...))
  expect_named(read(session = 2), c("S1 | session 2", "S2 | session 2"))
  expect_named(read(session = 1:2, subject = "S2"), c("S2 | session 1", "S2 | session 2"))
  expect_file_error(read(subject = "S3"), "\"S3\".*\"S1\" and \"S2\"")
  expect_file_error(read(run = 1), "no struct whose run is")
})

test_that("other known types get the line that converts them", {
  lines <- c(
    .pkl = "savez", .pt = "torch.load", .json = "read_json", .parquet = "to_csv",
    .nii.gz = "read_features"
  )
  for (type in names(lines)) expect_file_error(read_kernels(local_file("1", type)), lines[[type]])
})

test_that("NumPy's two types are told apart by their contents", {
  for (names in list(c("kernel.npy", ".npz"), c("unnamed.npz", ".npy"))) {
    copy <- local_file(file_bytes(read_fixture(names[1])), names[2])
    expect_identical(read_kernels(copy)[[1]], saved$kernel)
  }
})

test_that("bad paths and arguments are refused in the user's terms", {
  expect_file_error(read_kernels("{absent}.npy"), "Cannot find '[{]absent[}].npy'")
  expect_file_error(read_kernels(local_file("1", "{x}.pt")), "[{]x[}].pt.*type is not read")
  expect_file_error(read_kernels(local_file(raw(), ".csv")), "empty")
  path <- read_fixture("kernel.npy")
  refused <- "repcompare_error_argument"
  expect_error(read_kernels(character()), "path", class = refused)
  expect_error(read_kernels(path, distance = "manhattan"), "distance", class = refused)
  expect_error(read_kernels(path, varaible = "a"), "varaible", class = refused)
  expect_error(read_kernels(path, where = "a"), "where", class = refused)
  expect_error(read_features(path, omit = "Total"), "line 9", class = refused)
  expect_error(read_features(path, along = "rows"), "along", class = refused)
  expect_error(read_features(path, decimal = ";"), "decimal", class = refused)
})

test_that("a pickle is known by its contents", {
  expect_file_error(read_features(local_file(as.raw(c(0x80, 4, 0x4e, 0x2e)), ".dat")), "pickle")
})

test_that("the lines for R convert their files", {
  skip_if_not_installed("jsonlite")
  kernel <- saved$kernel
  withr::local_dir(withr::local_tempdir())
  save(kernel, file = "kernel.RData")
  jsonlite::write_json(list(kernel = kernel), "kernel.json", digits = NA)
  for (path in c("kernel.RData", "kernel.json")) {
    advice <- tryCatch(read_kernels(path), error = conditionMessage)
    eval(parse(text = sub(".*in\\s+R:", "", advice)))
    expect_identical(read_kernels("data.rds"), list(kernel = kernel))
  }
})
