# Runs the lines of Python that the readers' errors give, and reads what they write.
# Usage: Rscript tools/lib/test-conversions.R PYTHON, with a Python that has torch.
library(repcompare)
library(testthat)

python <- function(...) {
  stopifnot(system2(commandArgs(trailingOnly = TRUE), c("-c", shQuote(paste(...)))) == 0)
}
values <- matrix(0:5 / 4, 3, byrow = TRUE)
contents <- c(
  bare = "x",
  listed = "[x, x]",
  mixed = "{'file': x, 'epoch': 3, 'note': None, 'deep': {7: (x, 'text')}, 'words': list('abc')}"
)
counts <- c(bare = 1, listed = 2, mixed = 2)
writers <- c(
  pt = "x = (torch.arange(6.0, requires_grad=True) / 4).view(3, 2).bfloat16(); save = torch.save",
  p = "x = numpy.arange(6).reshape(3, 2) / 4; save = pickle.dump"
)

setwd(tempdir())
for (extension in names(writers)) {
  paths <- paste0(names(contents), ".", extension)
  saves <- sprintf("save(%s, f := open('%s', 'wb')); f.close()", contents, paths)
  python("import numpy, pickle, torch;", writers[[extension]], ";", paste(saves, collapse = ";"))
  for (i in seq_along(paths)) {
    test_that(paste("the advice converts", paths[i]), {
      advice <- tryCatch(read_features(paths[i]), error = conditionMessage)
      python(sprintf("path = '%s';", paths[i]), sub(".*in\\s+Python:\\s+", "", advice))
      features <- suppressMessages(read_features("data.npz"))
      expect_equal(unname(lapply(features, unname)), rep(list(values), counts[i]))
    })
  }
}
